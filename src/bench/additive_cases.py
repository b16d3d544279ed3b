"""A monotone additive model of claim counts, beside a GLM and boosted trees."""

import json
from dataclasses import replace

import measure
import suite
from measure import Command
from programs import HERE, LAUNCHER, Programs, environment
from report import Outcome, table

MODEL: Command = [
    *("additive", "--loss", "poisson", "--exposure", "exposure"),
    *("--increasing", "veh_value", "--decreasing", "veh_age,agecat"),
]


def claims(programs: Programs, _scale: float) -> Outcome:
    """Differences in test deviance are paired by row."""
    about = next(each for each in suite.tables(1) if each.name == "car_claims")
    fit = suite.fit(programs, about, MODEL)
    predictions = programs.model.with_name("claims.csv")
    scoring: Command = ["--model", programs.model, "--data", about.test, "--output", predictions]
    measure.execute([LAUNCHER, "predict", *scoring, "--overwrite"])
    python = environment("trees", "python=3.10", *suite.TREES) / "bin/python"
    peer: Command = [python, HERE / "claims_peer.py", about.train, about.test, predictions]
    printed = json.loads(measure.execute(peer).stdout)
    ours = printed["deviance"]
    rows = [
        {
            "Peer": name,
            "Its deviance": f"{peer['deviance']:.5f}",
            "Ours less its": f"{ours - peer['deviance']:+.5f}",
            "Standard error": f"{peer['standardError']:.5f}",
        }
        for name, peer in printed["peers"].items()
    ]
    return Outcome(
        [replace(fit, program="Representer", rows=fit.printed["rows"])],
        f"Our test deviance is {ours:.5f}",
        [table(rows)],
    )
