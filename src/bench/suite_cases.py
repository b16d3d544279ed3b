"""Fits over measures on the suite of real tables, beside an earlier release or a longer search."""

import collections
import contextlib
import statistics
from dataclasses import replace

import suite
from measure import Command, FailedError, Fit
from programs import Programs
from report import Outcome, table

CONCRETE_LAMBDA = 0.005889


def _ending(fit: Fit) -> str:
    if not fit.printed["converged"]:
        return "not converged"
    return "stopped early" if fit.printed.get("stoppedEarly") else "converged"


def measures(programs: Programs, scale: float) -> Outcome:
    """Default fits over measures, beside the checkout in REPRESENTER_BASELINE if there is one."""
    rows, ratios = [], []
    for about in suite.tables(scale):
        ours = suite.fit(programs, about, ["measure"])
        row = {
            "Table": ours.program,
            "Error": f"{suite.error(ours):.5g}",
            "Atoms": f"{ours.printed['atoms']:,}",
            "Gap": f"{ours.gap:.2g}",
            "Ending": _ending(ours),
            "Fit, s": f"{ours.seconds:.0f}",
        }
        if launcher := programs.baseline():
            row |= {"Baseline's error": "failed", "Its fit, s": ""}
            # It refuses a category of very many levels.
            with contextlib.suppress(FailedError):
                earlier = suite.fit(programs, about, ["measure"], launcher)
                ratios.append(suite.error(ours) / suite.error(earlier))
                row["Baseline's error"] = f"{suite.error(earlier):.5g}"
                row["Its fit, s"] = f"{earlier.seconds:.0f}"
        rows.append(row)
    endings = collections.Counter(row["Ending"] for row in rows)
    finding = ", ".join(f"{count} {ending}" for ending, count in endings.most_common())
    if ratios:
        finding += f". Errors are {statistics.geometric_mean(ratios):.3f} of the baseline's"
    return Outcome([], finding, [table(rows)])


def measure_optimum(programs: Programs, _scale: float) -> Outcome:
    """How near a default fit over measures comes to a far longer search at its own lambda."""
    about = next(each for each in suite.tables(1) if each.name == "concrete")
    given = suite.fit(programs, about, ["measure", "--lambda", CONCRETE_LAMBDA])
    default = suite.fit(programs, about, ["measure"])
    longer: Command = ["--lambda", default.printed["lambda"], "--tol", "1e-5", "--seed", 1]
    best = suite.fit(programs, about, ["measure", *longer])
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
