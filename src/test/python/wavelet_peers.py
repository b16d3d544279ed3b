"""Writes src/test/resources/peers/wavelets.csv: signals, and what the peers make of them.

Run it from the project's root. Each line is a name and its values. If REPRESENTER_DATA is set, it
also prints the summary values that WaveletPeerTest holds for the ECG.
"""

import os
from pathlib import Path

import cvxpy as cp
import numpy as np
import pywt
from numpy.typing import NDArray

Array = NDArray[np.float64]
SIZE = 64
COARSE = 2
THRESHOLD = 0.4


def transform(y: Array, wavelet: str, coarse: int) -> list[Array]:
    """Steps one level at a time, since wavedec warns of levels shorter than the filter."""
    parts = [y]
    while len(parts[0]) > 2**coarse:
        parts[:1] = pywt.dwt(parts[0], wavelet, "periodization")
    return parts


def shrink(y: Array, wavelet: str, coarse: int, threshold: float, smoothness: float) -> Array:
    smooth, *details = transform(y, wavelet, coarse)
    kept = [pywt.threshold(d, threshold * len(d) ** (smoothness - 0.5), "soft") for d in details]
    return np.asarray(pywt.waverec([smooth, *kept], wavelet, "periodization"))


random = np.random.default_rng(0)
t = np.arange(SIZE) / SIZE
y = (3 * np.sin(7 * t) + 4 * (t > 0.6) + 0.5 * random.normal(size=SIZE)).round(3)
second = (np.abs(t - 0.3) * 5 + 0.5 * random.normal(size=SIZE)).round(3)
weights = random.integers(1, 20, SIZE).astype(float)
lines = {"y": y, "second": second, "weights": weights}
for name in ["haar", "db2", "db7", "db20", "sym5", "sym8", "sym20"]:
    lines[f"{name} coefficients"] = np.concatenate(transform(y, name, COARSE))
    lines[f"{name} fit"] = shrink(y, name, COARSE, THRESHOLD, 0.5)
lines["besov fit"] = shrink(y, "sym8", COARSE, THRESHOLD, 1)
lines["spun fit"] = np.mean(
    [np.roll(shrink(np.roll(y, -k), "sym8", COARSE, THRESHOLD, 0.5), k) for k in range(5)], axis=0
)

# Two weighted labels, at lambda 0.02 and smoothness 1.
matrix = np.array([np.concatenate(transform(e, "db2", COARSE)) for e in np.eye(SIZE)]).T
level_weights = 2 ** (np.floor(np.log2(np.arange(2**COARSE, SIZE))) / 2)
f = cp.Variable((SIZE, 2))
loss = weights @ cp.sum(cp.square(np.c_[y, second] - f), axis=1) / (2 * weights.sum())
norm = level_weights @ cp.norm(matrix[2**COARSE :] @ f, axis=1) / np.sqrt(SIZE)
problem = cp.Problem(cp.Minimize(loss + 0.02 * norm))
problem.solve(solver="CLARABEL", tol_gap_abs=1e-11, tol_gap_rel=1e-11, tol_feas=1e-11)
lines["weighted fit"] = np.ravel(f.value)
lines["weighted objective and norm"] = np.array([problem.value, norm.value])

Path("src/test/resources/peers/wavelets.csv").write_text(
    "".join(",".join([name, *(f"{v:.13g}" for v in row)]) + "\n" for name, row in lines.items())
)

if folder := os.environ.get("REPRESENTER_DATA"):
    ecg = np.loadtxt(Path(folder, "ecg.csv"), delimiter=",", skiprows=1)[:, 1]
    probe = np.cos(np.arange(len(ecg)) ** 2.0)
    for name in ["haar", "db4", "sym8"]:
        parts = transform(ecg, name, 5)
        noise = np.median(np.abs(parts[-1])) / 0.6744897501960817
        fit = shrink(ecg, name, 5, noise * np.sqrt(2 * np.log(len(ecg))), 0.5)
        print(f'"{name}, {noise:.13g}, {np.concatenate(parts) @ probe:.13g}, {fit @ probe:.13g}",')
