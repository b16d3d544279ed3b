"""Where an application's time and bytes went, from Spark's event log."""

import json
import statistics
from dataclasses import dataclass
from pathlib import Path

from measure import Command


@dataclass(frozen=True)
class Usage:
    """
    `driver_seconds` is the time from Spark's start to its end in which no job was running.
    `result_bytes` has the largest result of a task in each job.
    """

    task_seconds: float
    driver_seconds: float
    median_job_seconds: float
    shuffled_bytes: int
    returned_bytes: int
    result_bytes: list[int]


def logging_to(folder: Path) -> Command:
    """Returns spark-submit's options."""
    settings = ("enabled=true", f"dir={folder}", "compress=false", "rolling.enabled=false")
    return [word for setting in settings for word in ("--conf", f"spark.eventLog.{setting}")]


def read(folder: Path) -> Usage:
    """Reads the latest log in the folder. The application must run one job at a time."""
    log = max(folder.glob("[!.]*"))
    with log.open() as lines:
        events = [json.loads(line) for line in lines]

    def times(event: str, key: str) -> list[float]:
        return [each[key] / 1e3 for each in events if each["Event"] == f"SparkListener{event}"]

    starts, ends = times("JobStart", "Submission Time"), times("JobEnd", "Completion Time")
    jobs = [end - start for start, end in zip(starts, ends, strict=True)]
    whole = times("ApplicationEnd", "Timestamp")[0] - times("ApplicationStart", "Timestamp")[0]
    tasks = [each["Task Metrics"] for each in events if "Task Metrics" in each]
    largest: list[int] = []
    for each in events:
        if each["Event"] == "SparkListenerJobStart":
            largest.append(0)
        elif "Task Metrics" in each:
            largest[-1] = max(largest[-1], each["Task Metrics"]["Result Size"])
    return Usage(
        result_bytes=largest,
        task_seconds=sum(task["Executor Run Time"] for task in tasks) / 1e3,
        driver_seconds=whole - sum(jobs),
        median_job_seconds=statistics.median(jobs),
        shuffled_bytes=sum(
            task["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in tasks
        ),
        returned_bytes=sum(task["Result Size"] for task in tasks),
    )
