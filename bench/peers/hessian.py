"""Energy, gradient and Hessian of Figure 1 with JAX: forward over reverse mode, vmap, jit, float64."""

import json
import sys
import time

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)

# The 16 patterns fall into 9 classes, by their column sums a and b.
A, B = (grid.ravel() for grid in np.mgrid[0.0:3.0, 0.0:3.0])
COUNT = (1.0 + (A == 1)) * (1.0 + (B == 1))
TARGET = np.where((2 * A + B) // 2 % 2 == 1, 0.9, 0.1)


def energy(p: jax.Array) -> jax.Array:
    w1, w2, w3, w4, w5, w6, h0, h1, h2 = p
    u = jax.nn.sigmoid(w3 * A + w4 * B - h1)
    v = jax.nn.sigmoid(w6 * B - h2)
    return jnp.sum(COUNT * (jax.nn.sigmoid(w1 * A + w2 * u + w5 * v - h0) - TARGET) ** 2)


def gradient(p: jax.Array) -> tuple[jax.Array, tuple[jax.Array, jax.Array]]:
    e, g = jax.value_and_grad(energy)(p)
    return g, (e, g)


derivatives = jax.jit(jax.vmap(jax.jacfwd(gradient, has_aux=True)))


def main() -> None:
    job = json.load(sys.stdin)
    points = jnp.asarray(np.resize(job["Points"], (job["Batch"], 9)))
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
