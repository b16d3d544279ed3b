"""Usage: FOLDER TRAIN TEST. Writes split 0 of a UCI table in the form of the generated ones."""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq


def main(folder: Path, train: Path, test: Path) -> None:
    rows = np.loadtxt(folder / "data.txt")
    tested = np.isin(np.arange(len(rows)), np.loadtxt(folder / "index_test_0.txt"))
    names = [f"x{j}" for j in range(1, rows.shape[1])] + ["y"]
    for path, part in ((train, rows[~tested]), (test, rows[tested])):
        pq.write_table(pa.table(list(part.T), names=names), path)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
