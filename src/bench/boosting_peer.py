"""Usage: TRAIN TEST. Tunes scikit-learn's boosted trees on the training rows, and prints JSON."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import train_test_split

from tables import read, rmse

MOST_TREES = 1000
LEAVES = (8, 31, 127)


def boosted(leaves: int, trees: int) -> HistGradientBoostingRegressor:
    return HistGradientBoostingRegressor(
        max_iter=trees,
        max_leaf_nodes=leaves,
        min_samples_leaf=5,
        max_features=0.7,
        early_stopping=False,
        random_state=0,
    )


def main(train: Path, test: Path) -> None:
    x, y = read(train, np.float64)
    start = time.perf_counter()
    x_in, x_out, y_in, y_out = train_test_split(x, y, test_size=0.2, random_state=0)
    _, leaves, trees = min(
        (rmse(predicted, y_out), leaves, trees)
        for leaves in LEAVES
        for trees, predicted in enumerate(
            boosted(leaves, MOST_TREES).fit(x_in, y_in).staged_predict(x_out), start=1
        )
    )
    model = boosted(leaves, trees).fit(x, y)
    seconds = time.perf_counter() - start
    x, y = read(test, np.float64)
    error = {"rmse": rmse(model.predict(x), y)}
    print(json.dumps({"seconds": seconds, "leaves": leaves, "trees": trees, "test": error}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
