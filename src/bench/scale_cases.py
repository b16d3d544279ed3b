"""Every method on more rows and more workers, and what that implies for a large cluster."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import events
import standalone
from events import Usage
from measure import Command, Fit
from problem import BANDWIDTH, DIMENSION, LAMBDA
from programs import LAUNCHER, Programs
from report import Outcome, table

FRIEDMAN = ("friedman1", "--dimension", str(DIMENSION))
FEATURES: Command = ("--approximation", "features", "--kernel", "gaussian", "--lambda", LAMBDA)
NETWORK: Command = ("--hidden", "256,256", "--lambda", 1e-5, "--epochs", 3)
MOST_AUTO_WORKERS = 64

PROJECTED_ROWS = 1_000_000_000
PROJECTED_CORES = 400
# Whole waves of the 128 MB splits in which Spark reads that many rows of 17 numbers.
PROJECTED_TASKS = 1200
MANY_PARTITIONS = 400


@dataclass(frozen=True)
class Job:
    """A method's problem, at the larger of its two sizes."""

    method: str
    target: tuple[str, ...]
    rows: int
    flags: Command = ()
    projected_cores: int = PROJECTED_CORES


JOBS = (
    Job("kernel", FRIEDMAN, 3_000_000, (*FEATURES, "--bandwidth", BANDWIDTH, "--size", 4096)),
    Job("lasso", FRIEDMAN, 3_000_000, ("--dictionary", "relu", "--size", 1000, "--lambda", 0.02)),
    Job("spline", ("doppler",), 30_000_000),
    Job("wavelet", ("doppler",), 30_000_000),
    Job("measure", FRIEDMAN, 3_000_000, ("--lambda", 2e-4, "--max-atoms", 64)),
    Job("network", FRIEDMAN, 3_000_000, NETWORK, projected_cores=MOST_AUTO_WORKERS),
)


@dataclass(frozen=True)
class Run:
    fit: Fit
    usage: Usage


def _run(
    programs: Programs, job: Job, rows: int, launcher: Command = (LAUNCHER,), heap: str = "4g"
) -> Run:
    tables = programs.table(job.target, rows, 1), programs.table(job.target, programs.test_rows, 2)
    logs = Path(tempfile.mkdtemp(dir=programs.scratch))
    logging = [*launcher, *events.logging_to(logs)]
    fit = programs.fit(job.method, job.method, rows, tables, job.flags, heap=heap, launcher=logging)
    return Run(fit, events.read(logs))


def _rows_table(runs: list[Run]) -> str:
    return table(
        [
            {
                "Method": run.fit.program,
                "Rows": f"{run.fit.rows:,}",
                "Fit, s": f"{run.fit.seconds:.1f}",
                "Command, s": f"{run.fit.whole_seconds:.1f}",
                "Peak RSS, GB": f"{run.fit.peak_bytes / 1e9:.1f}",
                "Passes": str(run.fit.passes),
                "Shuffled, MB": f"{run.usage.shuffled_bytes / 1e6:.0f}",
                "Returned, MB": f"{run.usage.returned_bytes / 1e6:.0f}",
                "Test RMSE": f"{run.fit.rmse:.4f}",
            }
            for run in runs
        ]
    )


def _projection(runs: list[Run], job_seconds: float, task_seconds: float) -> str:
    """A job costs its latency, and the driver's time for each of its tasks."""
    lines = []
    for job, run in zip(JOBS, runs, strict=True):
        work = run.usage.task_seconds / run.fit.rows
        tasks = work * PROJECTED_ROWS / job.projected_cores
        scheduling = run.usage.jobs * (job_seconds + PROJECTED_TASKS * task_seconds)
        lines.append(
            {
                "Method": run.fit.program,
                "Work a row, µs": f"{work * 1e6:.1f}",
                "Jobs": str(run.usage.jobs),
                "Driver alone, s": f"{run.usage.driver_seconds:.0f}",
                "Projected: scheduling, s": f"{scheduling:.0f}",
                "Tasks, s": f"{tasks:.0f}",
                "Total, s": f"{run.usage.driver_seconds + scheduling + tasks:.0f}",
            }
        )
    return table(lines)


def _overheads(programs: Programs, cluster: standalone.Cluster) -> tuple[float, float]:
    """Returns a light job's latency, and the driver's processor time for one more task."""
    light: Command = (*FEATURES, "--bandwidth", BANDWIDTH, "--size", 64, "--loss", "huber")
    few, many = (
        _run(
            programs,
            Job("kernel", FRIEDMAN, programs.test_rows, (*light, "--partitions", parts)),
            programs.test_rows,
            cluster.launcher(2),
        )
        for parts in (2, MANY_PARTITIONS)
    )
    more_tasks = many.usage.tasks - few.usage.tasks
    return few.usage.median_job_seconds, (many.fit.cpu_seconds - few.fit.cpu_seconds) / more_tasks


def more_rows(programs: Programs, scale: float) -> Outcome:
    runs = [
        _run(programs, job, round(job.rows * scale / share)) for job in JOBS for share in (10, 1)
    ]
    with standalone.running(programs.scratch) as cluster:
        job_seconds, task_seconds = _overheads(programs, cluster)
    finding = (
        f"A light job takes {job_seconds * 1e3:.0f} ms on a standalone cluster, and each task "
        f"{task_seconds * 1e3:.2f} ms of the driver. The projection is for {PROJECTED_ROWS:,} rows "
        f"on {PROJECTED_CORES} cores"
    )
    tables = [_rows_table(runs), _projection(runs[1::2], job_seconds, task_seconds)]
    return Outcome([], finding, tables)


def more_workers(programs: Programs, scale: float) -> Outcome:
    lines = []
    with standalone.running(programs.scratch) as cluster:
        for job in JOBS:
            rows = round(job.rows * scale)
            one, two = (_run(programs, job, rows, cluster.launcher(count)).fit for count in (1, 2))
            lines.append(
                {
                    "Method": job.method,
                    "Fit, s: one": f"{one.seconds:.1f}",
                    "Fit, s: two": f"{two.seconds:.1f}",
                    "Speed-up": f"{one.seconds / two.seconds:.2f}x",
                    "Command, s: one": f"{one.whole_seconds:.1f}",
                    "Command, s: two": f"{two.whole_seconds:.1f}",
                    "Test RMSE: one": f"{one.rmse:.4f}",
                    "Test RMSE: two": f"{two.rmse:.4f}",
                }
            )
    return Outcome([], "The aim is 1.8x", [table(lines)])


def largest(programs: Programs, scale: float) -> Outcome:
    """Five features, so that the table fits in one machine's cache."""
    flags = (*FEATURES, "--bandwidth", 2, "--size", 1024)
    job = Job("kernel", ("friedman1", "--dimension", "5"), 100_000_000, flags)
    run = _run(programs, job, round(job.rows * scale), heap="14g")
    return Outcome([], f"The gap is {run.fit.gap:.0e}, in a 14g heap", [_rows_table([run])])
