"""Both splines on the Doppler signal, as the rows grow."""

from measure import Fit
from programs import Programs
from report import Outcome

ROWS = 1_000_000


def splines(programs: Programs, scale: float) -> Outcome:
    few = round(ROWS * scale)

    def fit(name: str, rows: int, *flags: str) -> Fit:
        test = programs.table(("doppler",), programs.test_rows, 2)
        tables = programs.table(("doppler",), rows, 1), test
        return programs.fit(name, "spline", rows, tables, flags, heap="4g")

    fits: list[Fit] = []
    findings = []
    for penalty in ("l2", "tv"):
        flags = ("--penalty", penalty)
        small, large = (fit(penalty, rows, *flags) for rows in (few, 10 * few))
        same = ("--lambda", str(small.printed["lambda"]), "--bins", str(few * 11 // 10))
        unbinned = fit(f"{penalty}, unbinned, at the same lambda", few, *flags, *same)
        excess = small.printed["objective"] / unbinned.printed["objective"] - 1
        fits += [small, large, unbinned]
        findings.append(
            f"{penalty}: 10x the rows take {large.seconds / small.seconds:.1f}x as long, "
            f"and binning raises the objective by {excess:.1e} of itself"
        )
    return Outcome(fits, "; ".join(findings))
