"""Clusters as a quality function sees them: numbers, and nothing of what the nodes are called."""

import math
from collections.abc import Hashable
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from ..graphs.clustering import Clustering
from ..graphs.graph import Graph
from ..graphs.numbers import Exact, common_scale, integer_array
from ..graphs.pieces import induced
from .weight import Weight

#: What a score can depend on.
Fact: TypeAlias = Literal[
    "size",
    "edges",
    "volume",
    "cut",
    "connected",
    "degrees",
    "diameter",
    "total_edges",
    "total_nodes",
]
#: The facts that differ from cluster to cluster, in the order by which clusters are sorted.
COLUMNS: dict[Fact, int] = {fact: column for column, fact in enumerate(get_args(Fact)[:-2])}
#: Those that the sums of weights do not settle.
SHAPE: frozenset[Fact] = frozenset({"connected", "degrees", "diameter"})
#: One cluster's facts in the first few columns.
Row: TypeAlias = tuple[Any, ...]

_fraction = lru_cache(maxsize=4096)(Weight)


@lru_cache(maxsize=4096)
def sums_row(size: int, edges: Exact, volume: Exact, unit: int = 1) -> Row:
    """The columns up to `cut`, from sums of weights that are counted in steps of 1/`unit`."""
    return size, *(_fraction(total, unit) for total in (edges, volume, volume - 2 * edges))


class Cluster:
    """One cluster, as it is given to a function under `objective`.

    Weights are exact, and are 1 where the graph has none. Nothing here depends on what the nodes
    are called, or on their order.

    Attributes
    ----------
    size, total_nodes : int
        The number of its nodes, and of the graph's.
    edges, total_edges : Fraction
        The weight of the edges inside it, and of all the graph's. A self-loop counts once.
    volume : Fraction
        The sum of its nodes' weighted degrees. A self-loop counts twice.
    cut : Fraction
        The weight of the edges that leave it.
    connected : bool
        Whether its own edges of positive weight connect it.
    degrees : list of Fraction
        Its nodes' weighted degrees inside it, in rising order.
    diameter : Fraction or float
        The longest distance inside it, an edge's length being 1/weight. It is `math.inf` if the
        cluster is not connected.
    nodes : frozenset
        Its nodes. Only a function that also takes the graph can read this.

    Examples
    --------
    >>> import networkx as nx
    >>> from graphaxioms.methods import objective
    >>> @objective
    ... def tight(cluster):
    ...     return cluster.edges if cluster.diameter <= 1 else -1
    >>> tight.clusterings(nx.barbell_graph(3, 0))
    [[{0, 1, 2}, {3, 4, 5}]]
    """

    def __init__(self, table: "ClusterTable", row: int) -> None:
        self._table, self._row = table, row

    @property
    def size(self) -> int:
        return self._table.fact(self._row, "size")  # type: ignore[no-any-return]

    @property
    def edges(self) -> Fraction:
        return self._table.fact(self._row, "edges")  # type: ignore[no-any-return]

    @property
    def volume(self) -> Fraction:
        return self._table.fact(self._row, "volume")  # type: ignore[no-any-return]

    @property
    def cut(self) -> Fraction:
        return self._table.fact(self._row, "cut")  # type: ignore[no-any-return]

    @property
    def total_edges(self) -> Fraction:
        self._table.read.add("total_edges")
        return _fraction(self._table.graph.total_weight)

    @property
    def total_nodes(self) -> int:
        self._table.read.add("total_nodes")
        return self._table.graph.n

    @property
    def connected(self) -> bool:
        return bool(self._table.fact(self._row, "connected"))

    @property
    def degrees(self) -> list[Fraction]:
        return list(map(_fraction, self._table.fact(self._row, "degrees")))

    @property
    def diameter(self) -> Fraction | float:
        return self._table.fact(self._row, "diameter")  # type: ignore[no-any-return]


class NamedCluster(Cluster):
    """What a function gets that also takes the graph: a cluster that knows its nodes."""

    @property
    def nodes(self) -> frozenset[Hashable]:
        names = self._table.graph.names
        return frozenset(names[node] for node in self._table.members[self._row])


