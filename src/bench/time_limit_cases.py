"""Every method under short time limits, on tables too large for them."""

import json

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


def overruns(programs: Programs, scale: float) -> Outcome:
    lines: list[dict[str, str]] = []
    late: list[str] = []

    def add(name: str, rows: int, limit: int, seconds: float, rmse: float | None = None) -> None:
        if seconds - limit > max(2, limit / 5):
            late.append(f"{name} on {rows:,} rows")
        lines.append(
            {
                "Command": name,
                "Rows": f"{rows:,}",
                "Limit, s": str(limit),
                "Taken, s": f"{seconds:.1f}",
                "Overrun, s": f"{max(0, seconds - limit):.1f}",
                "Test RMSE": "" if rmse is None else f"{rmse:.4f}",
            }
        )

    def printed_seconds(*words: str | int) -> float:
        command = [LAUNCHER, "--driver-memory", "4g", *words, "--json"]
        return float(json.loads(measure.execute(command).stdout)["seconds"])

    for all_rows, limit in SIZES:
        rows = round(all_rows * scale)
        signal = (
            programs.table(("doppler",), rows, 1),
            programs.table(("doppler",), programs.test_rows, 2),
        )
        friedman = programs.friedman(rows, DIMENSION)
        for tables, where, fits in (
            (signal, ", one feature", ON_THE_LINE),
            (friedman, "", IN_SPACE),
        ):
            for words in fits:
                name = f"fit {words}{where}"
                method, *flags = words.split()
                fit = programs.fit(
                    name, method, rows, tables, [*flags, "--time-limit", limit], heap="4g"
                )
                add(name, rows, limit, fit.seconds, fit.rmse)

        job = programs.scratch / f"limited-{rows}.conf"
        job.write_text(STUDY.format(rows=rows, dimension=DIMENSION))
        # A study's limit also covers Spark's start, which the seconds that it prints do not.
        folder = str(job.with_suffix(""))
        study: measure.Command = [
            LAUNCHER,
            "study",
            job,
            "--output",
            folder,
            "--time-limit",
            4 * limit,
        ]
        add("study, the whole command", rows, 4 * limit, measure.execute(study).seconds)
        compare = ("compare", "--data", str(friedman[0]), "--label", "y")
        add("compare", rows, 10 * limit, printed_seconds(*compare, "--time-limit", 10 * limit))

    finding = f"{len(lines) - len(late)} of {len(lines)} end within the limit plus 20% or 2 s"
    return Outcome([], "; ".join([finding, *(f"{name} does not" for name in late)]), [table(lines)])
