"""Nonlinear models with optimality certificates, for PySpark. See `representer.ml`."""

from pathlib import Path

__all__ = ["jar_path"]


def jar_path() -> str:
    """Returns the path of the jar that Spark must start with, as `spark.jars` or `--jars`."""
    jar = Path(__file__).resolve().with_name("representer.jar")
    if not jar.is_file():
        raise FileNotFoundError(
            f"{jar} is missing: install the wheel, or in a checkout use target/representer.jar"
        )
    return str(jar)
