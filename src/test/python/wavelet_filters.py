"""Writes src/main/resources/representer/space/wavelets.csv: the low-pass synthesis filters.

Run it from the project's root. Each filter is a spectral factor of Daubechies' polynomial, found
to 60 digits. A Symmlet takes, of each pair of roots z and 1/z, the one that PyWavelets takes.
"""

from itertools import product
from pathlib import Path

import mpmath as mp
import numpy as np
import pywt

MOST_MOMENTS = 20
mp.mp.dps = 60


def inner_roots(moments: int) -> list[mp.mpc]:
    """Returns the roots in the upper half of the unit disc, apart from those at -1."""
    if moments == 1:
        return []
    # |H|^2 = 2 (1 - y)^N sum_k C(N - 1 + k, k) y^k, with y = (2 - z - 1/z) / 4.
    powers = [mp.binomial(moments - 1 + k, k) for k in reversed(range(moments))]
    ys = mp.polyroots(powers, maxsteps=500, extraprec=200)
    halves = [mp.mpc(1 - 2 * y) for y in ys]
    roots = [min(b + mp.sqrt(b * b - 1), b - mp.sqrt(b * b - 1), key=abs) for b in halves]
    return [z for z in roots if z.imag > -1e-40]


def taps(moments: int, roots: list[mp.mpc]) -> list[float]:
    """Multiplies out the factors, and scales the taps to sum to sqrt 2."""
    conjugates = [mp.conj(z) for z in roots if abs(z.imag) > 1e-40]
    h = [mp.mpc(1)]
    for z in [-1] * moments + roots + conjugates:
        h = [a - z * b for a, b in zip([*h, 0], [0, *h], strict=True)]
    return [float((mp.sqrt(2) * tap / sum(h)).real) for tap in h]


def symmlet_roots(moments: int, roots: list[mp.mpc]) -> list[mp.mpc]:
    """Tries every choice of roots in double precision."""
    theirs = np.array(pywt.Wavelet(f"sym{moments}").rec_lo)

    def distance(choice: tuple[complex, ...]) -> float:
        conjugates = [z.conjugate() for z in choice if abs(z.imag) > 1e-30]
        h = np.poly([-1] * moments + [*choice, *conjugates]).real
        return float(np.abs(h * np.sqrt(2) / h.sum() - theirs).max())

    best = min(product(*[(complex(z), 1 / complex(z)) for z in roots]), key=distance)
    return [z if abs(near) < 1 else 1 / z for z, near in zip(roots, best, strict=True)]


filters = {}
for n in range(1, MOST_MOMENTS + 1):
    inner = inner_roots(n)
    filters[f"db{n}"] = taps(n, inner)
    if n > 1:
        filters[f"sym{n}"] = taps(n, symmlet_roots(n, inner))
for name, values in filters.items():
    assert np.abs(np.array(values) - pywt.Wavelet(name).rec_lo).max() < 1e-10, name
Path("src/main/resources/representer/space/wavelets.csv").write_text(
    "".join(",".join([name, *map(repr, values)]) + "\n" for name, values in filters.items())
)
