"""A cost model of a whole command on 100 executors of 4 cores, from its usage here."""

import math
from dataclasses import dataclass

from events import Usage

ROWS = 1_000_000_000
EXECUTORS = 100
CORES = 4 * EXECUTORS
# Assumed of one process that receives and unpacks data.
BYTES_A_SECOND = 200e6
# As in SparkTasks.
MOST_COLLECTED_BYTES = 64 * 2**20
FAN_IN = 16


@dataclass(frozen=True)
class Overheads:
    """The latency of a light job, and the driver's processor time for each task."""

    job_seconds: float
    task_seconds: float


@dataclass(frozen=True)
class Spread:
    """The tasks of each job, and the jobs that more rows add, with a task's result in each."""

    tasks: int = CORES
    more_jobs: int = 0
    result_bytes: int = 0


def _merging(tasks: int, result_bytes: int, overheads: Overheads) -> float:
    seconds = 0.0
    while tasks > 1 and tasks * result_bytes > MOST_COLLECTED_BYTES:
        seconds += overheads.job_seconds + min(tasks, FAN_IN) * result_bytes / BYTES_A_SECOND
        tasks = math.ceil(tasks / FAN_IN)
    return seconds + tasks * result_bytes / BYTES_A_SECOND


def seconds(usage: Usage, rows: int, spread: Spread, overheads: Overheads) -> dict[str, float]:
    """Returns the parts of the time, which are taken not to overlap."""
    results = [*usage.result_bytes, *[spread.result_bytes] * spread.more_jobs]
    growth = ROWS / rows
    return {
        "Tasks": usage.task_seconds * growth / spread.tasks,
        "Shuffles": usage.shuffled_bytes * growth / EXECUTORS / BYTES_A_SECOND,
        "Scheduling": len(results)
        * (overheads.job_seconds + spread.tasks * overheads.task_seconds),
        "Merging": sum(_merging(spread.tasks, size, overheads) for size in results),
        "Driver alone": usage.driver_seconds,
    }
