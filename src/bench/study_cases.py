"""What Spark and the store of cells add to a study."""

import json
import math
import statistics
import tempfile
from pathlib import Path

import measure
from programs import HERE, JAR, JAVA, LAUNCHER, Programs
from report import Outcome

ROWS = [8192, 4096, 2048, 1024]
REPLICATES = 250
NOISE = 0.1
TEST_ROWS = 10_000


def overhead(programs: Programs, scale: float) -> Outcome:
    replicates = round(REPLICATES * scale)
    job = programs.scratch / "overhead.conf"
    job.write_text(
        f"rows = {ROWS}, replicates = {replicates}, noise = {NOISE}, test-rows = {TEST_ROWS}\n"
        "targets = [kink], estimators = [spline]\n"
    )
    timings = []
    for _ in range(programs.repeats):
        folder = Path(tempfile.mkdtemp(dir=programs.scratch))
        study = measure.execute([LAUNCHER, "study", job, "--output", folder, "--json"])
        threads = measure.execute(
            [JAVA, "-cp", JAR, HERE / "Threads.java", NOISE, TEST_ROWS, replicates, *ROWS]
        )
        ours, peer = json.loads(study.stdout), json.loads(threads.stdout)
        risk = statistics.mean(point["mean"] for point in ours["means"])
        if not math.isclose(risk, peer["risk"], rel_tol=1e-9):
            raise measure.FailedError(f"the cells differ: mean risks {risk} and {peer['risk']}")
        timings.append((ours["seconds"], peer["seconds"], study.seconds - ours["seconds"]))
    spark, plain, fixed = (statistics.median(column) for column in zip(*timings, strict=True))
    return Outcome(
        [],
        f"{replicates * len(ROWS):,} cells take {spark:.1f} s as Spark tasks, each stored, and "
        f"{plain:.1f} s on plain threads: an overhead of {spark / plain - 1:.0%}. "
        f"Starting Spark and drawing the report take {fixed:.1f} s more",
    )
