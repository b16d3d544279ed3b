"""Usage: TRAIN TEST PREDICTIONS. Compares predicted claim counts with peers', and prints JSON."""

import json
import sys
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from scipy.special import xlogy
from sklearn.linear_model import PoissonRegressor

MOST_TREES = 5000
PATIENCE = 50
# The leaves of a tree, and the fewest rows in each.
SHAPES = ((3, 200), (7, 20), (31, 10))
DIRECTIONS = {"veh_value": 1, "veh_age": -1, "agecat": -1}


def glm(x: Any, rates: Any, exposure: Any) -> Any:
    """No penalty. The vehicle's value is a line, and every other column a factor."""
    factors = pd.get_dummies(x.drop(columns="veh_value").astype(str), drop_first=True)
    design = factors.assign(veh_value=x["veh_value"]).to_numpy(float)
    model = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-8)
    return model.fit(design[: len(rates)], rates, exposure).predict(design[len(rates) :])


def trees(x: Any, rates: Any, exposure: Any, *, monotone: bool) -> Any:
    """Stops early on a fifth of the rows, and refits the best shape with 15% more trees."""

    def boosted(shape: tuple[int, int], count: int) -> Any:
        return lightgbm.LGBMRegressor(
            objective="poisson",
            n_estimators=count,
            num_leaves=shape[0],
            min_child_samples=shape[1],
            monotone_constraints=[monotone * DIRECTIONS.get(column, 0) for column in x],
            learning_rate=0.05,
            subsample=0.8,
            subsample_freq=1,
            colsample_bytree=0.8,
            reg_lambda=1,
            n_jobs=1,
            verbose=-1,
        )

    train = x[: len(rates)]
    held = np.random.default_rng(0).random(len(rates)) < 0.2
    trials = []
    for shape in SHAPES:
        model = boosted(shape, MOST_TREES).fit(
            train[~held],
            rates[~held],
            exposure[~held],
            eval_set=[(train[held], rates[held])],
            eval_sample_weight=[exposure[held]],
            callbacks=[lightgbm.early_stopping(PATIENCE, verbose=False)],
        )
        trials.append((min(model.best_score_["valid_0"].values()), model.best_iteration_, shape))
    _, count, shape = min(trials)
    return boosted(shape, round(1.15 * count)).fit(train, rates, exposure).predict(x[len(rates) :])


def main(train: str, test: str, predictions: str) -> None:
    parts = [pd.read_csv(path) for path in (train, test)]
    rows = len(parts[0])
    x = pd.concat(parts, ignore_index=True)
    counts, exposure = x.pop("numclaims").to_numpy(), x.pop("exposure").to_numpy()
    x = x.astype(dict.fromkeys(x.select_dtypes("object"), "category"))
    given = (x, counts[:rows] / exposure[:rows], exposure[:rows])

    def deviances(means: Any) -> Any:
        return 2 * (xlogy(counts[rows:], counts[rows:] / means) - counts[rows:] + means)

    ours = deviances(pd.read_csv(predictions)["prediction"].to_numpy())
    rates = {
        "A constant rate": counts[:rows].sum() / exposure[:rows].sum(),
        "GLM": glm(*given),
        "LightGBM": trees(*given, monotone=False),
        "LightGBM, monotone": trees(*given, monotone=True),
    }
    peers = {}
    for name, rate in rates.items():
        theirs = deviances(rate * exposure[rows:])
        error = (ours - theirs).std(ddof=1) / np.sqrt(len(ours))
        peers[name] = {"deviance": theirs.mean(), "standardError": error}
    print(json.dumps({"deviance": ours.mean(), "peers": peers}))


if __name__ == "__main__":
    main(*sys.argv[1:])
