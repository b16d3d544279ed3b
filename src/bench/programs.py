"""How to install and call each program."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import measure
from measure import Command, Fit
from problem import DIMENSION

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
JAR = ROOT / "target/representer.jar"
LAUNCHER = ROOT / "spark-submit.sh"
JAVA = Path(os.environ["JAVA_HOME"], "bin/java") if os.environ.get("JAVA_HOME") else Path("java")

COMMON = ("python=3.12", "numpy=2.5.4", "pyarrow=25.0.0")
SKLEARN = "1.9.1"
PYSPARK = "4.1.2"
PYTORCH = "2.14.1"


def environment(name: str, *packages: str) -> Path:
    return Path(measure.execute([HERE / "environment", name, *packages]).stdout.strip())


def python(name: str, *packages: str) -> Path:
    return environment(name, *COMMON, *packages) / "bin/python"


def with_sklearn(blas: str) -> Command:
    return [python(blas.lower(), f"scikit-learn={SKLEARN}", f"libblas=*=*{blas.lower()}")]


def with_pyspark() -> Command:
    interpreter = python("pyspark", f"pyspark={PYSPARK}")
    # PySpark looks for its own installation with the Python named here.
    return ["env", f"PYSPARK_PYTHON={interpreter}", interpreter]


def spark_home() -> Path:
    return (
        python("pyspark", f"pyspark={PYSPARK}").parents[1] / "lib/python3.12/site-packages/pyspark"
    )


def with_torch() -> Path:
    packages = ("python=3.13", f"pytorch-cpu={PYTORCH}", "pyarrow", "matplotlib-base")
    return environment("torch", *packages) / "bin/python"


@dataclass
class Programs:
    """Cases share tables, timings of our fits, and the folder of our latest model."""

    scratch: Path
    test_rows: int
    repeats: int
    timings: dict[tuple[str, int], list[Fit]] = field(default_factory=dict)

    @property
    def model(self) -> Path:
        return self.scratch / "model"

    def baseline(self) -> Path | None:
        """Returns REPRESENTER_BASELINE's launcher, and removes our model, which it may not read."""
        if "REPRESENTER_BASELINE" not in os.environ:
            return None
        shutil.rmtree(self.model, ignore_errors=True)
        return Path(os.environ["REPRESENTER_BASELINE"], LAUNCHER.name)

    def fit(
        self,
        name: str,
        method: str,
        rows: int,
        tables: tuple[Path, Path],
        flags: Command,
        *,
        heap: str = "2g",
        launcher: Command = (LAUNCHER,),
    ) -> Fit:
        inputs: Command = [
            "--data",
            tables[0],
            "--test",
            tables[1],
            "--label",
            "y",
            "--model",
            self.model,
        ]
        command = [*launcher, "--driver-memory", heap, "fit", method, *inputs, *flags]
        return measure.fit(name, rows, [*command, "--overwrite", "--json"], self.repeats)

    def friedman(
        self, rows: int, dimension: int = DIMENSION, test_rows: int = 0
    ) -> tuple[Path, Path]:
        """Returns a training and a test table."""
        target = ("friedman1", "--dimension", str(dimension))
        return self.table(target, rows, 1), self.table(target, test_rows or self.test_rows, 2)

    def table(self, target: tuple[str, ...], rows: int, seed: int) -> Path:
        path = self.scratch / f"{''.join(target)}-{rows}-{seed}.parquet"
        if not path.exists():
            measure.execute(
                [LAUNCHER, "generate", *target, "--rows", rows, "--seed", seed, "--output", path]
            )
        return path
