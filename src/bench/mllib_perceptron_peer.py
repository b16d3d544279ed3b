"""Usage: TRAIN TEST WIDTHS ITERATIONS. Fits MLlib's perceptron to CSV tables, and prints JSON.

The label is y. Features are standardised and cached first, and only the fit is timed.
"""

import json
import sys
import time

from pyspark.ml import Pipeline
from pyspark.ml.classification import MultilayerPerceptronClassifier
from pyspark.ml.evaluation import MulticlassClassificationEvaluator
from pyspark.ml.feature import StandardScaler, StringIndexer, VectorAssembler
from pyspark.sql import SparkSession


def main(train: str, test: str, widths: list[int], iterations: int) -> None:
    spark = (
        SparkSession.builder.master("local[*]")
        .config("spark.driver.memory", "2g")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .getOrCreate()
    )
    raw, unseen = (spark.read.csv(path, header=True, inferSchema=True) for path in (train, test))
    features = [name for name in raw.columns if name != "y"]
    encoding = Pipeline(
        stages=[
            StringIndexer(inputCol="y", outputCol="label"),
            VectorAssembler(inputCols=features, outputCol="raw"),
            StandardScaler(inputCol="raw", outputCol="features", withMean=True),
        ]
    ).fit(raw)
    rows = encoding.transform(raw).select("features", "label")
    rows = rows.repartition(spark.sparkContext.defaultParallelism).cache()
    classes = rows.select("label").distinct().count()
    perceptron = MultilayerPerceptronClassifier(
        layers=[len(features), *widths, classes], maxIter=iterations, seed=0
    )

    start = time.perf_counter()
    model = perceptron.fit(rows)
    seconds = time.perf_counter() - start

    scored = model.transform(encoding.transform(unseen))
    accuracy = MulticlassClassificationEvaluator(metricName="accuracy").evaluate(scored)
    passes = model.summary().totalIterations
    print(json.dumps({"seconds": seconds, "passes": passes, "test": {"accuracy": accuracy}}))
    spark.stop()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], [*map(int, sys.argv[3].split(","))], int(sys.argv[4]))
