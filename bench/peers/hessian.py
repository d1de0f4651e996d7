"""Energy, gradient and Hessian of a network with JAX: forward over reverse mode, vmap, jit, float64."""

import json
import math
import sys
import time
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)

# The 16 patterns fall into 9 classes, by their column sums a and b.
A, B = (grid.ravel() for grid in np.mgrid[0.0:3.0, 0.0:3.0])
COUNT = (1.0 + (A == 1)) * (1.0 + (B == 1))
TARGET = np.where((2 * A + B) // 2 % 2 == 1, 0.9, 0.1)


def figure1(p: jax.Array) -> jax.Array:
    w1, w2, w3, w4, w5, w6, h0, h1, h2 = p
    u = jax.nn.sigmoid(w3 * A + w4 * B - h1)
    v = jax.nn.sigmoid(w6 * B - h2)
    return jnp.sum(COUNT * (jax.nn.sigmoid(w1 * A + w2 * u + w5 * v - h0) - TARGET) ** 2)


def adder(bits: int, p: jax.Array) -> jax.Array:
    """The whole tied adder, with the parameters in sumlab's order: weights, then thresholds.

    Each column's sum has an axis of its own, so a unit is computed only for the columns that it sees, as in sumlab.
    """
    sums = [np.arange(3.0).reshape((3,) + (1,) * j) for j in range(bits)]
    weight, threshold = iter(p), iter(p[-(2 * bits + 1) :])
    hidden = [jax.nn.sigmoid(sum(next(weight) * s for s in sums[: i + 1]) - next(threshold)) for i in range(bits)]
    total = jnp.zeros(())
    for i in range(bits + 1):
        sources = ([sums[i], hidden[i]] if i < bits else []) + ([hidden[i - 1]] if i > 0 else [])
        output = jax.nn.sigmoid(sum(next(weight) * source for source in sources) - next(threshold))
        seen = sums[: i + 1]
        count = math.prod(1.0 + (s == 1) for s in seen) * 4.0 ** (bits - len(seen))
        target = np.where(sum(2**j * s for j, s in enumerate(seen)) // 2**i % 2 == 1, 0.9, 0.1)
        total += jnp.sum(count * (output - target) ** 2)
    return total


def main() -> None:
    job = json.load(sys.stdin)
    energy = partial(adder, job["Bits"]) if job["Bits"] else figure1

    def gradient(p: jax.Array) -> tuple[jax.Array, tuple[jax.Array, jax.Array]]:
        e, g = jax.value_and_grad(energy)(p)
        return g, (e, g)

    derivatives = jax.jit(jax.vmap(jax.jacfwd(gradient, has_aux=True)))
    points = jnp.asarray(np.resize(job["Points"], (job["Batch"], len(job["Points"][0]))))
    hessians, (energies, gradients) = jax.device_get(derivatives(points))
    calls = 0
    wall, cpu = time.perf_counter(), time.process_time()
    while time.perf_counter() - wall < job["Seconds"]:
        jax.block_until_ready(derivatives(points))
        calls += 1
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    results = [
        {"X": x, "Energy": float(e), "Gradient": g.tolist(), "Hessian": h.ravel().tolist()}
        for x, e, g, h in zip(job["Points"], energies, gradients, hessians, strict=False)
    ]
    json.dump({"Wall": wall, "CPU": cpu, "Count": calls * job["Batch"], "Points": results}, sys.stdout)


if __name__ == "__main__":
    main()
