"""Reading and scoring, for the peers."""

from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

type Array = NDArray[np.floating]


def read(path: Path, dtype: type[np.floating]) -> tuple[Array, Array]:
    """Returns the features and the label of a generated table."""
    table = pq.read_table(path)
    x = np.column_stack([table[f"x{j + 1}"].to_numpy() for j in range(table.num_columns - 1)])
    return x.astype(dtype), table["y"].to_numpy().astype(dtype)


def rmse(predicted: Array, y: Array) -> float:
    return float(np.sqrt(np.mean(np.square(predicted - y, dtype=np.float64))))
