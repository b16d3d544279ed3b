"""Usage: FILE ROWS COLUMNS SEED. Writes a sparse linear problem as libsvm."""

import sys
from pathlib import Path

import numpy as np

ENTRIES_A_ROW = 100
RELEVANT_SHARE = 0.01


def main(arguments: list[str]) -> None:
    rows, columns, seed = map(int, arguments[1:])
    shared = np.random.default_rng(0)
    truth = shared.normal(size=columns) * (shared.random(columns) < RELEVANT_SHARE)
    random = np.random.default_rng(seed)
    with Path(arguments[0]).open("w") as file:
        for row in range(rows):
            # The rows together have every column, so that none is constant.
            drawn = random.integers(columns, size=ENTRIES_A_ROW)
            used = np.union1d(drawn, np.arange(row, columns, rows))
            values = random.normal(size=len(used)).round(5)
            cells = (f"{j + 1}:{value}" for j, value in zip(used, values, strict=True))
            print(f"{values @ truth[used] + random.normal() / 2:.5f}", *cells, file=file)


if __name__ == "__main__":
    main(sys.argv[1:])
