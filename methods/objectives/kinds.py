"""The facts of all subsets of a graph's nodes at once, and which subsets a score cannot tell apart.

Subsets go by their bit masks. Those that agree on every fact that a score reads are of one *kind*.
"""

from collections.abc import Hashable, Iterable, Sequence, Set
from functools import cached_property
from itertools import repeat
from typing import cast

import numpy as np

from ..graphs import codes
from ..graphs.graph import Graph
from ..graphs.numbers import INT64_ROOM, Bits, Integers, common_scale
from ..jit import kernel
from .cluster import Fact, Row, sums_row

#: The bits for a sum of weights, unless it needs more. Two such and a size fit in an int64.
_USUAL_WIDTH = 28


class Subsets:
    """Each subset's size, edges and volume, packed in that order into one number that sorts alike.

    Weights are counted in whole units, and each of the last two fields has `_width` bits.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._weights, self._unit = (
            common_scale(graph.weights) if graph.weights else ([1] * len(graph.edges), 1)
        )
        self._width = width = max(_USUAL_WIDTH, (2 * sum(self._weights)).bit_length())
        terms = [(1 << node, 1 << 2 * width) for node in range(graph.n)]
        for (u, v), weight in zip(graph.edges, self._weights, strict=True):
            terms += (1 << u, weight), (1 << v, weight), (1 << u | 1 << v, weight << width)
        self.packed = _sums_within(graph.n, terms)

    def row(self, packed: int) -> Row:
        """The first columns of a `ClusterTable`, from an entry of `packed`."""
        rest, volume = divmod(packed, 1 << self._width)
        return sums_row(*divmod(rest, 1 << self._width), volume, self._unit)

    @cached_property
    def connected(self) -> Bits:
        around = [sum(1 << other for other in others) for others in self.graph.neighbours]
        return _connected(np.array(around, np.int64))

    @cached_property
    def shapes(self) -> list[Hashable]:
        """Settles each subset's subgraph in any graph: its nodes, and a field for each pair."""
        width = max(self._weights, default=0).bit_length()
        terms = [
            (1 << u | 1 << v, weight << width * (codes.pair_count(v + 1) + u))
            for (u, v), weight in zip(self.graph.edges, self._weights, strict=True)
        ]
        inside = _sums_within(self.graph.n, terms)
        return list(zip(range(len(inside)), inside, repeat(width), repeat(self._unit)))

    def seen_sums(self, facts: Set[Fact]) -> list[int]:
        """`packed` without the fields that these facts do not depend on."""
        field = (1 << self._width) - 1
        size = 31 << 2 * self._width if "size" in facts else 0
        edges = field << self._width if facts & {"edges", "cut"} else 0
        volume = field if facts & {"volume", "cut"} else 0
        kept = size | edges | volume
        return [packed & kept for packed in self.packed]

    def kinds(self, facts: Set[Fact]) -> Sequence[Hashable]:
        """A key for each subset, which settles these facts in any graph of the same `context`."""
        sums = self.seen_sums(facts)
        if facts & {"degrees", "diameter"}:
            return list(zip(sums, self.shapes, strict=True))
        if "connected" in facts:
            return list(zip(sums, self.connected.tolist(), strict=True))
        return sums

    def context(self, facts: frozenset[Fact]) -> Hashable:
        total_edges = sum(self._weights) if "total_edges" in facts else None
        total_nodes = self.graph.n if "total_nodes" in facts else None
        return facts, self._unit, self._width, total_edges, total_nodes


def _sums_within(n: int, terms: Iterable[tuple[int, int]]) -> list[int]:
    """For each subset, the sum of the values whose own subsets lie within it. None is negative."""
    own: dict[int, int] = {}
    for subset, value in terms:
        own[subset] = own.get(subset, 0) + value
    sums = np.zeros(1 << n, np.int64 if sum(own.values()) < INT64_ROOM else object)
    for subset, value in own.items():
        sums[subset] = value
    for node in range(n):
        halves = sums.reshape(-1, 2, 1 << node)  # without the node, and with it
        halves[:, 1] += halves[:, 0]
    return cast(list[int], sums.tolist())


@kernel
def _connected(neighbours: Integers) -> Bits:
    """Whether each subset is connected, given each node's neighbours as a bit mask."""
    around = np.zeros(1 << len(neighbours), np.int64)
    for node in range(len(neighbours)):
        for rest in range(1 << node):
            around[1 << node | rest] = around[rest] | neighbours[node]
    connected = np.zeros(len(around), np.bool_)
    for subset in range(len(around)):
        reached, before = subset & -subset, 0
        while reached != before:
            reached, before = reached | around[reached] & subset, reached
        connected[subset] = reached == subset
    return connected
