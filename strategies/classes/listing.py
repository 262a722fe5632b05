"""Listing a class, with one member of each isomorphism class, in shards.

Up to the catalogue's size, members are picked out of it. Beyond that networkx makes the trees, and
nauty the rest. Each listing ends at the last size that a walk can finish in about an hour.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import chain, combinations
from typing import NamedTuple, TypeAlias

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from ...methods.graphs import codes
from ...methods.graphs.graph import Graph
from ...methods.graphs.numbers import Integers
from .. import catalogue
from ..catalogue import nauty

#: Pair codes up to `codes.MAX_NODES` nodes and graphs beyond, in order of their number of edges.
Members: TypeAlias = Integers | list[Graph]
#: A shard's `fewest_edges` and `graphs`.
_Share: TypeAlias = tuple[int, Callable[[], Members]]
#: Sets of nodes as bit masks. The last axis has an entry for each graph of the catalogue.
_NodeSets: TypeAlias = NDArray[np.uint16]

#: What one run of geng gives on average. Codes are judged in batches, and so far more quickly.
_CODES_IN_A_RUN, _GRAPHS_IN_A_RUN = 50_000, 10_000


class Shard(NamedTuple):
    """A share of a class's members on n nodes. It is small, and any process can make its graphs."""

    n: int
    position: int
    #: No graph of this shard or a later one has fewer. It is 0 where that is not known.
    fewest_edges: int
    graphs: Callable[[], Members]


