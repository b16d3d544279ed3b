"""Whole commands whose time goes on starting and reading, beside another checkout if named."""

import json
import os
import random
import statistics
from collections.abc import Iterable
from pathlib import Path

import measure
from measure import Command, Finished
from programs import LAUNCHER, ROOT, Programs
from report import Outcome, table

CATEGORIES = 20
LEVELS = 400


def _write(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(line + "\n" for line in lines))
    return path


def _numbers(path: Path, rows: int, columns: int, seed: int) -> Path:
    draw = random.Random(seed)
    lines = [",".join([*(f"x{j + 1}" for j in range(columns)), "y"])]
    for _ in range(rows):
        x = [draw.gauss(0, 1) for _ in range(columns)]
        y = 3 * x[0] - 2 * x[1] + x[2] + draw.gauss(0, 1)
        lines.append(",".join(f"{cell:.4f}" for cell in [*x, y]))
    return _write(path, lines)


def _lasso(programs: Programs, data: Path, penalty: float = 0.3) -> Command:
    flags: Command = ["--label", "y", "--lambda", penalty, "--model", programs.model]
    return ["--driver-memory", "2g", "fit", "lasso", "--data", data, *flags]


def _in_turn(commands: list[Command], repeats: int) -> list[tuple[float, Finished]]:
    """Returns each command's median seconds, and its last run."""
    rounds = [
        [measure.execute([*command, "--overwrite", "--json"]) for command in commands]
        for _ in range(repeats)
    ]
    return [
        (statistics.median(run.seconds for run in runs), runs[-1])
        for runs in zip(*rounds, strict=True)
    ]


def _objective(run: Finished) -> str:
    return f"{json.loads(run.stdout)['objective']:.6g}"


def reading(programs: Programs, scale: float) -> Outcome:
    """The launcher of the checkout in REPRESENTER_BASELINE runs each command in turn with ours."""
    scratch = programs.scratch
    launchers = [LAUNCHER]
    if "REPRESENTER_BASELINE" in os.environ:
        launchers.append(Path(os.environ["REPRESENTER_BASELINE"], LAUNCHER.name))
    files, wide, wider = (round(count * scale) for count in (5000, 2000, 9000))
    (scratch / "parts").mkdir()
    for part in range(files):
        _numbers(scratch / f"parts/{part}.csv", 20, 8, part)
    parquet = programs.table(("friedman1", "--dimension", str(wide)), 10_000, 1)
    kernel: Command = ["run", ROOT / "jobs/kernel.conf", "--set", f"model={programs.model}"]
    commands: dict[str, Command] = {
        "500 x 8, CSV": _lasso(programs, _numbers(scratch / "small.csv", 500, 8, 0)),
        f"300 x {wider:,}, CSV": _lasso(programs, _numbers(scratch / "wide.csv", 300, wider, 0)),
        "fit kernel, on concrete": kernel,
        f"10,000 x {wide:,}, Parquet": _lasso(programs, parquet),
        f"{files:,} CSV files of 20 x 8": _lasso(programs, scratch / "parts"),
    }
    # A launcher's first run may build its jar and its class archive.
    _in_turn([[launcher, *kernel] for launcher in launchers], 1)
    rows = []
    for name, words in commands.items():
        (seconds, run), *others = _in_turn([[each, *words] for each in launchers], programs.repeats)
        row = {"Table": name, "Command, s": f"{seconds:.1f}", "Objective": _objective(run)}
        for baseline_seconds, baseline in others:
            row["Baseline, s"] = f"{baseline_seconds:.1f}"
            row["Its objective"] = _objective(baseline)
            row["Speed-up"] = f"{baseline_seconds / seconds:.1f}x"
        rows.append(row)
    return Outcome([], "See the table", [table(rows)])


def categories(programs: Programs, scale: float) -> Outcome:
    """One table as columns of text in CSV and Parquet, and as libsvm with an indicator a level."""
    draw = random.Random(0)
    effects = [draw.gauss(0, 1) for _ in range(LEVELS)]
    rows = [draw.choices(range(LEVELS), k=CATEGORIES) for _ in range(round(200_000 * scale))]
    labelled = [(effects[row[0]] + effects[row[1]] + draw.gauss(0, 1), row) for row in rows]
    header = ",".join(["y", *(f"c{j}" for j in range(CATEGORIES))])
    text = (",".join([f"{y:.4f}", *(f"level{k}" for k in row)]) for y, row in labelled)
    pairs = (
        " ".join([f"{y:.4f}", *(f"{j * LEVELS + k + 1}:1" for j, k in enumerate(row))])
        for y, row in labelled
    )
    tables = [
        _write(programs.scratch / "categories.csv", [header, *text]),
        _write(programs.scratch / "categories.libsvm", pairs),
    ]
    flags = ["--dictionary", "linear"]
    csv, libsvm = ([LAUNCHER, *_lasso(programs, each, 0.01), *flags] for each in tables)
    # Predicting copies the table to Parquet, beside one more column.
    copy = programs.scratch / "categories.parquet"
    _in_turn([csv], 1)
    predict: Command = [LAUNCHER, "predict", "--model", programs.model, "--data", tables[0]]
    _in_turn([[*predict, "--output", copy]], 1)
    parquet = [LAUNCHER, *_lasso(programs, copy, 0.01), *flags, "--drop", "prediction"]
    commands: dict[str, Command] = {"CSV": csv, "Parquet": parquet, "libsvm": libsvm}
    results = _in_turn(list(commands.values()), programs.repeats)
    lines = [
        {
            "Format": name,
            "Command, s": f"{seconds:.1f}",
            "Beside libsvm": f"{seconds / results[-1][0]:.2f}x",
            "Objective": _objective(run),
        }
        for name, (seconds, run) in zip(commands, results, strict=True)
    ]
    return Outcome([], "See the table", [table(lines)])
