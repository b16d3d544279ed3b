"""Usage: PEER TRAIN TEST LABEL TASK CATEGORICAL. Fits boosted trees, and prints JSON."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import catboost
import lightgbm
import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, root_mean_squared_error

MOST_TREES = 5000
PATIENCE = 50
# The leaves of a tree, and the fewest rows in each.
SHAPES = ((7, 20), (31, 10), (127, 5))


def fit_catboost(x: Any, y: Any, classes: bool) -> Any:
    kind = catboost.CatBoostClassifier if classes else catboost.CatBoostRegressor
    categories = list(x.select_dtypes("category"))
    return kind(cat_features=categories, verbose=False, allow_writing_files=False).fit(x, y)


def fit_lightgbm(x: Any, y: Any, classes: bool) -> Any:
    """Stops early on a fifth of the rows, and refits the best shape with 15% more trees."""

    def boosted(shape: tuple[int, int], trees: int) -> Any:
        kind = lightgbm.LGBMClassifier if classes else lightgbm.LGBMRegressor
        return kind(
            n_estimators=trees,
            num_leaves=shape[0],
            min_child_samples=shape[1],
            learning_rate=0.05,
            subsample=0.8,
            subsample_freq=1,
            colsample_bytree=0.8,
            reg_lambda=1,
            verbose=-1,
        )

    held = np.random.default_rng(0).random(len(y)) < 0.2
    trials = []
    for shape in SHAPES:
        model = boosted(shape, MOST_TREES).fit(
            x[~held],
            y[~held],
            eval_set=[(x[held], y[held])],
            callbacks=[lightgbm.early_stopping(PATIENCE, verbose=False)],
        )
        trials.append((min(model.best_score_["valid_0"].values()), model.best_iteration_, shape))
    _, trees, shape = min(trials)
    return boosted(shape, round(1.15 * trees)).fit(x, y)


def fit_lightgbm_large(x: Any, y: Any, _classes: bool) -> Any:
    """For millions of rows: one shape, stopped early on a twentieth of them, and no refit."""
    held = len(y) // 20
    return lightgbm.LGBMRegressor(n_estimators=1000, num_leaves=63, verbose=-1).fit(
        x[held:],
        y[held:],
        eval_set=[(x[:held], y[:held])],
        callbacks=[lightgbm.early_stopping(PATIENCE, verbose=False)],
    )


PEERS: dict[str, Callable[[Any, Any, bool], Any]] = {
    "catboost": fit_catboost,
    "lightgbm": fit_lightgbm,
    "lightgbm-large": fit_lightgbm_large,
}


def main(peer: str, train: str, test: str, label: str, task: str, categorical: str) -> None:
    read = pd.read_parquet if train.endswith(".parquet") else pd.read_csv
    parts = [read(path) for path in (train, test)]
    rows = len(parts[0])
    x = pd.concat(parts, ignore_index=True)
    classes = task == "classes"
    y = pd.factorize(x.pop(label), sort=True)[0] if classes else x.pop(label).to_numpy()
    for column in x:
        if column in categorical.split(",") or not pd.api.types.is_numeric_dtype(x[column]):
            x[column] = x[column].astype(str).astype("category")
    x.columns = [f"x{j}" for j in range(x.shape[1])]
    start = time.perf_counter()
    model = PEERS[peer](x[:rows], y[:rows], classes)
    seconds = time.perf_counter() - start
    error = (
        {"logLoss": log_loss(y[rows:], model.predict_proba(x[rows:]), labels=model.classes_)}
        if classes
        else {"rmse": root_mean_squared_error(y[rows:], model.predict(x[rows:]))}
    )
    print(json.dumps({"seconds": seconds, "test": error}))


if __name__ == "__main__":
    main(*sys.argv[1:])
