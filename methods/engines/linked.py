"""Partitioning by pair weights as a 0/1 program: x(u,v) says that u and v share a part.

Its cuts are stars (Grötschel and Wakabayashi, 1990): for a centre a and a set T of other nodes,
Σ x(a,t) − Σ x(t,u) ≤ 1. With two nodes in T that is transitivity.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..clustering import Clustering, from_membership
from ..jit import kernel
from ..numbers import Integers
from . import guided, moves
from .optima import Bits, Floats, Optima, Progress
from .program import Program, Rows

TIPS = (2, 6)
USES = 5
LEAST = 0.3
FEW = 1
_KICKS = 1


def search(weights: Integers, deadline: float) -> Iterator[Progress | Optima]:
    """Ever better results, until the proof or the deadline."""
    n = len(weights)
    upper = np.triu_indices(n, 1)
    variable = np.zeros((n, n), np.int64)
    variable[upper] = range(len(upper[0]))
    variable += variable.T
    rough = moves.roughly(weights)
    seeds = iter(range(1, 2**31))

    def square(point: Floats | Bits) -> Floats:
        matrix: Floats = point[variable].astype(float)
        np.fill_diagonal(matrix, 1)
        return matrix

    def least_mates(point: Floats | Bits) -> Integers:
        return (square(point) > 0.5).argmax(axis=1)

    def cuts(point: Floats) -> Rows:
        for tips in TIPS:
            starts, columns, signs = _broken_stars(square(point), variable, tips, USES, LEAST)
            if len(starts) > 1 + FEW * n:
                break
        matrix = sparse.csr_array((signs, columns, starts), (len(starts) - 1, len(point)))
        return Rows(matrix, np.ones(len(starts) - 1, np.int64))

    def rounded(point: Floats) -> Bits:
        part = least_mates(point)
        moves.improve(rough, part, _KICKS * n, next(seeds))
        together: Bits = part[upper[0]] == part[upper[1]]
        return together

    def clustering(solution: Bits) -> Clustering:
        return from_membership(least_mates(solution).tolist())

    program = Program(weights[upper], Rows.none(len(upper[0])), cuts, rounded)
    for best in guided.search(program, deadline):
        if best.value == best.bound:
            yield Optima(best.value, best.bound, map(clustering, best.solutions))
        else:
            yield Progress(best.value, best.bound, clustering(next(best.solutions)))


@kernel
def _broken_stars(
    x: Floats, variable: Integers, most_tips: int, most_uses: int, least: float
) -> tuple[Integers, Integers, Integers]:
    """Stars that x breaks, as the arrays of a sparse matrix: the worst, with little overlap."""
    n = len(x)
    centres, firsts = np.nonzero(x > 1e-6)
    tips, margin = np.empty(most_tips, np.int64), np.empty(n)
    uses, worst = np.zeros(n * n, np.int64), np.empty(len(centres))
    for i in range(len(centres)):
        worst[i] = -_grow_star(x, variable, uses, most_uses, centres[i], firsts[i], tips, margin)[0]
        worst[i] += (i * 0.6180339887 % 1) * 1e-4
    room = most_uses * n * n
    starts, columns = np.zeros(len(centres) + 1, np.int64), np.empty(room, np.int64)
    signs, rows, entries = np.empty(room, np.int64), 0, 0
    for i in np.argsort(worst):
        if worst[i] > -1e-3:
            break
        excess, size = _grow_star(x, variable, uses, most_uses, centres[i], firsts[i], tips, margin)
        if excess < max(-worst.min() * least, 1e-3):
            continue
        for t in range(size):
            for u in range(t + 1):
                columns[entries] = variable[tips[t], centres[i] if u == t else tips[u]]
                signs[entries] = 1 if u == t else -1
                uses[columns[entries]] += 1 if u == t else most_uses
                entries += 1
        rows += 1
        starts[rows] = entries
    return starts[: rows + 1], columns[:entries], signs[:entries]


@kernel
def _grow_star(
    x: Floats,
    variable: Integers,
    uses: Integers,
    most_uses: int,
    centre: int,
    tip: int,
    tips: Integers,
    margin: Floats,
) -> tuple[float, int]:
    """Add greedily to a star's first tip. Returns by how much x breaks it, and its size."""
    n, size, excess = len(x), 0, -1.0
    for v in range(n):
        margin[v] = x[centre, v] if v != centre and uses[variable[centre, v]] < most_uses else 0
    while size < len(tips) and margin[tip] > 1e-6:
        tips[size] = last = tip
        size += 1
        excess += margin[last]
        for v in range(n):
            if margin[v] > 0:
                margin[v] -= x[last, v] if uses[variable[last, v]] < most_uses else 1
        for step in range(n):
            v = last + step if last + step < n else last + step - n
            if margin[v] > margin[tip]:
                tip = v
    return excess, size
