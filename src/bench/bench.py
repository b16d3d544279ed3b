"""Runs Representer and its peers one at a time on the same tables, and prints Markdown."""

import argparse
import platform
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import FailedError, Fit
from programs import Programs
from report import Outcome, markdown

ROWS = 300_000
MLLIB_ROWS = 10_000
TEST_ROWS = 20_000
SIZE = 4096

BLAS = (
    ("OpenBLAS", "MKL")
    if (sys.platform, platform.machine()) == ("linux", "x86_64")
    else ("OpenBLAS",)
)


def versus(ours: Fit, peer: Fit) -> str:
    return (
        f"The fit is {peer.seconds / ours.seconds:.1f}x as fast as {peer.program} "
        f"(the whole command {peer.whole_seconds / ours.whole_seconds:.1f}x), "
        f"with {ours.rmse / peer.rmse:.3f}x its test RMSE"
    )


def features(programs: Programs, scale: float) -> Outcome:
    """Times our fit before, between and after the peer's, since a machine's speed drifts."""
    rows = round(ROWS * scale)
    programs.time_ours("features", rows)
    peers = []
    for blas in BLAS:
        peers.append(programs.sklearn("features", rows, blas))
        programs.time_ours("features", rows)
    ours = programs.ours("features", rows)
    loose = programs.ours_with("features", rows, "--tol", "0.01")
    best = min(peers, key=lambda peer: peer.seconds)
    finding = (
        f"{versus(ours, best)}; at --tol 0.01, {best.seconds / loose.seconds:.1f}x as fast "
        f"with {loose.rmse / best.rmse:.3f}x"
    )
    return Outcome([ours, loose, *peers], finding)


def nystrom(programs: Programs, scale: float) -> Outcome:
    rows = round(ROWS * scale)
    ours = programs.ours("nystrom", rows)
    peers = [programs.sklearn("nystrom", rows, blas) for blas in BLAS]
    return Outcome([ours, *peers], versus(ours, min(peers, key=lambda peer: peer.seconds)))


def against_mllib(programs: Programs, scale: float) -> Outcome:
    rows = round(MLLIB_ROWS * scale)
    ours, peer = programs.ours("features", rows), programs.mllib(rows)
    return Outcome([ours, peer], versus(ours, peer))


def scaling(programs: Programs, scale: float) -> Outcome:
    small, large = (programs.ours("features", times * round(ROWS * scale)) for times in (1, 10))
    finding = f"10x the rows take {large.seconds / small.seconds:.1f}x as long, in the same 2g heap"
    return Outcome([small, large], finding)


def gemm(programs: Programs, scale: float) -> Outcome:
    ours = programs.ours("features", round(ROWS * scale))
    if ours.flops is None:
        raise FailedError("the fit's JSON has no flops")
    rate, peak = ours.flops / ours.seconds / 1e9, programs.peak_gflops()
    return Outcome(
        [],
        f"The random-feature fit of {ours.rows:,} rows averages {rate:.0f} GFLOP/s, "
        f"{rate / peak:.0%} of the {peak:.0f} that sgemm reaches on all cores",
    )


CASES: dict[str, Callable[[Programs, float], Outcome]] = {
    "features": features,
    "nystrom": nystrom,
    "mllib": against_mllib,
    "scaling": scaling,
    "gemm": gemm,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="src/bench/run", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"{', '.join(CASES)}; default all")
    parser.add_argument("--repeats", type=int, default=1, help="report the median of this many")
    parser.add_argument(
        "--scale", type=float, default=1, help="multiply rows by this, and features by its root"
    )
    given = parser.parse_args()
    if unknown := set(given.cases) - set(CASES):
        parser.error(f"there is no case {', '.join(sorted(unknown))}")
    if given.repeats < 1 or not 0.01 <= given.scale <= 1:
        parser.error("--repeats must be at least 1, and --scale from 0.01 to 1")

    size = round(SIZE * given.scale**0.5)
    outcomes: dict[str, Outcome] = {}
    failed = False
    with tempfile.TemporaryDirectory(prefix="representer-bench-") as scratch:
        programs = Programs(Path(scratch), size, round(TEST_ROWS * given.scale), given.repeats)
        for case in given.cases or CASES:
            try:
                outcomes[case] = CASES[case](programs, given.scale)
            except FailedError as failure:
                print(failure, file=sys.stderr)
                outcomes[case] = Outcome([], "Failed")
                failed = True
    print(markdown(outcomes, size, given.repeats))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
