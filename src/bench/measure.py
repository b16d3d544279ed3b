"""Runs one command at a time, and measures it from outside."""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

type Command = Sequence[str | int | float | Path]

# Each would hold a program to fewer cores, older instructions or another Spark.
UNSET = (
    "MKL_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "OPENBLAS_NUM_THREADS",
    "SPARK_HOME",
)


class FailedError(Exception):
    """A command ended badly; the message holds the end of its stderr."""


@dataclass(frozen=True)
class Finished:
    stdout: str
    seconds: float
    cpu_seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Fit:
    program: str
    rows: int
    seconds: float
    whole_seconds: float
    cpu_seconds: float
    peak_bytes: int
    rmse: float
    passes: int | None
    gap: float | None
    printed: dict[str, Any]


def environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in UNSET}
    return kept | {"SPARK_LOCAL_IP": "127.0.0.1", "PYTHONDONTWRITEBYTECODE": "1"}


def execute(command: Command) -> Finished:
    words = [str(word) for word in command]
    print("+", *words, file=sys.stderr)
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=out, stderr=err, env=environment())
        children = ChildPeaks(process.pid)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        child_bytes = children.stop()
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode != 0:
            raise FailedError(f"{words[0]} ended with {process.returncode}:\n{err.read()[-3000:]}")
        own_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Finished(out.read(), seconds, cpu_seconds, max(own_bytes, child_bytes))


class ChildPeaks:
    """Watches children on Linux: PySpark never waits for its JVM, so wait4 misses it."""

    def __init__(self, pid: int) -> None:
        self._children = Path(f"/proc/{pid}/task/{pid}/children")
        self._peak = 0
        self._done = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> int:
        self._done.set()
        return self._peak

    def _watch(self) -> None:
        while not self._done.wait(0.5):
            try:
                for child in self._children.read_text().split():
                    for line in Path(f"/proc/{child}/status").read_text().splitlines():
                        if line.startswith("VmHWM:"):
                            self._peak = max(self._peak, int(line.split()[1]) * 1024)
            except OSError:
                continue


def fit(program: str, rows: int, command: Command, repeats: int) -> Fit:
    """Runs a command that prints a fit's JSON. Times and memory are medians over the repeats."""
    runs = [_fit_once(program, rows, command) for _ in range(repeats)]
    return replace(
        runs[0],
        seconds=statistics.median(run.seconds for run in runs),
        whole_seconds=statistics.median(run.whole_seconds for run in runs),
        peak_bytes=statistics.median_high(run.peak_bytes for run in runs),
    )


def _fit_once(program: str, rows: int, command: Command) -> Fit:
    finished = execute(command)
    printed = json.loads(finished.stdout)
    print(f"  {program}: {printed['seconds']:.1f} s", file=sys.stderr)
    return Fit(
        program,
        rows,
        printed["seconds"],
        finished.seconds,
        finished.cpu_seconds,
        finished.peak_bytes,
        printed["test"].get("rmse", math.nan),
        printed.get("passes"),
        printed.get("gap"),
        printed,
    )
