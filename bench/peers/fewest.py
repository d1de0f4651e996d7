"""The least teaching set of a binary adder, by a loop around z3.

Like sumlab, it keeps a list of wrong networks, each mended until its mistakes are few, and asks for one
that a least set which catches them all lets through.
"""

import json
import sys
import time
from typing import Any

import z3


def right(network: dict[str, Any], a: int, b: int) -> z3.BoolRef:
    """Says that the network adds a and b."""
    on = {name: z3.BoolVal(bool((a, b)[i % 2] >> i // 2 & 1)) for i, name in enumerate(network["inputs"])}
    agree = []
    for unit in network["units"]:
        terms = [z3.If(on[source], z3.Real(s["weight"]), 0) for s in unit["synapses"] for source in s["from"]]
        on[unit["name"]] = z3.simplify(z3.Sum(terms) > z3.Real(unit["threshold"]))
        if unit.get("output"):
            agree.append(on[unit["name"]] == bool(a + b >> unit.get("bit", 0) & 1))
    return z3.And(agree)


def fewest(network: dict[str, Any], inputs: list[tuple[int, int]], seconds: float) -> tuple[int, bool]:
    """Returns a lower bound on the size of a teaching set, and whether a set of that size teaches."""
    deadline = time.process_time() + seconds
    shown = z3.BoolVector("shown", len(inputs))
    learner, chooser = z3.SolverFor("QF_LRA"), z3.Optimize()
    learner.add([s == right(network, *e) for s, e in zip(shown, inputs, strict=True)])
    learner.add(z3.Not(z3.And(shown)))
    for s in shown:
        chooser.add_soft(z3.Not(s))

    def satisfiable(solver: z3.Solver | z3.Optimize, *assumed: z3.BoolRef) -> bool:
        left = deadline - time.process_time()
        solver.set(timeout=max(1, int(1000 * left)))
        answer = solver.check(*assumed)
        if answer == z3.unknown or left < 0:
            raise TimeoutError
        return bool(answer == z3.sat)

    def true_in(model: z3.ModelRef) -> set[int]:
        return {i for i, s in enumerate(shown) if z3.is_true(model.eval(s))}

    chosen: set[int] = set()
    try:
        while satisfiable(learner, *(shown[i] for i in chosen)):
            mended = true_in(learner.model())
            for i in range(len(inputs)):
                if i not in mended and satisfiable(learner, shown[i], *(shown[k] for k in mended)):
                    mended = true_in(learner.model())
            chooser.add(z3.Or([s for i, s in enumerate(shown) if i not in mended]))
            satisfiable(chooser)
            chosen = true_in(chooser.model())
    except TimeoutError:
        return len(chosen), False
    return len(chosen), True


def main() -> None:
    job = json.load(sys.stdin)
    wall, cpu = time.perf_counter(), time.process_time()
    size, exact = fewest(job["Network"], [(e["A"], e["B"]) for e in job["Examples"]], job["Seconds"])
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    json.dump({"Wall": wall, "CPU": cpu, "Least": size, "Exact": exact}, sys.stdout)


if __name__ == "__main__":
    main()
