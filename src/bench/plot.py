"""Usage: TRACES OUTPUT TITLE. Draws each program's objective against time, from JSON."""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

# The axis shows objectives up to this many times the least.
HEIGHT = 1.15


def main(traces: dict[str, list[dict[str, float]]], output: Path, title: str) -> None:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, trace in traces.items():
        seconds, objectives = ([state[key] for state in trace] for key in ("seconds", "objective"))
        axes.plot(seconds, objectives, marker=".", label=name)
    least = min(state["objective"] for trace in traces.values() for state in trace)
    axes.set(title=title, xlabel="seconds", ylabel="objective", xlim=(0, None))
    axes.set_ylim(0.995 * least, HEIGHT * least)
    axes.legend()
    output.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(output, dpi=110)


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2]), sys.argv[3])
