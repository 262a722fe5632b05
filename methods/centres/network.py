"""A graph as a metric space, whose points are its vertices and the points inside its edges.

Bottleneck points (section 3 of the paper) are those of an edge at which a moving centre's cost
changes form. Each is given exactly, as a distance from the edge's first end, by node.
"""

import heapq
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import scipy  # which loads its parts on first use, so that every check need not wait for them

from ..answers import UNLIMITED, Clock, Point
from ..graphs.graph import Edge, Graph
from ..graphs.numbers import Exact, Floats, common_scale

#: The distances between all vertices take 8 n² bytes.
MAX_NODES = 10_000
#: Lengths and node weights lie between 10 to the minus and the plus of this, so that no float
#: overflows, and what underflows is far below any cost.
MAX_EXPONENT = 30
#: A float distance or cost is within this share of the true one. A bound takes under 7 n + 8 p m
#: roundings of 2⁻⁵³ each, and as nothing is subtracted, no error is magnified.
ROUNDING = 1e-11
#: SciPy's Dijkstra repays its set-up from this many nodes for all sources, and for one source.
_SCIPY_FOR_ALL, _SCIPY_FOR_ONE = 16, 300
#: It comes back to Python after visiting about this many edges.
_WORK = 10**6


def vertex(node: int) -> Point:
    return Point(node, node, 0)


class Network:
    """A connected graph with positive lengths and node weights.

    Self-loops are left out: their own vertex is nearer to every node than any point on them.
    """

    def __init__(self, graph: Graph, clock: Clock = UNLIMITED) -> None:
        self.n, self.clock = graph.n, clock
        self.weights = graph.node_weights or (1,) * graph.n
        self.lengths = {(u, v): length for u, v, length in graph.weighted_edges if u != v}
        #: Lengths are whole numbers of `step`, and node weights of `grain`.
        steps, self.step = _in_units(list(self.lengths.values()))
        self.grains, self.grain = _in_units(self.weights)
        self.edge_steps = dict(zip(self.lengths, steps, strict=True))
        #: Whether every distance, in steps, is a whole number that a float holds exactly.
        self._fits_floats = sum(steps) < 2**53
        self._rows: dict[int, list[int]] = {}

    def point(self, edge: Edge, offset: Exact) -> Point:
        """The point at this distance from the edge's first end, in its one canonical form."""
        u, v = sorted(edge)
        length = self.lengths[u, v]
        offset = offset if u == edge[0] else length - offset
        if offset in (0, length):
            return vertex(v if offset else u)
        return Point(u, v, offset)

    def steps(self, source: int) -> list[int]:
        """The distance from a vertex to each node in units of `step`, by Dijkstra's algorithm."""
        if source in self._rows:
            return self._rows[source]
        if self._fits_floats and self.n >= _SCIPY_FOR_ONE:
            found = scipy.sparse.csgraph.dijkstra(self._step_matrix, directed=False, indices=source)
            row: list[int] = found.astype(int).tolist()
        else:
            row, queue = [-1] * self.n, [(0, source)]
            while queue:
                distance, node = heapq.heappop(queue)
                if row[node] < 0:
                    row[node] = distance
                    for other, length in self._around[node]:
                        if row[other] < 0:
                            heapq.heappush(queue, (distance + length, other))
        return self._rows.setdefault(source, row)

    @cached_property
    def _around(self) -> list[list[tuple[int, int]]]:
        around: list[list[tuple[int, int]]] = [[] for _ in range(self.n)]
        for (u, v), length in self.edge_steps.items():
            around[u].append((v, length))
            around[v].append((u, length))
        return around

    @cached_property
    def _step_matrix(self) -> Any:
        return _matrix(self.n, self.edge_steps)

    def distances(self, point: Point) -> Sequence[Exact]:
        """The exact distance from a point to each node: equation (1) of the paper."""
        u, v, offset = point
        if u == v:
            return self.steps(u) if self.step == 1 else [d * self.step for d in self.steps(u)]
        behind, parts = (Fraction(offset) / self.step).as_integer_ratio()
        ahead = self.edge_steps[u, v] * parts - behind
        above, below = self.step.numerator, self.step.denominator * parts
        return [
            Fraction(min(from_u * parts + behind, from_v * parts + ahead) * above, below)
            for from_u, from_v in zip(self.steps(u), self.steps(v), strict=True)
        ]

    @cached_property
    def floats(self) -> Floats:
        """The distances between all vertices, rounded."""
        if self.n < _SCIPY_FOR_ALL:
            above, below = self.step.as_integer_ratio()
            return np.array([[d * above / below for d in self.steps(v)] for v in range(self.n)])
        matrix, distances = _matrix(self.n, self.lengths), np.empty((self.n, self.n))
        size = 1 + _WORK // len(self.lengths)
        for start in range(0, self.n, size):
            if start:
                self.clock.check()
            sources = range(start, min(start + size, self.n))
            distances[sources] = scipy.sparse.csgraph.dijkstra(
                matrix, directed=False, indices=sources
            )
        return distances

    @cached_property
    def float_weights(self) -> Floats:
        return np.array(self.weights, float)

    @cached_property
    def direct_edges(self) -> list[Edge]:
        """The edges that may be shortest paths. Each point of another is beaten by one on these."""
        return [
            edge
            for edge, length in self.lengths.items()
            if float(length) <= self.floats[edge] * (1 + ROUNDING)
        ]


def _matrix(n: int, lengths: Mapping[Edge, Exact]) -> Any:
    ends = tuple(np.array(list(lengths), np.int32).T)
    return scipy.sparse.csr_array((np.array(list(lengths.values()), float), ends), (n, n))


def _in_units(values: Sequence[Exact]) -> tuple[list[int], Exact]:
    """The values as whole numbers of the largest unit that measures them all, and that unit."""
    whole, scale = common_scale(values)
    factor = math.gcd(*whole) or 1
    return [w // factor for w in whole], factor if scale == 1 else Fraction(factor, scale)


def arc_bottlenecks(network: Network, edge: Edge) -> dict[int, Fraction]:
    """Where inside the edge uv a node is as far through u as through v: (d(v) + l − d(u)) / 2."""
    length = network.edge_steps[edge]
    ends = zip(network.steps(edge[0]), network.steps(edge[1]), strict=True)
    return {
        node: Fraction(from_v + length - from_u, 2) * network.step
        for node, (from_u, from_v) in enumerate(ends)
        if abs(from_v - from_u) < length
    }


def assignment_bottlenecks(
    network: Network, edge: Edge, others: Sequence[Point]
) -> dict[int, list[Fraction]]:
    """Where inside the edge a centre is as far from a node as the nearest of the `others`."""
    if not others:
        return {}
    length, found = network.lengths[edge], {}
    ends = (network.distances(vertex(end)) for end in edge)
    rows = zip(*ends, *map(network.distances, others), strict=True)
    for node, (from_u, from_v, *rivals) in enumerate(rows):
        leaves, returns = min(rivals) - from_u, length - (min(rivals) - from_v)
        inside = sorted({Fraction(t) for t in (leaves, returns) if 0 < t < length})
        if inside and leaves <= returns:
            found[node] = inside
    return found
