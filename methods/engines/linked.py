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
from .optima import Optima
from .program import Bits, Floats, Program, Rows

_MOST_TIPS = 6
_KICKS = 1


def search(weights: Integers, deadline: float) -> Iterator[Optima]:
    """Ever better results, until the proof or the deadline."""
    n = len(weights)
    upper = np.triu_indices(n, 1)
    variable = np.zeros((n, n), np.int64)
    variable[upper] = range(len(upper[0]))
    variable += variable.T
    rough = (weights // (int(abs(weights).max()) // 2**32 + 1)).astype(np.int64)
    seeds = iter(range(1, 2**31))

    def square(point: Floats | Bits) -> Floats:
        matrix: Floats = point[variable].astype(float)
        np.fill_diagonal(matrix, 1)
        return matrix

    def least_mates(point: Floats | Bits) -> Integers:
        return (square(point) > 0.5).argmax(axis=1)

    def cuts(point: Floats) -> Rows:
        starts, columns, signs = _broken_stars(square(point), variable, rough, _MOST_TIPS)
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
        yield Optima(best.value, best.bound, map(clustering, best.solutions))


@kernel
def _broken_stars(
    x: Floats, variable: Integers, weights: Integers, most_tips: int
) -> tuple[Integers, Integers, Integers]:
    """Stars that x breaks, grown greedily from each pair, as the arrays of a sparse matrix."""
    n = len(x)
    starts, columns, signs = np.zeros(n * n + 1, np.int64), np.empty(40 * n * n, np.int64), np.empty(40 * n * n, np.int64)
    near, tips, margin = np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n)
    uses = np.zeros(n * n, np.int64)
    rows = entries = 0
    for centre in range(n):
        count = 0
        for v in range(n):
            if v != centre and x[centre, v] > 1e-6:
                near[count] = v
                count += 1
        covered = np.zeros(n, np.bool_)
        for first in near[:count]:
            if covered[first]:
                continue
            for v in near[:count]:
                margin[v] = x[centre, v]
            size, excess, tip = 0, -1.0, first
            while tip >= 0 and size < most_tips:
                tips[size], last, tip, best = tip, tip, -1, -1.0
                size += 1
                excess += margin[last]
                for v in near[:count]:
                    margin[v] -= x[last, v]
                    merit = margin[v] + 1e-2 / (1 + uses[variable[centre, v]] + uses[variable[last, v]])
                    if margin[v] > 1e-6 and merit > best:
                        tip, best = v, merit
            if excess > 1e-3 and entries + size * size < len(columns):
                for i in range(size):
                    covered[tips[i]] = True
                    for j in range(i + 1):
                        columns[entries] = variable[tips[i], centre if j == i else tips[j]]
                        signs[entries] = 1 if j == i else -1
                        uses[columns[entries]] += 1
                        entries += 1
                rows += 1
                starts[rows] = entries
    return starts[: rows + 1], columns[:entries], signs[:entries]
