"""Kernel fits with every row as a centre."""

import os
import threading
from dataclasses import replace
from pathlib import Path

import measure
import standalone
from measure import Command, FailedError, Fit
from problem import BANDWIDTH, LAMBDA
from programs import HERE, Programs, with_sklearn
from report import Outcome

EXACT: Command = ("--approximation", "exact", "--kernel", "laplace")
ROWS = 200_000
SECONDS_PER_ENTRY = 5e-10
PROTEIN_ROWS = 41_157


def protein(programs: Programs, _scale: float) -> Outcome:
    if "REPRESENTER_DATA" not in os.environ:
        raise FailedError("this case needs uci/protein in the folder that REPRESENTER_DATA names")
    tables = programs.scratch / "exact-train.parquet", programs.scratch / "exact-test.parquet"
    folder = Path(os.environ["REPRESENTER_DATA"], "uci/protein")
    measure.execute([*with_sklearn("OpenBLAS"), HERE / "protein.py", folder, *tables])

    def fit(kind: str) -> Fit:
        flags = ("--kernel", "laplace", "--bandwidth", 2, "--lambda", 2e-6, "--approximation", kind)
        return programs.fit(f"Representer, {kind}", "kernel", PROTEIN_ROWS, tables, flags)

    exact, nystrom = fit("exact"), fit("nystrom")
    finding = (
        f"Every row gives an objective of {exact.printed['objective']:.3g} in a 2 GB heap, and "
        f"{nystrom.printed['size']:,} centres give {nystrom.printed['objective']:.3g}"
    )
    return Outcome([exact, nystrom], finding)


def executors(programs: Programs, scale: float) -> Outcome:
    """Peak memory is the driver's. The larger fit loses an executor, and its gap shows no harm."""
    rows = round(ROWS * scale)
    flags = (*EXACT, "--bandwidth", 2 * BANDWIDTH, "--lambda", LAMBDA)
    few, many = programs.friedman(rows // 10), programs.friedman(rows)
    once = replace(programs, repeats=1)
    with standalone.running(programs.scratch) as cluster:
        launcher = cluster.launcher(2)
        small = programs.fit("Two executors", "kernel", rows // 10, few, flags, launcher=launcher)
        killed: list[int] = []
        # By then a whole smaller fit had ended, and this one has made a few passes.
        delay = small.whole_seconds + SECONDS_PER_ENTRY * rows**2
        timer = threading.Timer(delay, lambda: killed.extend(cluster.kill_an_executor()))
        timer.start()
        try:
            name = "Two executors, one killed"
            large = once.fit(name, "kernel", rows, many, flags, launcher=launcher)
        finally:
            timer.cancel()
    if not killed:
        raise FailedError("no executor was running when one was to be killed: raise --scale")
    if not large.printed["converged"]:
        raise FailedError("the fit that lost an executor did not converge")
    finding = (
        f"An executor was killed {delay:.0f} s into a command of {large.whole_seconds:.0f} s, "
        f"which still proved a gap of {large.printed['gap']:.0e} over {large.printed['gapOver']}"
    )
    return Outcome([small, large], finding)
