"""The graph value that every layer shares."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress
from typing import Any, TypeAlias, TypeVar

import networkx as nx
import numpy as np

from ..errors import InputError
from .clustering import Clustering, from_clusters
from .numbers import Exact, Integers, exact

Edge: TypeAlias = tuple[int, int]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Graph:
    """An undirected graph on the nodes 0 to n − 1.

    Outside code sees the nodes in the order of their numbers, under their labels, and the edges in
    the order given, so a value pins down all that an order-sensitive method can notice.

    Parameters
    ----------
    n : int
        The number of nodes.
    edges : tuple of (int, int)
        Each edge (u, v) has u ≤ v and occurs once. This is not checked: `Graph.of` takes any pairs.
    weights : tuple of int or Fraction, optional
        One for each edge, none negative. By default all are 1.
    labels : tuple, optional
        A name for each node. By default nodes go by their numbers.
    node_weights : tuple of int or Fraction, optional
        One for each node, which the centre models read. By default all are 1.

    Examples
    --------
    >>> graph = Graph.from_networkx(nx.Graph([("a", "b"), ("c", "d", {"weight": 0.1})]))
    >>> graph.edges, graph.weights
    (((0, 1), (2, 3)), (1, Fraction(1, 10)))
    >>> graph.toggled([(2, 1)]).components()
    ((0, 1, 2, 3),)
    """

    n: int
    edges: tuple[Edge, ...] = ()
    weights: tuple[Exact, ...] | None = None
    labels: tuple[Hashable, ...] | None = None
    node_weights: tuple[Exact, ...] | None = None

    def __hash__(self) -> int:
        """Fractions are slow to hash, so only the first two weights take part."""
        return hash((self.n, self.edges, self.labels, self.weights and self.weights[:2]))

    @classmethod
    def of(cls, n: int, edges: Iterable[Edge]) -> "Graph":
        """The unweighted graph with these edges, sorted and without repeats."""
        return cls(n, tuple(sorted({(u, v) if u <= v else (v, u) for u, v in edges})))

    @classmethod
    def from_networkx(cls, graph: Any, weight: str | None = "weight") -> "Graph":
        """A copy of a networkx graph. Nodes become labels, and their attributes are not read."""
        if not isinstance(graph, nx.Graph):
            raise InputError(f"expected a networkx graph, not {type(graph).__name__}")
        if graph.is_directed() or graph.is_multigraph():
            raise InputError(
                f"expected an undirected graph without parallel edges, not a "
                f"{type(graph).__name__}; networkx.Graph(G) converts one"
            )
        index = {label: node for node, label in enumerate(graph)}
        edges: list[Edge] = []
        given = {}
        for label, neighbours in graph.adjacency():
            u = index[label]
            for other, data in neighbours.items():
                if u <= (v := index[other]):
                    if data and weight in data:
                        given[len(edges)] = data[weight]
                    edges.append((u, v))
        labels = tuple(index)
        if not given or list(given.values()).count(1) == len(given):
            return cls(len(labels), tuple(edges), None, labels)
        weights = (given.get(position, 1) for position in range(len(edges)))
        named = ((labels[u], labels[v]) for u, v in edges)
        return cls(len(labels), tuple(edges), tuple(map(_weight, named, weights)), labels)

    def to_networkx(self) -> Any:
        """A networkx copy. Weights of edges and nodes that are not whole become floats."""
        names, graph = tuple(self.names), nx.Graph()
        around: list[dict[Hashable, object]] = [{} for _ in names]
        if self.weights is None:
            for u, v in self.edges:
                around[u][names[v]] = around[v][names[u]] = {}
        else:
            for (u, v), weight in zip(self.edges, self.weights, strict=True):
                number = weight if type(weight) is int else _int_or_float(weight)
                around[u][names[v]] = around[v][names[u]] = {"weight": number}
        # A check builds a graph for every call, and `add_edge` would take twice as long.
        nodes, adjacency = graph._node, graph._adj
        for node, name in enumerate(names):
            nodes[name], adjacency[name] = {}, around[node]
        for node, weight in enumerate(self.node_weights or ()):
            nodes[names[node]]["weight"] = _int_or_float(weight)
        return graph

    @property
    def names(self) -> Sequence[Hashable]:
        """Each node's label, or its number if it has none."""
        return range(self.n) if self.labels is None else self.labels

    def named(self, clustering: Clustering) -> list[set[Hashable]]:
        """Each cluster as the set of its nodes' names."""
        names = self.names
        return [{names[node] for node in cluster} for cluster in clustering]

    def numbered(self, clusters: Iterable[Iterable[Hashable]]) -> Clustering | None:
        """The inverse of `named`. None unless the clusters hold each node's name exactly once."""
        number = {name: node for node, name in enumerate(self.names)}
        listed = [[number.get(name, -1) for name in cluster] for cluster in clusters]
        is_whole = sorted(chain(*listed)) == [*range(self.n)]
        return from_clusters(listed) if is_whole else None

    @property
    def weighted_edges(self) -> list[tuple[int, int, Exact]]:
        weights = self.weights or (1,) * len(self.edges)
        return [(u, v, w) for (u, v), w in zip(self.edges, weights, strict=True)]

    @property
    def total_weight(self) -> Exact:
        return len(self.edges) if self.weights is None else sum(self.weights)

    @property
    def ends(self) -> Integers:
        """The edges as an array of two columns."""
        count = len(self.edges)
        return np.fromiter(chain.from_iterable(self.edges), np.int64, 2 * count).reshape(count, 2)

    @cached_property
    def strengths(self) -> tuple[Exact, ...]:
        """Weighted degrees. As in networkx, a self-loop counts twice."""
        total: list[Exact] = [0] * self.n
        for u, v, w in self.weighted_edges:
            total[u] += w
            total[v] += w
        return tuple(total)

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """Each node's neighbours, leaving out self-loops and edges of weight 0."""
        lists: list[list[int]] = [[] for _ in range(self.n)]
        for u, v in self.edges if self.weights is None else compress(self.edges, self.weights):
            if u != v:
                lists[u].append(v)
                lists[v].append(u)
        return lists

    def components(self, nodes: Iterable[int] | None = None) -> Clustering:
        """The connected components, of the subgraph on `nodes` if they are given."""
        unseen = set(range(self.n) if nodes is None else nodes)
        neighbours = self.neighbours
        found = []
        while unseen:
            component = [unseen.pop()]
            for node in component:
                reached = unseen.intersection(neighbours[node])
                unseen -= reached
                component += reached
            found.append(component)
        return from_clusters(found)

    def subgraph(self, nodes: Sequence[int]) -> "Graph":
        """The induced subgraph, in which `nodes[i]` is node i. All nodes give a reordering."""
        new = {node: index for index, node in enumerate(nodes)}
        kept = [i for i, (u, v) in enumerate(self.edges) if u in new and v in new]
        moved = ((new[u], new[v]) for u, v in map(self.edges.__getitem__, kept))
        return Graph(
            len(nodes),
            tuple((u, v) if u <= v else (v, u) for u, v in moved),
            _picked(self.weights, kept),
            _picked(self.labels, nodes),
            _picked(self.node_weights, nodes),
        )

    def with_edges(self, edges: Iterable[tuple[int, int, Exact]]) -> "Graph":
        """The same nodes with these weighted edges, in order. Of repeats, the last one holds."""
        weight = {(u, v) if u <= v else (v, u): w for u, v, w in edges}
        weights = tuple(weight.values())
        unweighted = weights.count(1) == len(weights)
        return Graph(
            self.n, tuple(weight), None if unweighted else weights, self.labels, self.node_weights
        )

    def toggled(self, pairs: Iterable[Edge]) -> "Graph":
        """The graph with each pair's edge removed if it has one, and added last if not."""
        flips = {(u, v) if u <= v else (v, u) for u, v in pairs}
        added = sorted(flips.difference(self.edges))
        if self.weights is None:
            edges = [edge for edge in self.edges if edge not in flips] + added
            return Graph(self.n, tuple(edges), None, self.labels, self.node_weights)
        kept = [(u, v, w) for u, v, w in self.weighted_edges if (u, v) not in flips]
        return self.with_edges(kept + [(u, v, 1) for u, v in added])

    def beside(self, other: "Graph") -> "Graph":
        """The disjoint union, with the other's nodes last. Labels could clash, so it has none."""
        node_weights = None
        if self.node_weights or other.node_weights:
            node_weights = tuple(w for g in (self, other) for w in g.node_weights or (1,) * g.n)
        shifted = [(u + self.n, v + self.n, w) for u, v, w in other.weighted_edges]
        nodes = Graph(self.n + other.n, node_weights=node_weights)
        return nodes.with_edges(self.weighted_edges + shifted)


def _picked(values: tuple[Item, ...] | None, positions: Iterable[int]) -> tuple[Item, ...] | None:
    return None if values is None else tuple(values[i] for i in positions)


def _int_or_float(weight: Exact) -> int | float:
    above, below = weight.as_integer_ratio()
    return above if below == 1 else above / below


def _weight(edge: tuple[Hashable, Hashable], value: object) -> Exact:
    try:
        weight = exact(value)
    except InputError as error:
        raise InputError(f"the weight of edge {edge}: {error}") from None
    if weight < 0:
        raise InputError(f"the weight of edge {edge} is negative: {value}")
    return weight
