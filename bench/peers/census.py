"""The census of Figure 1 with SciPy: Levenberg-Marquardt from each start, with an analytic Jacobian."""

import json
import sys
import time
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from scipy.special import expit

Array: TypeAlias = NDArray[np.float64]

# The 16 patterns fall into 9 classes, by their column sums a and b.
A, B = (grid.ravel() for grid in np.mgrid[0.0:3.0, 0.0:3.0])
ROOT_COUNT = np.sqrt((1.0 + (A == 1)) * (1.0 + (B == 1)))
TARGET = np.where((2 * A + B) // 2 % 2 == 1, 0.9, 0.1)


def forward(p: Array) -> tuple[Array, Array, Array]:
    w1, w2, w3, w4, w5, w6, h0, h1, h2 = p
    u = expit(w3 * A + w4 * B - h1)
    v = expit(w6 * B - h2)
    return u, v, expit(w1 * A + w2 * u + w5 * v - h0)


def residuals(p: Array) -> Array:
    return ROOT_COUNT * (forward(p)[2] - TARGET)


def jacobian(p: Array) -> Array:
    u, v, s = forward(p)
    ds = ROOT_COUNT * s * (1 - s)
    du = ds * p[1] * u * (1 - u)
    dv = ds * p[4] * v * (1 - v)
    return np.array([ds * A, ds * u, du * A, du * B, ds * v, dv * B, -ds, -du, -dv]).T


def main() -> None:
    job = json.load(sys.stdin)
    tolerance = job["Tolerance"]
    wall, cpu = time.perf_counter(), time.process_time()
    fits = [
        least_squares(residuals, start, jacobian, method="lm", ftol=tolerance, xtol=tolerance, gtol=tolerance)
        for start in job["Points"]
    ]
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    json.dump(
        {"Wall": wall, "CPU": cpu, "Points": [{"X": f.x.tolist(), "Energy": 2 * f.cost} for f in fits]}, sys.stdout
    )


if __name__ == "__main__":
    main()
