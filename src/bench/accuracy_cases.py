"""Default fits beside boosted trees: on the suite of real tables, and on millions of rows."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

import suite
from measure import Fit
from programs import Programs
from report import Outcome, table
from suite import Table

SEEDS = 3
LEAST_LIMIT = 2


def _peers(programs: Programs, about: Table) -> list[Fit]:
    return [suite.trees(peer, about, programs.repeats) for peer in ("catboost", "lightgbm")]


def _ratio(programs: Programs, about: Table, ours: Fit) -> float:
    return suite.error(ours) / min(map(suite.error, _peers(programs, about)))


def _time(fits: Sequence[Fit], runs: int = 1) -> str:
    return (
        f"{sum(fit.seconds for fit in fits) / runs:.0f} s "
        f"(the commands {sum(fit.whole_seconds for fit in fits) / runs:.0f} s)"
    )


def _outcome(programs: Programs, runs: dict[Table, list[Fit]]) -> Outcome:
    """Takes each table's fits, one for each seed."""
    ratios = {about: [_ratio(programs, about, fit) for fit in runs[about]] for about in runs}
    rows = []
    for about, fits in runs.items():
        catboost, lightgbm = _peers(programs, about)
        rows.append(
            {
                "Table": about.name,
                "Rows": f"{fits[0].printed['rows']:,}",
                "Ours": f"{statistics.geometric_mean(map(suite.error, fits)):.5g}",
                "CatBoost": f"{suite.error(catboost):.5g}",
                "LightGBM": f"{suite.error(lightgbm):.5g}",
                "Ratio": f"{statistics.geometric_mean(ratios[about]):.3f}",
                "Over seeds": f"{min(ratios[about]):.3f} to {max(ratios[about]):.3f}",
                "Fit, s": f"{statistics.mean(fit.seconds for fit in fits):.1f}",
                "CatBoost, s": f"{catboost.seconds:.1f}",
                "LightGBM, s": f"{lightgbm.seconds:.1f}",
            }
        )
    by_seed = list(zip(*ratios.values(), strict=True))
    scores = ", ".join(
        f"{statistics.geometric_mean(seed):.3f} with {sum(ratio < 1 for ratio in seed)} won"
        for seed in by_seed
    )
    every = [fit for fits in runs.values() for fit in fits]
    optimism = statistics.geometric_mean(
        fit.printed["validation"]["error"] / suite.error(fit) for fit in every
    )
    times = map(_time, zip(*(_peers(programs, about) for about in runs), strict=True))
    return Outcome(
        [],
        f"Of {len(runs)} tables, the seeds score {scores}. "
        f"Validation errors are {optimism:.3f} of test errors. "
        f"Our fits take {_time(every, len(by_seed))}, "
        + "CatBoost's {} and LightGBM's {}".format(*times),
        [table(rows)],
    )


def _defaults(programs: Programs, scale: float, method: str, seeds: int) -> Outcome:
    runs = {
        about: [suite.fit(programs, about, [method, "--seed", seed]) for seed in range(seeds)]
        for about in suite.tables(scale)
    }
    return _outcome(programs, runs)


def auto(programs: Programs, scale: float) -> Outcome:
    return _defaults(programs, scale, "auto", SEEDS)


def network(programs: Programs, scale: float) -> Outcome:
    return _defaults(programs, scale, "network", SEEDS)


def kernel(programs: Programs, scale: float) -> Outcome:
    return _defaults(programs, scale, "kernel", 1)


def in_lightgbms_time(programs: Programs, scale: float) -> Outcome:
    runs = {}
    for about in suite.tables(scale):
        limit = max(LEAST_LIMIT, suite.trees("lightgbm", about, programs.repeats).seconds)
        runs[about] = [suite.fit(programs, about, ["auto", "--time-limit", limit])]
    return _outcome(programs, runs)


def millions(programs: Programs, scale: float) -> Outcome:
    """The test rows have no noise, so their error is that against the true function."""
    target = ("friedman1", "--dimension", "10")
    test = programs.table((*target, "--noise", "0"), programs.test_rows, 2)
    fits = []
    for rows in (round(scale * 1_000_000), round(scale * 10_000_000)):
        train = programs.table(target, rows, 1)
        fits.append(programs.fit("Representer", "auto", rows, (train, test), [], heap="4g"))
        about = Table("friedman", "y", "", has_classes=False, train=train, test=test)
        fits.append(replace(suite.trees("lightgbm-large", about, programs.repeats), rows=rows))
    return Outcome(fits, f"Ten times the rows leave {fits[2].rmse / fits[0].rmse:.2f} of our error")
