"""Plane geometry for drawings. Points are complex numbers, and arrays of them broadcast."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Places: TypeAlias = NDArray[np.complex128]


def nearest_share(point: Places, a: Places, b: Places) -> NDArray[np.float64]:
    """How far along the segment ab its nearest point is, from 0 to 1."""
    along = ((point - a) * np.conj(b - a)).real / (abs(b - a) ** 2 + 1e-12)
    return np.asarray(along.clip(0, 1))


def distance_to_segment(point: Places, a: Places, b: Places) -> NDArray[np.float64]:
    return np.asarray(abs(a + nearest_share(point, a, b) * (b - a) - point))


def crosses(a: Places, b: Places, c: Places, d: Places) -> NDArray[np.bool_]:
    """Whether the segments ab and cd cross, other than at an end."""

    def straddles(a: Places, b: Places, c: Places, d: Places) -> NDArray[np.bool_]:
        across = np.conj(b - a)
        return np.asarray(((c - a) * across).imag * ((d - a) * across).imag < -1e-9)

    return straddles(a, b, c, d) & straddles(c, d, a, b)


def hull(points: Iterable[complex]) -> tuple[complex, ...]:
    """The corners of the convex hull in order, by Andrew's monotone chain."""
    ordered = sorted(set(points), key=lambda point: (point.real, point.imag))

    def half(run: list[complex]) -> list[complex]:
        chain: list[complex] = []
        for p in run:
            while chain[1:] and ((p - chain[-2]) * (chain[-1] - chain[-2]).conjugate()).imag <= 0:
                chain.pop()
            chain.append(p)
        return chain[:-1]

    return tuple(half(ordered) + half(ordered[::-1]) or ordered)


def apart(one: tuple[complex, ...], other: tuple[complex, ...], distance: float) -> bool:
    """Whether two hulls are further than this from each other."""
    reach = sum(max(abs(point - corners[0]) for point in corners) for corners in (one, other))
    if abs(one[0] - other[0]) - reach > distance:
        return True
    a, c = np.array(one)[:, None], np.array(other)[None]
    b, d = np.roll(a, -1), np.roll(c, -1)
    holds = (len(one) > 2 and (((c - a) * np.conj(b - a)).imag > 0).all(0).any()) or (
        len(other) > 2 and (((a - c) * np.conj(d - c)).imag > 0).all(1).any()
    )
    if holds or crosses(a, b, c, d).any():
        return False
    gap = min(distance_to_segment(c, a, b).min(), distance_to_segment(a, c, d).min())
    return bool(gap > distance)
