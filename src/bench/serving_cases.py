"""Scoring from Java, with no Spark."""

import json

import measure
from programs import HERE, JAR, JAVA, LAUNCHER, Programs
from report import Outcome

ROWS = 10_000
MODELS = {
    "kernel": "--kernel gaussian --bandwidth 4 --lambda 1e-6 --approximation nystrom --size 2048",
    "lasso": "--dictionary relu --size 2000 --lambda 1e-3",
    "spline": "--features x1",
    "wavelet": "--features x1",
    "measure": "--lambda 1e-3 --time-limit 5",
    "network": "--hidden 256,256 --lambda 1e-5 --time-limit 5",
}


def serving(programs: Programs, scale: float) -> Outcome:
    rows = round(ROWS * scale)
    table = programs.scratch / "serving.csv"
    target = ["friedman1", "--dimension", "16", "--rows", str(rows)]
    measure.execute([LAUNCHER, "generate", *target, "--output", table, "--overwrite"])
    findings = []
    for method, flags in MODELS.items():
        fit = programs.fit("Representer", method, rows, (table, table), flags.split())
        scored = measure.execute([JAVA, "-cp", JAR, HERE / "Serving.java", programs.model, table])
        speed = json.loads(scored.stdout)
        findings.append(
            f"{method}, {fit.printed['atoms']} atoms: a row takes {speed['median']:.1f} us "
            f"(99% take under {speed['p99']:.1f}), and a batch {speed['rate']:,.0f} rows a second"
        )
    return Outcome([], "; ".join(findings))
