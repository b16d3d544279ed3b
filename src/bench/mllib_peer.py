"""Usage: MODEL TRAIN TEST. Fits MLlib to the random features of our saved model; prints JSON."""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.ml.functions import array_to_vector
from pyspark.ml.regression import LinearRegression
from pyspark.sql import SparkSession
from pyspark.sql.functions import col

from problem import LAMBDA
from tables import Array, read, rmse

ROW_GROUP = 250


def features(model: Path, train: Array, x: Array) -> Array:
    """Returns sqrt(2 / size) [cos, sin](2 pi w.x) for x standardised as the training rows were."""
    arrays = json.loads((model / "model.json").read_text())["function"]["arrays"]
    size = arrays["coefficients"]["columns"]
    frequencies = np.load(model / arrays["frequencies"]["file"])
    angles = 2 * np.pi * ((x - train.mean(axis=0)) / train.std(axis=0)) @ frequencies.T
    waves: Array = np.sqrt(2 / size) * np.hstack([np.cos(angles), np.sin(angles)])[:, :size]
    return waves


def fit(
    z: Array, y: Array, scratch: Path, penalty: float, l1_ratio: float
) -> tuple[float, Array, float]:
    """Returns the seconds that the fit took on cached rows, the coefficients and the intercept."""
    spark = (
        SparkSession.builder.master("local[*]")
        .config("spark.driver.memory", "6g")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.sql.parquet.columnarReaderBatchSize", ROW_GROUP)
        .getOrCreate()
    )
    path = scratch / "features.parquet"
    table = pa.table({"z": list(np.ascontiguousarray(z)), "label": y})
    pq.write_table(table, path, row_group_size=ROW_GROUP, use_dictionary=False)
    frame = (
        spark.read.parquet(str(path))
        .select(array_to_vector(col("z")).alias("features"), "label")
        .repartition(spark.sparkContext.defaultParallelism)
        .cache()
    )
    frame.count()
    regression = LinearRegression(
        solver="l-bfgs" if l1_ratio else "normal",
        regParam=penalty,
        elasticNetParam=l1_ratio,
        standardization=False,
    )
    start = time.perf_counter()
    fitted = regression.fit(frame)
    result = time.perf_counter() - start, fitted.coefficients.toArray(), fitted.intercept
    spark.stop()
    return result


def main(model: Path, train: Path, test: Path) -> None:
    x, y = read(train, np.float64)
    with tempfile.TemporaryDirectory() as scratch:
        # MLlib divides a ridge's regParam by the label's deviation.
        seconds, coefficients, intercept = fit(
            features(model, x, x), y, Path(scratch), LAMBDA * float(y.std()), l1_ratio=0
        )
    test_x, test_y = read(test, np.float64)
    error = rmse(features(model, x, test_x) @ coefficients + intercept, test_y)
    print(json.dumps({"seconds": seconds, "test": {"rmse": error}}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
