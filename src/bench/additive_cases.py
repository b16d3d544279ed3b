"""A monotone additive model of claim counts, beside a GLM and boosted trees."""

import gzip
import json
import math
import statistics
from dataclasses import replace
from pathlib import Path
from typing import Any

import measure
import suite
from measure import Command, Fit
from programs import HERE, LAUNCHER, Programs, environment
from report import Outcome, table
from suite import Table

MODEL: Command = [
    *("additive", "--loss", "poisson", "--exposure", "exposure"),
    *("--increasing", "veh_value", "--decreasing", "veh_age,agecat"),
]
QUARTERS = 4


def _other_split(about: Table, quarter: int, folder: Path) -> Table:
    """Tests on a quarter of the suite's training rows, and trains on all other rows."""
    header, *train = gzip.decompress(about.train.read_bytes()).splitlines()
    _, *test = gzip.decompress(about.test.read_bytes()).splitlines()
    kept = [line for i, line in enumerate(train) if i % QUARTERS != quarter]
    split = replace(about, train=folder / "claims-train.csv", test=folder / "claims-test.csv")
    split.train.write_bytes(b"\n".join([header, *kept, *test]))
    split.test.write_bytes(b"\n".join([header, *train[quarter::QUARTERS]]))
    return split


def _compare(programs: Programs, about: Table) -> tuple[Fit, Any]:
    fit = suite.fit(programs, about, MODEL)
    predictions = programs.model.with_name("claims.csv")
    scoring: Command = ["--model", programs.model, "--data", about.test, "--output", predictions]
    measure.execute([LAUNCHER, "predict", *scoring, "--overwrite"])
    python = environment("trees", "python=3.10", *suite.TREES) / "bin/python"
    peer: Command = [python, HERE / "claims_peer.py", about.train, about.test, predictions]
    return fit, json.loads(measure.execute(peer).stdout)


def _difference(splits: list[Any], name: str) -> str:
    mean = statistics.mean(each["deviance"] - each["peers"][name]["deviance"] for each in splits)
    error = math.hypot(*(each["peers"][name]["standardError"] for each in splits)) / len(splits)
    return f"{mean:+.5f} +/- {error:.5f}"


def claims(programs: Programs, scale: float) -> Outcome:
    """Differences in test deviance are paired by row."""
    about = next(each for each in suite.tables(1) if each.name == "car_claims")
    fit, own = _compare(programs, about)
    splits = [own] + [
        _compare(programs, _other_split(about, quarter, programs.model.parent))[1]
        for quarter in range(round(scale * QUARTERS))
    ]
    rows = [
        {
            "Peer": name,
            "Its deviance": f"{peer['deviance']:.5f}",
            "Ours less its": _difference([own], name),
            f"Over {len(splits)} splits": _difference(splits, name),
        }
        for name, peer in own["peers"].items()
    ]
    return Outcome(
        [replace(fit, program="Representer", rows=fit.printed["rows"])],
        f"Our test deviance on the suite's split is {own['deviance']:.5f}",
        [table(rows)],
    )
