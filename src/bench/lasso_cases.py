"""The lasso beside its peers, and at its largest sizes."""

from dataclasses import dataclass, replace
from pathlib import Path

import measure
from measure import Command, Fit
from problem import DIMENSION
from programs import (
    HERE,
    JAR,
    JAVA,
    LAUNCHER,
    PYSPARK,
    SKLEARN,
    Programs,
    environment,
    with_pyspark,
    with_sklearn,
)
from report import Outcome

GLMNET = "5.0"
PEERS = {
    "ours": "Representer",
    "glmnet": f"glmnet {GLMNET}",
    "sklearn": f"scikit-learn {SKLEARN}",
    "mllib": f"MLlib {PYSPARK}",
}
ROWS = 10_000
ATOMS = 20_000
COLUMNS = 1_000
WIDE_COLUMNS = 2_000
SPARSE_COLUMNS = 50_000
PATH = ("--path-length", 50, "--min-ratio", 0.01)
LAST = ("--select", "last")
# A peer that leaves more than this is also raced at its own accuracy.
LOOSE_GAP = 1e-3


@dataclass(frozen=True)
class Race:
    """One path on one table, for every program. Peers solve the lambdas of our latest fit."""

    programs: Programs
    rows: int
    tables: tuple[Path, Path]
    flags: Command
    atoms: Path | str

    def ours(self, name: str, *flags: str) -> Fit:
        return self.programs.fit(name, "lasso", self.rows, self.tables, [*self.flags, *flags])

    def scored(self, program: str) -> Fit:
        rscript = environment("r", f"r-glmnet={GLMNET}") / "bin/Rscript"
        inputs = [program, self.programs.model, *self.tables, self.atoms, rscript]
        python = with_pyspark() if program == "mllib" else with_sklearn("OpenBLAS")
        command = [*python, HERE / "lasso_peer.py", *inputs]
        fit = measure.fit(PEERS[program], self.rows, command, self.programs.repeats)
        return replace(fit, program=f"{fit.program}, {fit.printed['pathLength']} of 50 lambdas")

    def against_glmnet(self) -> Outcome:
        """Times our fit before and after glmnet's, since a machine's speed drifts."""
        timings = [self.ours("Representer", *LAST)]
        peer = self.scored("glmnet")
        timings += [self.ours("Representer", *LAST) for _ in range(2)]
        median = sorted(timings, key=lambda fit: fit.seconds)[1]
        ours = replace(median, gap=self.scored("ours").gap)
        finding = f"The path is {peer.seconds / ours.seconds:.2g}x as fast as glmnet's"
        return Outcome([ours, peer], finding)


def _on_relus(programs: Programs, scale: float) -> Race:
    rows, size = round(ROWS * scale**0.5), round(ATOMS * scale**0.5)
    tables = programs.friedman(rows)
    atoms = programs.scratch / "atoms.csv"
    export: Command = [JAVA, "-cp", JAR, HERE / "Atoms.java"]
    atoms.write_text(measure.execute([*export, DIMENSION, size]).stdout)
    return Race(programs, rows, tables, ["--dictionary", "relu", "--size", size, *PATH], atoms)


def relu(programs: Programs, scale: float) -> Outcome:
    race = _on_relus(programs, scale)
    outcome = race.against_glmnet()
    validated = race.ours("Representer, with validation")
    ratio = outcome.fits[1].seconds / validated.seconds
    return Outcome([*outcome.fits, validated], f"{outcome.finding}; {ratio:.2g}x with validation")


def relu_slow_peers(programs: Programs, scale: float) -> Outcome:
    race = _on_relus(programs, scale)
    fits = [race.ours("Representer", *LAST), race.scored("sklearn"), race.scored("mllib")]
    ratio = fits[1].seconds / fits[0].seconds
    return Outcome(fits, f"The path is at least {ratio:.2g}x as fast as scikit-learn's")


def _on_columns(programs: Programs, rows: int, tables: tuple[Path, Path]) -> Outcome:
    race = Race(programs, rows, tables, PATH, "linear")
    outcome = race.against_glmnet()
    peer = race.scored("sklearn")
    ratio = peer.seconds / outcome.fits[0].seconds
    fits = [*outcome.fits, peer]
    finding = f"{outcome.finding}, and {ratio:.2g}x as scikit-learn's"
    glmnet = outcome.fits[1]
    if glmnet.gap is not None and glmnet.gap > LOOSE_GAP:
        tolerance = f"{glmnet.gap:.2g}"
        name = f"Representer --tol {tolerance}"
        timings = [race.ours(name, *LAST, "--tol", tolerance) for _ in range(3)]
        equal = sorted(timings, key=lambda fit: fit.seconds)[1]
        fits.append(replace(equal, gap=race.scored("ours").gap))
        finding += f"; at glmnet's gap, {glmnet.seconds / equal.seconds:.2g}x as glmnet's"
    return Outcome(fits, finding)


def _dense(programs: Programs, scale: float, columns: int) -> Outcome:
    rows = round(ROWS * scale**0.5)
    tables = programs.friedman(rows, round(columns * scale**0.5), test_rows=rows // 10)
    return _on_columns(programs, rows, tables)


def linear(programs: Programs, scale: float) -> Outcome:
    return _dense(programs, scale, COLUMNS)


def wide(programs: Programs, scale: float) -> Outcome:
    return _dense(programs, scale, WIDE_COLUMNS)


def sparse(programs: Programs, scale: float) -> Outcome:
    rows, columns = round(5 * ROWS * scale), round(SPARSE_COLUMNS * scale)
    tables = programs.scratch / "train.libsvm", programs.scratch / "test.libsvm"
    script: Command = [*with_sklearn("OpenBLAS"), HERE / "sparse_table.py"]
    measure.execute([*script, tables[0], rows, columns, 1])
    measure.execute([*script, tables[1], rows // 10, columns, 2])
    return _on_columns(programs, rows, tables)


def million(programs: Programs, scale: float) -> Outcome:
    """Beside the checkout in REPRESENTER_BASELINE, if there is one."""
    rows, size = round(100_000 * scale**0.5), round(1_000_000 * scale**0.5)
    path = ["--path-length", "20", "--min-ratio", "0.02", *LAST]
    ours = _large(programs, rows, size, path)
    if not (launcher := programs.baseline()):
        return ours
    earlier = replace(_large(programs, rows, size, path, launcher).fits[0], program="the baseline")
    ratio = earlier.seconds / ours.fits[0].seconds
    return Outcome([*ours.fits, earlier], f"{ours.finding}; {ratio:.2g}x as fast as the baseline")


def hundred_million(programs: Programs, scale: float) -> Outcome:
    path = ["--path-length", "1", "--lambda", "0.07"]
    return _large(programs, 1_000, round(100_000_000 * scale), path)


def _large(
    programs: Programs, rows: int, size: int, path: list[str], launcher: Path = LAUNCHER
) -> Outcome:
    flags = ["--dictionary", "relu", "--size", str(size), "--tol", "1e-3", *path]
    fit = programs.fit(
        "Representer", "lasso", rows, programs.friedman(rows), flags, heap="4g", launcher=[launcher]
    )
    worst = max(step["gap"] for step in fit.printed["path"])
    finding = (
        f"{fit.printed['atoms']} of {size:,} atoms at the last lambda, "
        f"after {fit.printed['scans']} full scans in a 4g heap"
    )
    return Outcome([replace(fit, gap=worst)], finding)
