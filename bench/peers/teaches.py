"""Whether examples teach the tied binary adder, with z3: is a network right on them and wrong elsewhere?"""

import json
import sys
import time

import z3


def teaches(bits: int, examples: list[tuple[int, int]]) -> bool:
    hidden = [z3.RealVector(f"hidden{i}", i + 2) for i in range(bits)]
    output = [z3.RealVector(f"output{i}", 4) for i in range(bits + 1)]
    no = z3.BoolVal(False)

    def fires(threshold: z3.ArithRef, *synapses: tuple[z3.BoolRef, z3.ArithRef]) -> z3.BoolRef:
        return z3.Sum([z3.If(on, weight, 0) for on, weight in synapses]) > threshold

    def right(x: list[z3.BoolRef], y: list[z3.BoolRef]) -> z3.BoolRef:
        """Says that the network adds the numbers whose bits are x and y."""
        h = [
            fires(w[-1], *zip(x[: i + 1], w, strict=False), *zip(y[: i + 1], w, strict=False))
            for i, w in enumerate(hidden)
        ]
        carry, agree = no, []
        for w, a, b, here, before in zip(output, [*x, no], [*y, no], [*h, no], [no, *h], strict=True):
            agree.append(fires(w[3], (a, w[0]), (b, w[0]), (here, w[1]), (before, w[2])) == z3.Xor(z3.Xor(a, b), carry))
            carry = z3.Or(z3.And(a, b), z3.And(carry, z3.Or(a, b)))
        return z3.And(agree)

    def digits(number: int) -> list[z3.BoolRef]:
        return [z3.BoolVal(bool(number >> j & 1)) for j in range(bits)]

    solver = z3.SolverFor("QF_LRA")
    solver.add([right(digits(a), digits(b)) for a, b in examples])
    # The input on which it is wrong is an unknown too. One pattern of each class is enough.
    x, y = z3.BoolVector("x", bits), z3.BoolVector("y", bits)
    solver.add(z3.Not(right(x, y)), *map(z3.Implies, y, x))
    answer = solver.check()
    if answer == z3.unknown:
        sys.exit(f"z3 gave up: {solver.reason_unknown()}")
    return bool(answer == z3.unsat)


def main() -> None:
    job = json.load(sys.stdin)
    wall, cpu = time.perf_counter(), time.process_time()
    answer = teaches(job["Bits"], [(e["A"], e["B"]) for e in job["Examples"]])
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    json.dump({"Wall": wall, "CPU": cpu, "Teaches": answer}, sys.stdout)


if __name__ == "__main__":
    main()
