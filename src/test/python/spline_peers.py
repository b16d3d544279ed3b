"""Writes the peers' values for the spline tests, in src/test/resources/peers.

splines.csv is a made-up table with SciPy's fits to it; rows of weight 0 are fresh points.
spline-objectives.csv has the optima of convex programs on that table, by Clarabel.
With REPRESENTER_DATA set, spline-public.csv gets a few values of fits to mcycle and the ECG.
Run it from the project's root. Features are not standardised.
"""

import math
import os
from pathlib import Path

import cvxpy as cp
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.interpolate import RBFInterpolator, make_smoothing_spline

Array = NDArray[np.float64]

OUT = Path("src/test/resources/peers")
LAMBDA = 1e-3
CORNER = 0.2
TRAIN = 60


def smoothing_spline(x: Array, y: Array, w: Array, lam: float, at: Array) -> Array:
    """SciPy needs distinct x, so ties are pooled."""
    knots, index = np.unique(x, return_inverse=True)
    weights = np.bincount(index, w)
    means = np.bincount(index, w * y) / weights
    return np.asarray(make_smoothing_spline(knots, means, weights, w.sum() * lam)(at))


def adaptive(x: Array, y: Array, w: Array, order: int, lam: float, loss: str) -> float:
    """The least objective over splines of degree order - 1 with knots at the data.

    The unknowns are the derivatives at each knot, with the median spacing as the unit.
    """
    knots, index = np.unique(x, return_inverse=True)
    unit = np.median(np.diff(knots))
    h = np.diff(knots)[:, None] / unit
    outputs = int(y.max()) + 1 if loss == "softmax" else y.shape[1]
    d = [cp.Variable((len(knots), outputs)) for _ in range(order)]
    smooth = [
        d[q][1:]
        == sum(
            cp.multiply(h ** (r - q) / math.factorial(r - q), d[r][:-1]) for r in range(q, order)
        )
        for q in range(order - 1)
    ]
    norm = cp.sum(cp.norm(d[-1][1:] - d[-1][:-1], 2, axis=1)) / unit ** (order - 1)
    f = d[0][index]
    if loss == "softmax":
        chosen = cp.sum(cp.multiply(np.eye(outputs)[y[:, 0].astype(int)], f), axis=1)
        losses = cp.log_sum_exp(f, axis=1) - chosen
    elif loss == "logistic":
        losses = cp.sum(cp.logistic(f) - cp.multiply(y, f), axis=1)
    else:
        losses = cp.sum(cp.huber(f - y, CORNER) if loss == "huber" else (f - y) ** 2, axis=1) / 2
    problem = cp.Problem(cp.Minimize(w @ losses / w.sum() + lam * norm), smooth)
    tol = 1e-8 if loss == "softmax" else 1e-10
    problem.solve(solver=cp.CLARABEL, tol_gap_abs=tol, tol_gap_rel=tol, tol_feas=tol)
    if problem.status != cp.OPTIMAL:
        raise RuntimeError(f"order {order}, {loss}: {problem.status}")
    return float(problem.value)


def made_up() -> None:
    random = np.random.default_rng(0)
    x = random.uniform(-2, 2, size=(TRAIN + 15, 3)).round(2)
    x[:2, 0] = -2, 2
    w = np.r_[random.integers(1, 4, TRAIN), np.zeros(15)]
    y = (np.sin(2 * x[:, 0]) + 0.4 * random.normal(size=len(x))).round(4)
    z = (np.abs(x[:, 0]) + 0.2 * random.normal(size=len(x))).round(4)
    table = pd.DataFrame(
        {"x1": x[:, 0], "x2": x[:, 1], "x3": x[:, 2], "y": y, "z": z, "weight": w}
        | {"sign": y > 0, "band": np.digitize(y, [-0.5, 0.5])}
    ).astype(float)
    train = table[:TRAIN]
    xt, yt, wt = x[:TRAIN], y[:TRAIN], w[:TRAIN]
    table["scipy1"] = smoothing_spline(xt[:, 0], yt, wt, LAMBDA, x[:, 0])
    for width, kernel, unit in [(2, "thin_plate_spline", 8 * math.pi), (3, "cubic", 1)]:
        ridge = unit * wt.sum() * LAMBDA / wt
        fit = RBFInterpolator(xt[:, :width], yt, smoothing=ridge, kernel=kernel, degree=1)
        table[f"scipy{width}"] = fit(x[:, :width])
    table.to_csv(OUT / "splines.csv", index=False, float_format="%.12g")
    cases = [(order, "y", "squared") for order in (1, 2, 3, 4)] + [
        (order, labels, loss)
        for order in (1, 2)
        for labels, loss in [
            ("y z", "squared"),
            ("y", "huber"),
            ("y z", "huber"),
            ("sign", "logistic"),
            ("band", "softmax"),
        ]
    ]
    optima = [
        (k, labels, loss, adaptive(xt[:, 0], train[labels.split()].to_numpy(), wt, k, 5e-3, loss))
        for k, labels, loss in cases
    ]
    pd.DataFrame(optima, columns=["order", "labels", "loss", "objective"]).to_csv(
        OUT / "spline-objectives.csv", index=False, float_format="%.12g"
    )


def public(folder: Path) -> None:
    rows = []
    for name, smooth, sparse in [
        ("mcycle.csv", [0.01, 0.2], [(1, 0.5), (2, 0.1), (2, 2.0), (3, 1.0), (4, 1.0)]),
        ("ecg.csv", [1e-3, 1.0], [(1, 0.02), (2, 0.02), (2, 1.0), (3, 0.1), (4, 0.1)]),
    ]:
        x, y = pd.read_csv(folder / name).to_numpy(dtype=float).T[-2:]
        w = np.ones(len(x))
        at = np.quantile(x, [0.2, 0.5, 0.8]).round(2)
        for lam in smooth:
            values = smoothing_spline(x, y, w, lam, at)
            rows += [(name, "l2", 2, lam, t, value) for t, value in zip(at, values, strict=True)]
        for order, lam in sparse:
            optimum = adaptive(x, y[:, None], w, order, lam, "squared")
            rows.append((name, "tv", order, lam, None, optimum))
    pd.DataFrame(rows, columns=["file", "penalty", "order", "lambda", "x", "value"]).to_csv(
        OUT / "spline-public.csv", index=False, float_format="%.12g"
    )


made_up()
if "REPRESENTER_DATA" in os.environ:
    public(Path(os.environ["REPRESENTER_DATA"]))
