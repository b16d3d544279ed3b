"""The suite of real tables, and how each program is run on one."""

import csv
import functools
import os
from dataclasses import dataclass
from pathlib import Path

import measure
from measure import Command, FailedError, Fit
from programs import HERE, LAUNCHER, Programs, environment

TREES = ("catboost=1.2.7", "lightgbm=4.7.0", "pandas=2.3.3", "scikit-learn=1.7.2", "pyarrow")


@dataclass(frozen=True)
class Table:
    name: str
    label: str
    categorical: str
    has_classes: bool
    train: Path
    test: Path


def tables(scale: float) -> list[Table]:
    """index.tsv gives each table's name, task, label and coded categories."""
    if "REPRESENTER_DATA" not in os.environ:
        raise FailedError("this case needs suite/ in the folder that REPRESENTER_DATA names")
    folder = Path(os.environ["REPRESENTER_DATA"], "suite")
    rows = list(csv.DictReader((folder / "index.tsv").read_text().splitlines(), delimiter="\t"))
    return [
        Table(
            row["name"],
            row["label"],
            row["categorical"],
            row["task"] in ("binary", "multiclass"),
            folder / f"{row['name']}-train.csv.gz",
            folder / f"{row['name']}-test.csv.gz",
        )
        for row in rows[: max(1, round(scale * len(rows)))]
    ]


def error(fit: Fit) -> float:
    return float(fit.printed["test"].get("logLoss", fit.rmse))


def fit(programs: Programs, about: Table, how: Command, launcher: Path = LAUNCHER) -> Fit:
    command: Command = [
        *(launcher, "--driver-memory", "4g", "fit", *how),
        *("--data", about.train, "--test", about.test),
        *("--label", about.label, "--model", programs.model, "--overwrite", "--json"),
        *(["--loss", "logistic"] if about.has_classes else []),
        *(["--categorical", about.categorical] if about.categorical else []),
    ]
    return measure.fit(about.name, 0, command, programs.repeats)


@functools.cache
def trees(peer: str, about: Table, repeats: int) -> Fit:
    """The cases of one run share these."""
    python = environment("trees", "python=3.10", *TREES) / "bin/python"
    task = "classes" if about.has_classes else "numbers"
    inputs: Command = [about.train, about.test, about.label, task, about.categorical]
    return measure.fit(peer, 0, [python, HERE / "trees_peer.py", peer, *inputs], repeats)