@dataclass(frozen=True)
class Listing:
    """A class that geng can make."""

    #: The number of members on 0, 1, 2, ... nodes, as far as they are listed.
    counts: tuple[int, ...]
    #: The members on n nodes, up to the catalogue's size.
    small: Callable[[int], Integers]
    #: The options of geng, and a program of nauty that its graphs must then pass.
    options: tuple[str, ...] = ()
    sieve: str | None = None

    @property
    def most_nodes(self) -> int:
        return len(self.counts) - 1

    @property
    def programs(self) -> list[str]:
        """Those of nauty that it needs beyond the catalogue."""
        return ["geng", self.sieve] if self.sieve else ["geng"]

    def shards(self, n: int, step: int) -> list[Shard]:
        shares = self._large(n, step) if n > catalogue.MAX_NODES else self._small(n, step)
        return [Shard(n, position, *share) for position, share in enumerate(shares)]

    def _small(self, n: int, step: int) -> Iterator[_Share]:
        members = self.small(n)
        for start in range(0, len(members), step):
            yield int(members[start]).bit_count(), partial(_sliced, self.small, n, start, step)

    def _large(self, n: int, step: int) -> Iterator[_Share]:
        return ((0, run) for run in self._runs(n, *self.options))

    def _runs(self, n: int, *options: str) -> list[Callable[[], Members]]:
        parts = -(-self.counts[n] // (_GRAPHS_IN_A_RUN if n > codes.MAX_NODES else _CODES_IN_A_RUN))
        return [partial(self._run, n, options, f"{part}/{parts}") for part in range(parts)]

    def _run(self, n: int, options: tuple[str, ...], share: str) -> Members:
        lines = nauty.run("geng", *options, str(n), share)
        if self.sieve:
            lines = nauty.run(self.sieve, lines=lines)
        return nauty.as_graphs(n, lines) if n > codes.MAX_NODES else nauty.as_codes(n, lines)


class _ByDegree(Listing):
    """The regular graphs, which geng makes for one degree at a time."""

    def _large(self, n: int, step: int) -> Iterator[_Share]:
        for degree in range(0, n, 1 + n % 2):  # the degrees add up to an even number
            for run in self._runs(n, f"-d{degree}", f"-D{degree}"):
                yield n * degree // 2, run


class _Trees(Listing):
    @property
    def programs(self) -> list[str]:
        return []

    def _large(self, n: int, step: int) -> Iterator[_Share]:
        return ((n - 1, partial(_trees, n, k, step)) for k in range(0, self.counts[n], step))


def _sliced(members: Callable[[int], Integers], n: int, start: int, step: int) -> Integers:
    return members(n)[start:][:step]


def _trees(n: int, start: int, step: int) -> Members:
    trees = [Graph.of(n, edges) for edges in _edges_of_trees(n)[start:][:step].tolist()]
    return trees if n > codes.MAX_NODES else np.array([codes.encode(t.edges) for t in trees])


@lru_cache(maxsize=1)
def _edges_of_trees(n: int) -> NDArray[np.uint8]:
    """networkx can only start from the first tree, so a process makes them all, once."""
    edges = chain.from_iterable(tree.edges for tree in nx.nonisomorphic_trees(n))
    return np.fromiter(chain.from_iterable(edges), np.uint8).reshape(-1, n - 1, 2)


@cache
def _small_connected(n: int) -> Integers:
    neighbours = _neighbours(n)
    reached = neighbours[0] | 1
    for _ in range(n):
        reached |= _one_step_from(reached, neighbours)
    return catalogue.all_graphs(n)[np.flatnonzero(np.bitwise_count(reached) == n)]


@cache
def _small_trees(n: int) -> Integers:
    connected = _small_connected(n)
    return connected[np.flatnonzero(np.bitwise_count(connected) == n - 1)]


@cache
def _small_bipartite(n: int) -> Integers:
    """Going to and fro makes any odd cycle a closed walk of the longest odd length."""
    return _without_closed_walk(n, length=n | 1)


@cache
def _small_triangle_free(n: int) -> Integers:
    return _without_closed_walk(n, length=3)


@cache
def _small_regular(n: int) -> Integers:
    degrees = np.bitwise_count(_neighbours(n))
    return catalogue.all_graphs(n)[np.flatnonzero((degrees == degrees[0]).all(axis=0))]


def _without_closed_walk(n: int, length: int) -> Integers:
    ends = neighbours = _neighbours(n)  # where the walks from each node can end
    for _ in range(length - 1):
        ends = _one_step_from(ends, neighbours)
    closed = np.any([ends[v] >> v & 1 for v in range(n)], axis=0)
    return catalogue.all_graphs(n)[np.flatnonzero(~closed)]


def _neighbours(n: int) -> _NodeSets:
    """Those of each node, in each of the catalogue's graphs on n nodes."""
    graphs = catalogue.all_graphs(n)
    neighbours = np.zeros((n, len(graphs)), np.uint16)
    for u, v in combinations(range(n), 2):
        joined = (graphs & codes.encode([(u, v)]) != 0).astype(np.uint16)
        neighbours[u] |= joined << v
        neighbours[v] |= joined << u
    return neighbours


def _one_step_from(nodes: _NodeSets, neighbours: _NodeSets) -> _NodeSets:
    reached = np.zeros_like(nodes)
    for v, around in enumerate(neighbours):
        reached |= around * (nodes >> v & 1)
    return reached


# fmt: off
ALL = Listing(catalogue.COUNTS, catalogue.all_graphs)
CONNECTED = Listing(  # OEIS A001349
    (1, 1, 1, 2, 6, 21, 112, 853, 11_117, 261_080, 11_716_571),
    _small_connected, ("-c",),
)
TREES = _Trees(  # A000055
    (1, 1, 1, 1, 2, 3, 6, 11, 23, 47, 106, 235, 551, 1_301, 3_159, 7_741, 19_320, 48_629, 123_867,
     317_955, 823_065),
    _small_trees,
)
BIPARTITE = Listing(  # A033995
    (1, 1, 2, 3, 7, 13, 35, 88, 303, 1_119, 5_479, 32_303, 251_135, 2_527_712),
    _small_bipartite, ("-b",),
)
REGULAR = _ByDegree(  # A005176
    (1, 1, 2, 2, 4, 3, 8, 6, 22, 26, 176, 546, 19_002, 389_454),
    _small_regular,
)
PLANAR = Listing(  # A005470
    (1, 1, 2, 4, 11, 33, 142, 822, 6_966, 79_853, 1_140_916),
    catalogue.planar_graphs, sieve="planarg",
)
TRIANGLE_FREE = Listing(  # A006785
    (1, 1, 2, 3, 7, 14, 38, 107, 410, 1_897, 12_172, 105_071, 1_262_180),
    _small_triangle_free, ("-t",),
)
# fmt: on
