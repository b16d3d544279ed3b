"""The Markdown that the benchmark prints."""

import math
import os
import platform
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import Fit
from programs import JAVA

COLUMNS = ("Case", "Program", "Rows", "Fit, s", "Command, s", "Peak RSS, GB", "Passes", "Gap")


@dataclass(frozen=True)
class Outcome:
    fits: list[Fit]
    finding: str
    tables: Sequence[str] = ()


def table(rows: list[dict[str, str]]) -> str:
    """The keys are the headings. The first column is text, and the others are numbers."""
    rule = "|---|" + "--:|" * (len(rows[0]) - 1)
    return "\n".join([_line(*rows[0]), rule, *(_line(*row.values()) for row in rows)])


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text() if cpuinfo.exists() else "")
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    java = subprocess.check_output([JAVA, "--version"], text=True).splitlines()[0]
    return (
        f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"{platform.system()}, {java}"
    )


def markdown(outcomes: dict[str, Outcome], repeats: int) -> str:
    runs = "Each timing is one run" if repeats == 1 else f"Each timing is a median of {repeats}"
    lines = [f"{machine()}. {runs}.", ""]
    rows = [_row(case, fit) for case, outcome in outcomes.items() for fit in outcome.fits]
    if rows:
        lines += [_line(*COLUMNS, "Test RMSE"), "|---|---|" + "--:|" * 7, *rows, ""]
    lines += [f"{table}\n" for outcome in outcomes.values() for table in outcome.tables]
    lines += [_line("Case", "Result"), "|---|---|"]
    lines += [_line(case, outcome.finding) for case, outcome in outcomes.items()]
    return "\n".join(lines)


def _row(case: str, fit: Fit) -> str:
    return _line(
        case,
        fit.program,
        f"{fit.rows:,}",
        f"{fit.seconds:.1f}",
        f"{fit.whole_seconds:.1f}",
        f"{fit.peak_bytes / 1e9:.1f}",
        "" if fit.passes is None else str(fit.passes),
        "" if fit.gap is None else f"{fit.gap:.0e}",
        "" if math.isnan(fit.rmse) else f"{fit.rmse:.4f}",
    )


def _line(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"