class ClusterTable:
    """What a `Cluster` shows, in a row for each cluster of a clustering or for one alone.

    Unless the clusters are `named`, rows are in falling order of size, then edges, volume,
    connectedness, degrees and diameter, so that their order tells nothing of node numbers. A
    column is filled in when it, or a later one, is first read. Sorting on a further column
    only swaps rows that agree on all before it, so nothing that was read ever changes.

    Each fact that is read is added to `read`, so that clusters which agree on those facts can
    share one score. A caller that knows the first columns gives them as `rows`, already in order.
    """

    def __init__(
        self,
        graph: Graph,
        members: Clustering,
        read: set[Fact],
        named: bool,
        rows: list[Row] | None = None,
    ) -> None:
        self.graph, self.members, self.read, self._named = graph, members, read, named
        #: The columns that are filled in so far, in the order of `members`.
        self._measured = rows or [(len(nodes),) for nodes in members]
        self.rows = rows or self._ordered(self._measured)

    def clusters(self) -> list[Cluster]:
        kind = NamedCluster if self._named else Cluster
        return [kind(self, row) for row in range(len(self.rows))]

    def fact(self, row: int, fact: Fact) -> Any:
        self.read.add(fact)
        try:
            return self.rows[row][COLUMNS[fact]]
        except IndexError:
            return self.filled_to(fact)[row][COLUMNS[fact]]

    def filled_to(self, fact: Fact) -> list[Row]:
        """The rows, with this column and all before it."""
        while self.rows and (filled := len(self._measured[0])) <= COLUMNS[fact]:
            if filled <= COLUMNS["cut"]:
                self._measured = self._sums()
            else:
                measures = self._connected, self._degrees, self._diameter
                measure = measures[filled - COLUMNS["connected"]]
                self._measured = [(*known, measure(i)) for i, known in enumerate(self._measured)]
        self.rows = self._ordered(self._measured)
        return self.rows

    def _sums(self) -> list[Row]:
        graph, members = self.graph, self.members
        home = {node: index for index, nodes in enumerate(members) for node in nodes}
        inside: list[Exact] = [0] * len(members)
        for (u, v), weight in zip(graph.edges, graph.weights or repeat(1), strict=False):
            if u in home and home[u] == home.get(v):
                inside[home[u]] += weight
        volumes = [sum(map(graph.strengths.__getitem__, nodes)) for nodes in members]
        return list(map(sums_row, map(len, members), inside, volumes))

    def _connected(self, index: int) -> bool:
        return len(self.graph.components(self.members[index])) == 1

    def _degrees(self, index: int) -> tuple[Exact, ...]:
        return tuple(sorted(self._subgraphs[index].strengths))

    def _diameter(self, index: int) -> Fraction | float:
        connected = self._measured[index][COLUMNS["connected"]]
        return diameter(self._subgraphs[index]) if connected else math.inf

    @cached_property
    def _subgraphs(self) -> list[Graph]:
        first, *others = self.members
        return induced(self.graph, self.members) if others else [self.graph.subgraph(first)]

    def _ordered(self, rows: list[Row]) -> list[Row]:
        return rows if self._named else sorted(rows, reverse=True)

    def __getstate__(self) -> dict[str, Any]:
        """What is read of a copy, as in a process pool, cannot be seen from here."""
        self.read.update(get_args(Fact))
        return vars(self)


def diameter(graph: Graph) -> Fraction:
    """The longest distance in a connected graph, where an edge's length is 1/weight."""
    if graph.weights is None:
        reach, hops = [1 << node for node in range(graph.n)], 0
        while min(reach) < (1 << graph.n) - 1:
            before, hops = reach.copy(), hops + 1
            for u, v in graph.edges:
                reach[u] |= before[v]
                reach[v] |= before[u]
        return Fraction(hops)
    links = [(u, v, 1 / Fraction(w)) for u, v, w in graph.weighted_edges if w and u != v]
    lengths, unit = common_scale([length for _, _, length in links])
    distance = np.tile(integer_array([sum(lengths)], 2), (graph.n, graph.n))
    np.fill_diagonal(distance, 0)
    for (u, v, _), length in zip(links, lengths, strict=True):
        distance[u, v] = distance[v, u] = length
    for via in range(graph.n):
        distance = np.minimum(distance, distance[via] + distance[:, via, None])
    return Fraction(int(distance.max()), unit)
