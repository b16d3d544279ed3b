"""The checks that turn a missing JVM or jar into a message."""

from pyspark.sql import DataFrame, is_remote

_CONNECT = (
    "Representer needs classic Spark, since its fits run on RDDs, but this is Spark Connect: "
    "start the session with a master such as local[*] or yarn, and without SPARK_REMOTE"
)


def require_jar() -> None:
    if is_remote():
        raise RuntimeError(_CONNECT)
    # A client that has only Spark Connect lacks both of these.
    from py4j.java_gateway import JavaClass
    from pyspark.core.context import SparkContext

    jvm = SparkContext._jvm
    if jvm is None or SparkContext._active_spark_context is None:
        raise RuntimeError("start a SparkSession before making or loading a Representer stage")
    if not isinstance(jvm.representer.Version, JavaClass):
        raise RuntimeError(
            "Spark was started without Representer's jar: in a new Python process, use "
            'SparkSession.builder.config("spark.jars", representer.jar_path()), or use --jars'
        )


def require_classic(dataset: DataFrame) -> None:
    if is_remote() or type(dataset).__module__.startswith("pyspark.sql.connect"):
        raise RuntimeError(_CONNECT)
