"""Every method under short time limits, on tables too large for them."""

import json
from dataclasses import dataclass

import measure
from programs import LAUNCHER, Programs
from report import Outcome, table

# The rows, and the limit in seconds.
SIZES = ((300_000, 2), (2_000_000, 5))
DIMENSION = 6
ON_THE_LINE = ("spline", "spline --penalty tv", "wavelet")
IN_SPACE = (
    "auto",
    "kernel",
    "lasso",
    "lasso --dictionary relu",
    "additive",
    "spline",
    "spline --loss huber",
    "measure",
    "network",
)
STUDY = """
rows = [{rows}], replicates = 3, noise = 1, task-rows = 0
targets {{ friedman1 {{ dimension = {dimension} }} }}
estimators {{ spline {{}} }}
"""


@dataclass(frozen=True)
class Timing:
    name: str
    rows: int
    limit: int
    seconds: float
    rmse: float | None = None

    def is_late(self) -> bool:
        return self.seconds - self.limit > max(2, self.limit / 5)

    def line(self) -> dict[str, str]:
        return {
            "Command": self.name,
            "Rows": f"{self.rows:,}",
            "Limit, s": str(self.limit),
            "Taken, s": f"{self.seconds:.1f}",
            "Overrun, s": f"{max(0, self.seconds - self.limit):.1f}",
            "Test RMSE": "" if self.rmse is None else f"{self.rmse:.4f}",
        }


def _outcome(timings: list[Timing]) -> Outcome:
    late = [f"{each.name} on {each.rows:,} rows does not" for each in timings if each.is_late()]
    finding = f"{len(timings) - len(late)} of {len(timings)} end within the limit plus 20% or 2 s"
    return Outcome([], "; ".join([finding, *late]), [table([each.line() for each in timings])])


def overruns(programs: Programs, scale: float) -> Outcome:
    timings = []
    for all_rows, limit in SIZES:
        rows = round(all_rows * scale)
        signal = (
            programs.table(("doppler",), rows, 1),
            programs.table(("doppler",), programs.test_rows, 2),
        )
        for tables, where, fits in (
            (signal, ", one feature", ON_THE_LINE),
            (programs.friedman(rows, DIMENSION), "", IN_SPACE),
        ):
            for words in fits:
                name = f"fit {words}{where}"
                method, *flags = words.split()
                fit = programs.fit(
                    name, method, rows, tables, [*flags, "--time-limit", limit], heap="4g"
                )
                timings.append(Timing(name, rows, limit, fit.seconds, fit.rmse))
        timings.append(_study(programs, rows, 4 * limit))
    return _outcome(timings)


def _study(programs: Programs, rows: int, limit: int) -> Timing:
    job = programs.scratch / f"limited-{rows}.conf"
    job.write_text(STUDY.format(rows=rows, dimension=DIMENSION))
    flags: measure.Command = ["--output", job.with_suffix(""), "--time-limit", limit]
    # A study's limit also covers Spark's start, which the seconds that it prints do not.
    seconds = measure.execute([LAUNCHER, "study", job, *flags]).seconds
    return Timing("study, the whole command", rows, limit, seconds)


def compare_overruns(programs: Programs, scale: float) -> Outcome:
    timings = []
    for all_rows, limit in SIZES:
        rows = round(all_rows * scale)
        data = programs.friedman(rows, DIMENSION)[0]
        flags: measure.Command = ["--data", data, "--label", "y", "--time-limit", 10 * limit]
        command = [LAUNCHER, "--driver-memory", "4g", "compare", *flags, "--json"]
        seconds = json.loads(measure.execute(command).stdout)["seconds"]
        timings.append(Timing("compare", rows, 10 * limit, seconds))
    return _outcome(timings)
