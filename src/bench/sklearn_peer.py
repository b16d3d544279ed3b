"""Usage: features|nystrom TRAIN TEST SIZE. Fits with scikit-learn in float32, and prints JSON."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from problem import BANDWIDTH, LAMBDA
from tables import read, rmse


def main(approximation: str, train: Path, test: Path, size: int) -> None:
    x, y = read(train, np.float32)
    sampler = {"features": RBFSampler, "nystrom": Nystroem}[approximation]
    model = make_pipeline(
        StandardScaler(),
        sampler(gamma=1 / (2 * BANDWIDTH**2), n_components=size, random_state=0),
        # Ridge would otherwise copy the n x size matrix in order to centre it.
        Ridge(alpha=len(y) * LAMBDA, solver="cholesky", copy_X=False),
    )
    start = time.perf_counter()
    model.fit(x, y)
    seconds = time.perf_counter() - start
    x, y = read(test, np.float32)
    print(json.dumps({"seconds": seconds, "test": {"rmse": rmse(model.predict(x), y)}}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
