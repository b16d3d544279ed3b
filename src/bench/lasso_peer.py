"""Usage: PROGRAM MODEL TRAIN TEST ATOMS RSCRIPT. Solves our model's lambdas; prints JSON.

ATOMS is a CSV of ReLU atoms, or the word linear; libsvm tables stay sparse. One scorer judges
every program's coefficients, ours too, on the whole matrix.
"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from tables import Array, read, rmse

# scikit-learn stops at a gap of this times the label's variance: about 1% of the last objective.
SKLEARN_TOL = 1e-3
SKLEARN_SECONDS = 60
SPARSE_SECONDS = 15

# The seconds taken, the lambdas solved, and a row of coefficients for each.
type Solved = tuple[float, Array, Array]


def glmnet(z: Any, y: Array, lambdas: Array, rscript: str) -> Solved:
    with tempfile.TemporaryDirectory() as scratch:
        arrays = {"z": z.T, "y": y, "lambdas": lambdas}
        if not isinstance(z, np.ndarray):
            entries = z.tocoo()
            arrays |= {"z": entries.data, "rows": entries.row, "columns": entries.col}
        for name, values in arrays.items():
            values.astype(np.float64, copy=False).tofile(Path(scratch, name))
        subprocess.run([rscript, Path(__file__).with_name("glmnet_peer.R"), scratch], check=True)
        path = np.fromfile(Path(scratch, "path")).reshape(-1, z.shape[1])
        return float(np.fromfile(Path(scratch, "seconds"))[0]), lambdas[: len(path)], path


def sklearn(z: Array, y: Array, lambdas: Array) -> Solved:
    """Follows the path until the first lambda that ends past the time limit."""
    from sklearn.linear_model import lasso_path

    z = np.asfortranarray(z - z.mean(axis=0))
    y = y - y.mean()
    path = [np.zeros(z.shape[1])]
    start = time.perf_counter()
    while len(path) <= len(lambdas) and time.perf_counter() - start < SKLEARN_SECONDS:
        options = {"tol": SKLEARN_TOL, "precompute": False, "copy_X": False, "check_input": False}
        alphas = [lambdas[len(path) - 1]]
        path.append(lasso_path(z, y, alphas=alphas, coef_init=path[-1].copy(), **options)[1][:, 0])
    return time.perf_counter() - start, lambdas[: len(path) - 1], np.array(path[1:])


def sklearn_whole(z: Any, y: Array, lambdas: Array) -> Solved:
    """Its defaults, on plain columns. `lasso_path` cannot centre sparse ones, but `Lasso` can.

    That is slow, so it ends at the first lambda past a time limit.
    """
    from sklearn.linear_model import Lasso, lasso_path

    start = time.perf_counter()
    if isinstance(z, np.ndarray):
        path = lasso_path(z, y - y.mean(), alphas=lambdas)[1].T
    else:
        model = Lasso(warm_start=True)
        in_time = takewhile(lambda _: time.perf_counter() - start < SPARSE_SECONDS, lambdas)
        path = np.array([model.set_params(alpha=each).fit(z, y).coef_.copy() for each in in_time])
    return time.perf_counter() - start, lambdas[: len(path)], path


def read_sparse(path: Path) -> tuple[Any, Array]:
    from sklearn.datasets import load_svmlight_file

    x, y = load_svmlight_file(str(path), zero_based=False)
    return x.tocsc(), y


def mllib(z: Array, y: Array, lambdas: Array) -> Solved:
    """It has no warm start, so this is the last lambda alone, with the default 100 iterations."""
    from mllib_peer import fit

    with tempfile.TemporaryDirectory() as scratch:
        seconds, coefficients, _ = fit(z, y, Path(scratch), float(lambdas[-1]), l1_ratio=1)
    return seconds, lambdas[-1:], coefficients[None]


def ours(model: Path, atoms: Array | None, size: int, lambdas: Array) -> Solved:
    saved = json.loads((model / "model.json").read_text())
    arrays = {key: np.load(model / at["file"]) for key, at in saved["function"]["arrays"].items()}
    if atoms is None:
        columns = np.array(saved["encoding"]["scaling"]["columns"])
        places = columns[arrays["atoms0"][:, 0].astype(int)]
    else:
        places = np.array([np.abs(atoms - atom).sum(axis=1).argmin() for atom in arrays["atoms0"]])
    steps, used, coefficients = arrays["terms"].T
    path = np.zeros((len(lambdas), size))
    path[steps.astype(int), places[used.astype(int)]] = coefficients
    return saved["summary"]["seconds"], lambdas, path


def gaps(z: Array, y: Array, lambdas: Array, path: Array) -> Array:
    """Returns each relative duality gap, with the best intercept."""
    residuals = y - path @ z.T
    residuals -= residuals.mean(axis=1, keepdims=True)
    losses = np.mean(residuals**2, axis=1) / 2
    t = np.minimum(1, lambdas * len(y) / np.abs(residuals @ z).max(axis=1))
    bounds = t * (residuals @ y) / len(y) - t**2 * losses
    relative: Array = 1 - bounds / (losses + lambdas * np.abs(path).sum(axis=1))
    return relative


def main(arguments: list[str]) -> None:
    program, model, train, test, atoms_file, rscript = arguments
    sparse = train.endswith(".libsvm")

    def load(table: str) -> tuple[Any, Array]:
        return read_sparse(Path(table)) if sparse else read(Path(table), np.float64)

    x, y = load(train)
    atoms = None if atoms_file == "linear" else np.loadtxt(atoms_file, delimiter=",")

    def matrix(rows: Any, used: slice | np.ndarray) -> Any:
        if sparse:
            variances = x.power(2).mean(axis=0) - np.square(x.mean(axis=0))
            return rows.multiply(1 / np.sqrt(variances)).tocsc()[:, used]
        scaled = (rows - x.mean(axis=0)) / x.std(axis=0)
        if atoms is None:
            return np.asfortranarray(scaled[:, used])
        values: Array = atoms[used, :-1] @ scaled.T
        values += atoms[used, -1:]
        return np.maximum(values, 0, out=values).T

    z = matrix(x, slice(None))
    summary = json.loads(Path(model, "model.json").read_text())["summary"]
    lambdas = np.array([step["lambda"] for step in summary["details"]["path"]])
    seconds, solved, path = {
        "ours": lambda: ours(Path(model), atoms, z.shape[1], lambdas),
        "glmnet": lambda: glmnet(z, y, lambdas, rscript),
        "sklearn": lambda: (sklearn_whole if atoms is None else sklearn)(z, y, lambdas),
        "mllib": lambda: mllib(z, y, lambdas),
    }[program]()

    test_x, test_y = load(test)
    used = np.flatnonzero(path[-1])
    error = rmse(matrix(test_x, used) @ path[-1, used] + np.mean(y - z @ path[-1]), test_y)
    gap = float(gaps(z, y, solved, path).max())
    printed = {"seconds": seconds, "gap": gap, "pathLength": len(solved), "test": {"rmse": error}}
    print(json.dumps(printed))


if __name__ == "__main__":
    main(sys.argv[1:])
