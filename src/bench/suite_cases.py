"""A default fit of each of a suite of real tables, beside boosted trees or an earlier release."""

import collections
import contextlib
import csv
import os
import statistics
from dataclasses import replace
from pathlib import Path

import measure
from measure import Command, FailedError, Fit
from programs import HERE, LAUNCHER, Programs, environment
from report import Outcome, table

PEERS = ("python=3.10", "catboost=1.2.7", "lightgbm=4.7.0", "pandas=2.3.3", "scikit-learn=1.7.2")
CONCRETE_LAMBDA = 0.005889


def _error(fit: Fit) -> float:
    return float(fit.printed["test"].get("logLoss", fit.rmse))


def _suite(scale: float) -> list[dict[str, str]]:
    """index.tsv gives each table's name, task, label and coded categories."""
    if "REPRESENTER_DATA" not in os.environ:
        raise FailedError("this case needs suite/ in the folder that REPRESENTER_DATA names")
    index = Path(os.environ["REPRESENTER_DATA"], "suite/index.tsv")
    tables = list(csv.DictReader(index.read_text().splitlines(), delimiter="\t"))
    return tables[: max(1, round(scale * len(tables)))]


def _file(about: dict[str, str], part: str) -> Path:
    return Path(os.environ["REPRESENTER_DATA"], "suite", f"{about['name']}-{part}.csv.gz")


def _has_classes(about: dict[str, str]) -> bool:
    return about["task"] in ("binary", "multiclass")


def _fit(programs: Programs, about: dict[str, str], how: Command, launcher: Path = LAUNCHER) -> Fit:
    command: Command = [
        *(launcher, "--driver-memory", "4g", "fit", *how),
        *("--data", _file(about, "train"), "--test", _file(about, "test")),
        *("--label", about["label"], "--model", programs.model, "--overwrite", "--json"),
        *(["--loss", "logistic"] if _has_classes(about) else []),
        *(["--categorical", about["categorical"]] if about["categorical"] else []),
    ]
    return measure.fit(about["name"], 0, command, programs.repeats)


def _fits(programs: Programs, about: dict[str, str]) -> tuple[Fit, Fit, Fit]:
    """Returns ours, CatBoost's and LightGBM's."""
    label, categorical, classes = about["label"], about["categorical"], _has_classes(about)
    train, test = _file(about, "train"), _file(about, "test")
    script: Command = [environment("trees", *PEERS) / "bin/python", HERE / "trees_peer.py"]
    inputs: Command = [train, test, label, "classes" if classes else "numbers", categorical]
    return (
        _fit(programs, about, ["kernel"]),
        measure.fit("catboost", 0, [*script, "catboost", *inputs], programs.repeats),
        measure.fit("lightgbm", 0, [*script, "lightgbm", *inputs], programs.repeats),
    )


def kernel(programs: Programs, scale: float) -> Outcome:
    runs = [_fits(programs, about) for about in _suite(scale)]
    ratios = [_error(ours) / min(map(_error, peers)) for ours, *peers in runs]
    rows = [
        {
            "Table": ours.program,
            "Rows": f"{ours.printed['rows']:,}",
            "Ours": f"{_error(ours):.5g}",
            "CatBoost": f"{_error(catboost):.5g}",
            "LightGBM": f"{_error(lightgbm):.5g}",
            "Ratio": f"{ratio:.3f}",
            "Centres": f"{ours.printed['atoms']:,}",
            "Fit, s": f"{ours.seconds:.1f}",
            "CatBoost, s": f"{catboost.seconds:.1f}",
            "LightGBM, s": f"{lightgbm.seconds:.1f}",
        }
        for (ours, catboost, lightgbm), ratio in zip(runs, ratios, strict=True)
    ]
    times = (
        f"{sum(fit.seconds for fit in fits):.0f} s "
        f"(the commands {sum(fit.whole_seconds for fit in fits):.0f} s)"
        for fits in zip(*runs, strict=True)
    )
    return Outcome(
        [],
        f"The score is {statistics.geometric_mean(ratios):.3f}, with "
        f"{sum(ratio < 1 for ratio in ratios)} of {len(ratios)} tables won. "
        "Our fits take {}, CatBoost's {} and LightGBM's {}".format(*times),
        [table(rows)],
    )


def _ending(fit: Fit) -> str:
    if not fit.printed["converged"]:
        return "not converged"
    return "stopped early" if fit.printed.get("stoppedEarly") else "converged"


def measures(programs: Programs, scale: float) -> Outcome:
    """Default fits over measures, beside the checkout in REPRESENTER_BASELINE if there is one."""
    rows, ratios = [], []
    for about in _suite(scale):
        ours = _fit(programs, about, ["measure"])
        row = {
            "Table": ours.program,
            "Error": f"{_error(ours):.5g}",
            "Atoms": f"{ours.printed['atoms']:,}",
            "Gap": f"{ours.gap:.2g}",
            "Ending": _ending(ours),
            "Fit, s": f"{ours.seconds:.0f}",
        }
        if launcher := programs.baseline():
            row |= {"Baseline's error": "failed", "Its fit, s": ""}
            # It refuses a category of very many levels.
            with contextlib.suppress(FailedError):
                earlier = _fit(programs, about, ["measure"], launcher)
                ratios.append(_error(ours) / _error(earlier))
                row["Baseline's error"] = f"{_error(earlier):.5g}"
                row["Its fit, s"] = f"{earlier.seconds:.0f}"
        rows.append(row)
    endings = collections.Counter(row["Ending"] for row in rows)
    finding = ", ".join(f"{count} {ending}" for ending, count in endings.most_common())
    if ratios:
        finding += f". Errors are {statistics.geometric_mean(ratios):.3f} of the baseline's"
    return Outcome([], finding, [table(rows)])


def measure_optimum(programs: Programs, _scale: float) -> Outcome:
    """How near a default fit over measures comes to a far longer search at its own lambda."""
    about = next(each for each in _suite(1) if each["name"] == "concrete")
    given = _fit(programs, about, ["measure", "--lambda", CONCRETE_LAMBDA])
    default = _fit(programs, about, ["measure"])
    longer: Command = ["--lambda", default.printed["lambda"], "--tol", "1e-5", "--seed", 1]
    best = _fit(programs, about, ["measure", *longer])
    excess = default.printed["objective"] / best.printed["objective"] - 1
    finding = (
        f"At lambda {CONCRETE_LAMBDA}, J is {given.printed['objective']:.4g}. The default fit is "
        f"{excess:.2%} above the longer search at its lambda, {default.printed['lambda']:.4g}"
    )
    names = (f"lambda {CONCRETE_LAMBDA}", "no options", "that fit's lambda, at --tol 1e-5")
    fits = zip((given, default, best), names, strict=True)
    return Outcome(
        [replace(fit, program=name, rows=fit.printed["rows"]) for fit, name in fits], finding
    )
