"""Strategies that build a member of a class, and so never reject one.

As in `strategies.draws`, each is decoded from bytes, and a lower byte is a simpler choice.
"""

from collections.abc import Iterator
from itertools import combinations, islice
from random import Random

from hypothesis import strategies as st

from ...methods.graphs.graph import Edge, Graph
from ..draws import decoded, graphs, node_counts, picked

#: The chance, in 256ths, that an edge of a triangulation is kept. One is chosen for the graph.
_KEPT_CHANCES = (96, 128, 160, 192, 224, 256)
#: For each node, a planar graph gets up to this many flips, and a regular one this many switches.
_MOVES_PER_NODE = 3
#: Not more bytes, as Hypothesis would often copy those over the graph's, and leave it no edges.
_RANDOMS = st.integers(0, 2**16).map(Random)


def connected(least: int, most: int) -> st.SearchStrategy[Graph]:
    return graphs(least, most, connected=True)


def trees(least: int, most: int) -> st.SearchStrategy[Graph]:
    """Each node hangs from an earlier one: any, a well-connected one, or one of the latest."""

    def decode(n: int, data: bytes) -> Graph:
        edges: list[Edge] = []
        ends = [0]  # each node as often as it has edges, and the first once more
        for v in range(1, n):
            parent = picked(picked([range(v), ends, range(v)[-3:]], data[0]), data[v])
            edges.append((parent, v))
            ends += parent, v
        return Graph.of(n, edges)

    return decoded(decode, node_counts(least, most), most)


def bipartite(least: int, most: int) -> st.SearchStrategy[Graph]:
    """The edges of any graph that run between two sides."""

    def build(graph: Graph, random: Random) -> Graph:
        size = round(random.triangular(1, max(1, graph.n - 1)))
        side = set(random.sample(range(graph.n), size))
        return Graph(graph.n, tuple((u, v) for u, v in graph.edges if (u in side) != (v in side)))

    return st.builds(build, graphs(least, most), _RANDOMS)


def triangle_free(least: int, most: int) -> st.SearchStrategy[Graph]:
    """The edges of any graph in a drawn order, without each that would close a triangle."""

    def build(graph: Graph, random: Random) -> Graph:
        around: list[set[int]] = [set() for _ in range(graph.n)]
        for u, v in random.sample(graph.edges, len(graph.edges)):
            if around[u].isdisjoint(around[v]):
                around[u].add(v)
                around[v].add(u)
        return Graph(graph.n, tuple((u, v) for u, v in graph.edges if v in around[u]))

    return st.builds(build, graphs(least, most), _RANDOMS)


def planar(least: int, most: int) -> st.SearchStrategy[Graph]:
    """Some of the edges of a triangulation, as every planar graph is."""

    def decode(n: int, data: bytes) -> Graph:
        choices = iter(data)
        chance = picked(_KEPT_CHANCES, next(choices))
        edges = _triangulation(n, choices) if n > 3 else list(combinations(range(n), 2))
        return Graph.of(n, (edge for edge in edges if next(choices) >= 256 - chance))

    # For each node, a byte places it, two choose each flip, and three keep or drop its edges.
    return decoded(decode, node_counts(least, most), 2 + (4 + 2 * _MOVES_PER_NODE) * most)


def _triangulation(n: int, choices: Iterator[int]) -> list[Edge]:
    """Put each node in a face, and then flip edges, which can lead to any triangulation."""
    third: dict[Edge, int] = {}  # for an edge from u to v, the third corner of the face on its left

    def add_faces(*faces: tuple[int, int, int]) -> None:
        for u, v, w in faces:
            third[u, v], third[v, w], third[w, u] = w, u, v

    add_faces((0, 1, 2), (2, 1, 0))
    for new in range(3, n):
        (u, v), w = picked(list(third.items()), next(choices))
        add_faces((u, v, new), (v, w, new), (w, u, new))
    for _ in range(picked(range(_MOVES_PER_NODE * n), next(choices))):
        u, v = list(third)[_index(choices, len(third))]
        left, right = third[u, v], third[v, u]
        if (left, right) not in third:
            del third[u, v], third[v, u]
            add_faces((u, right, left), (v, left, right))
    return sorted((u, v) for u, v in third if u < v)


def regular(least: int, most: int) -> st.SearchStrategy[Graph]:
    """Circulant graphs side by side, mixed by switches. A few switches leave clusters."""

    def decode(n: int, data: bytes) -> Graph:
        choices = iter(data)
        degrees = range(0, n, 1 + n % 2)  # they add up to an even number
        degree = picked(picked([degrees[:5], degrees], next(choices)), next(choices))
        edges: list[Edge] = []
        start = 0
        while left := n - start:
            sizes = range(degree + 1, left - degree, 1 + degree % 2)
            size = picked([left, *sizes], next(choices))
            edges += ((start + u, start + v) for u, v in _circulant(size, degree))
            start += size
        switches = picked([0, 1, 2, n // 2, n, _MOVES_PER_NODE * n], next(choices))
        return Graph.of(n, _switched(edges, switches, choices) if edges else ())

    # For each node, a byte may size a circulant, and four choose each switch.
    return decoded(decode, node_counts(least, most), 3 + (1 + 4 * _MOVES_PER_NODE) * most)


def _circulant(n: int, degree: int) -> Iterator[Edge]:
    """Nodes in a ring, each joined to the nearest and, for an odd degree, to the opposite one."""
    gaps = {*range(1, degree // 2 + 1), *[n // 2] * (degree % 2)}
    return ((u, v) for u, v in combinations(range(n), 2) if min(v - u, n + u - v) in gaps)


def _switched(edges: list[Edge], switches: int, choices: Iterator[int]) -> list[Edge]:
    """Have pairs of edges trade an end, which keeps every degree."""
    present = set(map(frozenset, edges))
    for _ in range(switches):
        i, (j, turned) = _index(choices, len(edges)), divmod(_index(choices, 2 * len(edges)), 2)
        (a, b), (c, d) = edges[i], edges[j][:: -1 if turned else 1]
        new = {frozenset((a, d)), frozenset((c, b))}
        if len({a, b, c, d}) == 4 and present.isdisjoint(new):
            present ^= {frozenset((a, b)), frozenset((c, d)), *new}
            edges[i], edges[j] = (a, d), (c, b)
    return edges


def _index(choices: Iterator[int], count: int) -> int:
    """A number below `count`, which may be too large for one byte."""
    return int.from_bytes(bytes(islice(choices, 2))) % count
