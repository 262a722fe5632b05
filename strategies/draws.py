"""Hypothesis strategies for `Graph` and `Clustering` values, which the search draws from.

Each value is decoded from a string of bytes, since a draw for each edge costs far more than judging
the graph. Every string is valid. Hypothesis shrinks bytes towards zero, so a lower byte is always a
simpler choice: a zero drops its node, edge or self-loop, or makes its weight 1.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Literal, NamedTuple, TypeAlias, TypeVar, get_args

from hypothesis import strategies as st

from ..methods.errors import InputError, unknown
from ..methods.graphs import codes
from ..methods.graphs.clustering import Clustering, from_membership, membership
from ..methods.graphs.graph import Edge, Graph
from ..methods.graphs.numbers import Exact
from . import families

Base = TypeVar("Base")
Value = TypeVar("Value")
Shape: TypeAlias = Literal["sparse", "dense", "clustered", "disconnected", "degenerate"]

#: Hypothesis holds 8 kB of choices for one example.
MAX_NODES = 100


class _BlockModel(NamedTuple):
    """A stochastic block model: how many groups, and the chances of an edge in and between them."""

    groups: int
    inside: float
    between: float


#: Each shape's model, from the number of nodes and three drawn numbers between 0 and 1.
_MODELS: dict[Shape, Callable[[int, float, float, float], _BlockModel]] = {
    "sparse": lambda n, a, b, c: _BlockModel(1, min(0.5, (1 + 2.5 * a) / n), 0),
    "dense": lambda n, a, b, c: _BlockModel(1, 0.5 + 0.45 * a, 0),
    "clustered": lambda n, a, b, c: _BlockModel(
        2 + int(3 * a * a), 0.6 + 0.6 * b, (0.3 + 2 * c * c) / n
    ),
    "disconnected": lambda n, a, b, c: _BlockModel(2 + int(4 * a * a), 0.3 + b, 0),
}
_DEGENERATE: Sequence[Callable[[int], Graph]] = (
    Graph,
    families.matching,
    families.path,
    lambda n: families.star(n - 1),
    families.cycle,
    families.clique,
)


def decoded(
    decode: Callable[[Base, bytes], Value], base: st.SearchStrategy[Base], length: int
) -> st.SearchStrategy[Value]:
    """What `decode` makes of a value from `base` and this many bytes."""
    data = st.binary(min_size=length, max_size=length)
    return st.tuples(base, data).map(lambda drawn: decode(*drawn))


def picked(options: Sequence[Value], byte: int) -> Value:
    """One of the options, each about as likely. A lower byte picks an earlier one."""
    return options[byte * len(options) // 256]


def node_counts(min_nodes: int, max_nodes: int) -> st.SearchStrategy[int]:
    if not 1 <= min_nodes <= max_nodes <= MAX_NODES:
        raise InputError(f"need 1 <= min_nodes <= max_nodes <= {MAX_NODES}")
    return st.integers(min_nodes, max_nodes)


def graphs(
    min_nodes: int = 1, max_nodes: int = 10, *, shape: Shape | None = None, connected: bool = False
) -> st.SearchStrategy[Graph]:
    """Simple unweighted graphs of one shape, or of all."""
    sizes = node_counts(min_nodes, max_nodes)
    if shape is not None and shape not in get_args(Shape):
        raise unknown("shape", shape, get_args(Shape))
    if shape == "disconnected":
        if connected or max_nodes < 2:
            raise InputError("a disconnected graph has two nodes or more, and is not connected")
        sizes = node_counts(min_nodes := max(min_nodes, 2), max_nodes)
    # There are few degenerate graphs, so they come up half as often as each other shape.
    shapes = [shape] if shape else [*_MODELS, *_MODELS, "degenerate"]
    # One byte for each node and for each pair, then one for the shape and three for its model.
    length = max_nodes + codes.pair_count(max_nodes) + 4

    def decode(size: int, data: bytes) -> Graph:
        nodes, pairs = data[:size], data[max_nodes:-4]
        present = [v for v in range(size) if nodes[v]]
        spare = [v for v in range(size) if not nodes[v]]
        present = sorted(present + spare[: max(0, min_nodes - len(present))])
        fractions = [byte / 256 for byte in data[-3:]]
        graph = _shaped(shapes[data[-4] % len(shapes)], present, nodes, pairs, fractions)
        return _joined(graph) if connected else graph

    return decoded(decode, sizes, length)


def _shaped(
    shape: Shape, present: list[int], nodes: bytes, pairs: bytes, fractions: list[float]
) -> Graph:
    """A graph on the `present` nodes. A node's byte picks its group, and a pair's its edge."""
    n = len(present)
    if shape == "degenerate":
        isolated = min(n - 1, int(3 * fractions[1] ** 2))
        return Graph(n, _DEGENERATE[int(fractions[0] * len(_DEGENERATE))](n - isolated).edges)
    groups, inside, between = _MODELS[shape](n, *fractions)
    home = [nodes[v] * groups // 256 for v in present]
    if shape == "disconnected" and len(set(home)) == 1:
        home[-1] = groups
    threshold = (256 * (1 - between), max(1, 256 * (1 - inside)))
    return Graph(
        n,
        tuple(
            (u, v)
            for u, v in combinations(range(n), 2)
            if pairs[codes.pair_count(present[v]) + present[u]] >= threshold[home[u] == home[v]]
        ),
    )


def _joined(graph: Graph) -> Graph:
    """The graph with an edge from each component to the next."""
    bridges = [(one[-1], other[0]) for one, other in pairwise(graph.components())]
    return Graph.of(graph.n, [*graph.edges, *bridges])


#: Half of the blocks are cliques.
_BLOCKS = (families.clique, families.cycle, families.path, families.clique)
_MAX_BLOCK_SIZE = 10


def bridged_blocks(min_nodes: int, max_nodes: int) -> st.SearchStrategy[Graph]:
    """Cliques, cycles and paths, each joined to an earlier one, and now and then an extra edge.

    Their clusters have small cuts, which random graphs of this size seldom have.
    """

    def decode(n: int, data: bytes) -> Graph:
        choices = iter(data)
        graph = Graph(0)
        while graph.n < n:
            before = graph.n
            size = min(n - before, 1 + next(choices) % _MAX_BLOCK_SIZE)
            graph = graph.beside(_BLOCKS[next(choices) % len(_BLOCKS)](size))
            if before:
                graph = graph.toggled([(next(choices) % before, before + next(choices) % size)])
        extra = [
            (next(choices) % n, next(choices) % n) for _ in range(max(0, next(choices) % 6 - 3))
        ]
        return Graph.of(n, [*graph.edges, *((u, v) for u, v in extra if u != v)])

    length = 4 * max_nodes + 5
    return decoded(decode, st.integers(min_nodes, max_nodes), length)


_WHOLE: tuple[Exact, ...] = (1, 2, 3, 4, 5, 10)
_FRACTIONS = tuple(map(Fraction, ("1/2", "1/3", "1/5", "1/10", "3/10", "2/3", "7/10", "3/2")))
_EXTREME: tuple[Exact, ...] = (100, 1000, 10**6, *(Fraction(1, 10**digits) for digits in (2, 3, 6)))

#: A graph takes all its weights from one palette, so equal weights and near ties are common.
_PALETTES: tuple[tuple[Exact, ...], ...] = (
    _WHOLE[:3],
    _WHOLE,
    _FRACTIONS,
    (*_WHOLE, *_FRACTIONS),
    (*_WHOLE, *_FRACTIONS, *_EXTREME),
)
#: The chance, in 256ths, that a node has a self-loop. One is chosen for the graph.
_LOOP_CHANCES = (0, 0, 64, 192)


def weighted_graphs(
    min_nodes: int = 1,
    max_nodes: int = 8,
    *,
    shape: Shape | None = None,
    connected: bool = False,
    loops: bool = True,
    zeros: bool = True,
) -> st.SearchStrategy[Graph]:
    """Graphs with whole, fractional, tiny and huge weights, self-loops and edges of weight 0.

    A `connected` graph is connected by its edges of positive weight.
    """
    plain = graphs(min_nodes, max_nodes, shape=shape, connected=connected)
    # One byte for the weight of each pair or self-loop, one for whether each node has a self-loop,
    # then one each for the chance of self-loops, for weights of 0 and for the palette.
    length = codes.pair_count(max_nodes + 1) + max_nodes + 3

    def decode(graph: Graph, data: bytes) -> Graph:
        palette = picked(_PALETTES, data[-1])
        if zeros and data[-2] >= 192:
            palette = (*palette, 0)
        chance = picked(_LOOP_CHANCES, data[-3]) if loops else 0
        looped = [(v, v) for v in range(graph.n) if data[-4 - v] >= 256 - chance]
        weighted = graph.with_edges(
            (u, v, picked(palette, data[codes.pair_count(v + 1) + u]))
            for u, v in sorted([*graph.edges, *looped])
        )
        return _reconnected(weighted) if connected else weighted

    return decoded(decode, plain, length)


def _reconnected(graph: Graph) -> Graph:
    """The graph with weight 1 on each edge of weight 0 that joins two components."""
    home = {node: nodes[0] for nodes in graph.components() for node in nodes}
    return graph.with_edges(
        (u, v, w if home[u] == home[v] else 1) for u, v, w in graph.weighted_edges
    )


#: A float holds each of these exactly.
_NODE_WEIGHTS: tuple[Exact, ...] = (1, 1, 1, 2, 2, 3, 5, 10, Fraction(1, 2), 100)


def measured_graphs(min_nodes: int = 1, max_nodes: int = 8) -> st.SearchStrategy[Graph]:
    """Connected graphs with positive lengths and no self-loops. Half have node weights."""

    def decode(graph: Graph, data: bytes) -> Graph:
        weights = tuple(picked(_NODE_WEIGHTS, byte) for byte in data[1 : graph.n + 1])
        unweighted = data[0] < 128 or set(weights) == {1}
        return graph if unweighted else replace(graph, node_weights=weights)

    with_lengths = weighted_graphs(min_nodes, max_nodes, connected=True, loops=False, zeros=False)
    return decoded(decode, with_lengths, max_nodes + 1)


def clusterings(n: int) -> st.SearchStrategy[Clustering]:
    """Clusterings of n nodes, which shrink to a single cluster."""

    def decode(max_clusters: int, data: bytes) -> Clustering:
        home: list[int] = []
        for byte in data:  # each node joins one of the clusters so far, or opens the next
            home.append(min(byte % max_clusters, max(home, default=-1) + 1))
        return from_membership(home)

    return decoded(decode, st.integers(1, max(n, 1)), n)


def consistent_edits(
    graph: Graph, clustering: Clustering, *, add: bool = True, remove: bool = True
) -> st.SearchStrategy[list[Edge]]:
    """Pairs to toggle: missing edges inside clusters, and edges between them.

    The list is empty only when no such edit exists.
    """
    home, edges = membership(clustering), set(graph.edges)
    allowed = [
        (u, v)
        for u, v in combinations(range(graph.n), 2)
        if ((u, v) not in edges and add if home[u] == home[v] else (u, v) in edges and remove)
    ]
    return st.lists(st.sampled_from(allowed), min_size=1, unique=True) if allowed else st.just([])
