"""Writes a small correlated table and scikit-learn's lasso fits to it, for LassoPeerTest."""

from pathlib import Path

import numpy as np
from sklearn.linear_model import (
    ElasticNet,
    LogisticRegression,
    MultiTaskElasticNet,
    QuantileRegressor,
)
from sklearn.metrics import mean_pinball_loss

FOLDER = Path(__file__).resolve().parents[1] / "resources/peers"
ROWS, WIDTH, LAMBDA = 60, 12, 0.03


def main() -> None:
    random = np.random.default_rng(3)
    x = (random.normal(size=(ROWS, WIDTH)) + random.normal(size=(ROWS, 1))).round(3)
    y = (x[:, :4] @ random.normal(size=(4, 2)) + random.normal(size=(ROWS, 2))).round(3)
    np.savetxt(FOLDER / "lasso-table.csv", np.hstack([x, y]), fmt="%.3f", delimiter=",")

    exact = {"tol": 1e-14, "max_iter": 1_000_000}
    saga = {"solver": "saga", "C": 1 / (ROWS * LAMBDA), "random_state": 0, **exact}
    fits = {
        "lasso": ElasticNet(LAMBDA, l1_ratio=1, **exact).fit(x, y[:, 0]),
        "net": ElasticNet(LAMBDA, l1_ratio=0.4, **exact).fit(x, y[:, 0]),
        "origin": ElasticNet(LAMBDA, l1_ratio=1, fit_intercept=False, **exact).fit(x, y[:, 0]),
        "shared": MultiTaskElasticNet(4 * LAMBDA, l1_ratio=0.8, **exact).fit(x, y),
        "logistic": LogisticRegression(l1_ratio=0.7, **saga).fit(x, y[:, 0] > 0),
    }
    with (FOLDER / "lasso-fits.csv").open("w") as out:
        for name, fit in fits.items():
            intercepts = np.atleast_1d(fit.intercept_)
            rows = np.vstack([intercepts, np.atleast_2d(fit.coef_).T])
            print(name, *(f"{value:.12g}" for value in rows.ravel()), sep=",", file=out)

    with (FOLDER / "lasso-quantiles.csv").open("w") as out:
        for level, penalty in ((0.5, 0.1), (0.5, 0.003), (0.9, 0.03), (0.05, 0.01)):
            fit = QuantileRegressor(quantile=level, alpha=penalty).fit(x, y[:, 0])
            loss = mean_pinball_loss(y[:, 0], fit.predict(x), alpha=level)
            objective = loss + penalty * np.abs(fit.coef_).sum()
            print(level, penalty, f"{objective:.12g}", sep=",", file=out)


if __name__ == "__main__":
    main()
