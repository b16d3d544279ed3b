"""How to install and call each program."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

import measure
from measure import Fit
from problem import BANDWIDTH, DIMENSION, LAMBDA

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LAUNCHER = ROOT / "spark-submit.sh"
JAVA = Path(os.environ["JAVA_HOME"], "bin/java") if os.environ.get("JAVA_HOME") else Path("java")

COMMON = ("python=3.12", "numpy=2.5.4", "pyarrow=25.0.0")
SKLEARN = "1.9.1"
PYSPARK = "4.1.2"


def python(name: str, *packages: str) -> Path:
    folder = measure.execute([HERE / "environment", name, *COMMON, *packages]).stdout.strip()
    return Path(folder, "bin/python")


@dataclass
class Programs:
    """Cases share tables, and timings of our fits."""

    scratch: Path
    size: int
    test_rows: int
    repeats: int
    _fits: dict[tuple[str, int], list[Fit]] = field(default_factory=dict)

    def ours(self, approximation: str, rows: int) -> Fit:
        """Returns the median of our timings of this fit so far, making one if there is none."""
        if (approximation, rows) not in self._fits:
            self.time_ours(approximation, rows)
        fits = sorted(self._fits[approximation, rows], key=lambda fit: fit.seconds)
        return fits[len(fits) // 2]

    def time_ours(self, approximation: str, rows: int) -> None:
        fit = self.ours_with(approximation, rows)
        self._fits.setdefault((approximation, rows), []).append(fit)

    def ours_with(self, approximation: str, rows: int, *extra: str) -> Fit:
        flags = {
            "--data": self._train(rows),
            "--label": "y",
            "--test": self._test(),
            "--model": self._model(approximation, rows),
            "--kernel": "gaussian",
            "--bandwidth": BANDWIDTH,
            "--lambda": LAMBDA,
            "--approximation": approximation,
            "--size": self.size,
        }
        command = [str(LAUNCHER), "--driver-memory", "2g", "fit", "kernel", *extra]
        command += [str(word) for flag in flags.items() for word in flag]
        name = " ".join(["Representer", *extra])
        return measure.fit(name, rows, [*command, "--overwrite", "--json"], self.repeats)

    def sklearn(self, approximation: str, rows: int, blas: str) -> Fit:
        interpreter = python(blas.lower(), f"scikit-learn={SKLEARN}", f"libblas=*=*{blas.lower()}")
        script = HERE / "sklearn_peer.py"
        return measure.fit(
            f"scikit-learn {SKLEARN}, {blas}",
            rows,
            [interpreter, script, approximation, self._train(rows), self._test(), self.size],
            self.repeats,
        )

    def mllib(self, rows: int) -> Fit:
        self.ours("features", rows)
        interpreter = python("pyspark", f"pyspark={PYSPARK}")
        inputs = [self._model("features", rows), self._train(rows), self._test()]
        # PySpark looks for its own installation with the Python named here.
        command = ["env", f"PYSPARK_PYTHON={interpreter}", str(interpreter)]
        return measure.fit(
            f"MLlib {PYSPARK}, normal equations, BLAS as shipped",
            rows,
            [*command, HERE / "mllib_peer.py", *inputs],
            self.repeats,
        )

    def peak_gflops(self) -> float:
        jar = ROOT / "target/representer.jar"
        printed = json.loads(measure.execute([JAVA, "-cp", jar, HERE / "Gemm.java"]).stdout)
        if printed["blas"] != "openblas":
            raise measure.FailedError("OpenBLAS did not load: see ./spark-submit.sh doctor")
        return float(printed["gflops"])

    def _model(self, approximation: str, rows: int) -> Path:
        return self.scratch / f"{approximation}-{rows}"

    def _train(self, rows: int) -> Path:
        return self._table(rows, seed=1)

    def _test(self) -> Path:
        return self._table(self.test_rows, seed=2)

    def _table(self, rows: int, seed: int) -> Path:
        path = self.scratch / f"friedman1-{rows}-{seed}.parquet"
        if not path.exists():
            shape = ["--dimension", str(DIMENSION), "--rows", str(rows), "--seed", str(seed)]
            measure.execute([LAUNCHER, "generate", "friedman1", *shape, "--output", path])
        return path
