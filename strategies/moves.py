"""Graph-aware shrinking: the moves that make a graph simpler, boldest first."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import NamedTuple, TypeVar

from ..methods.graphs.graph import Edge, Graph
from ..methods.graphs.numbers import Exact, exact, intricacy

Item = TypeVar("Item")

#: Up to here, there are few enough pairs of nodes to try an edge between each.
_FEW_NODES = 8


class Move(NamedTuple):
    """Change the edges or labels, then keep these nodes in this order.

    One move applies to each graph of a case, so it does not assume that an edge is there.
    """

    nodes: Sequence[int]
    change: Callable[[Graph], Graph] = lambda graph: graph

    def __call__(self, graph: Graph) -> Graph:
        return self.change(graph).subgraph(self.nodes)


def simplifications(graph: Graph) -> Iterator[Move]:
    everyone = range(graph.n)
    for dropped in _runs(everyone):
        if len(dropped) < graph.n:
            yield Move([v for v in everyone if v not in dropped])
    loops = {(u, v) for u, v in graph.edges if u == v}
    if loops:
        yield Move(everyone, partial(_without, loops))
    if graph.weights is not None:
        yield Move(everyone, partial(replace, weights=None))
    for edges in _runs(graph.edges):
        yield Move(everyone, partial(_without, set(edges)))
    for u, v in graph.edges:
        if u != v:
            yield Move([w for w in everyone if w != v], partial(_contracted, u, v))
    if graph.labels is not None:
        yield Move(everyone, partial(replace, labels=None))
    if graph.node_weights is not None:
        yield Move(everyone, partial(replace, node_weights=None))
    for weights in _plainer_weights(graph.weights or ()):
        yield Move(everyone, partial(_translated, weights))
    for u, v, weight in graph.weighted_edges:
        for simpler in simpler_numbers(weight):
            yield Move(everyone, partial(_reweighed, (u, v), simpler))
    if (loops or graph.weights) and graph.n <= _FEW_NODES:
        # What a weight or a self-loop does, one more plain edge may do as well.
        yield Move(everyone, partial(_plain, []))
        for pair in combinations(everyone, 2):
            if pair not in graph.edges:
                yield Move(everyone, partial(_plain, [pair]))


def tidyings(graph: Graph) -> Iterator[Move]:
    """Moves that keep the size: number the nodes by their structure, and sort the edges."""
    degree = [len(around) for around in graph.neighbours]
    component = {node: (len(nodes), nodes) for nodes in graph.components() for node in nodes}
    order = sorted(
        range(graph.n),
        key=lambda v: (component[v], degree[v], sorted(degree[u] for u in graph.neighbours[v])),
    )
    position = {node: index for index, node in enumerate(order)}
    yield Move(order, partial(_sorted, position.__getitem__))
    yield Move(range(graph.n), partial(_sorted, int))


def depth_first(graph: Graph) -> list[int]:
    """The nodes in an order in which a run of them tends to hang together."""
    order: dict[int, None] = {}
    stack = list(reversed(range(graph.n)))
    while stack:
        if (node := stack.pop()) not in order:
            order[node] = None
            stack += graph.neighbours[node]
    return list(order)


def simpler_numbers(number: Exact) -> list[Exact]:
    near = [Fraction(number).limit_denominator(most) for most in (2, 10)]
    root = Fraction(math.isqrt(number.numerator), math.isqrt(number.denominator))
    smaller = map(_round, (number // 10, number // 2, math.ceil(number) - 1, math.ceil(number)))
    options: list[Exact] = [1, 2, 3, _round(root), *smaller, 10 * number]
    unique = dict.fromkeys(n.numerator if n.denominator == 1 else n for n in options + near)
    return [option for option in unique if option > 0 and intricacy(option) < intricacy(number)]


def _plainer_weights(weights: Sequence[Exact]) -> Iterator[dict[Exact, Exact]]:
    """Changes to many weights at once, since a fault may need their ties, order or ratios."""
    values = sorted(set(weights) - {0})
    if values and values[0] != 1:
        ratios = (Fraction(value) / values[0] for value in values)
        yield dict(zip(values, map(exact, ratios), strict=True))
    if values != (ranks := list(range(1, len(values) + 1))):
        yield dict(zip(values, ranks, strict=True))
    for value, count in Counter(weights).items():
        if count > 1:
            yield from ({value: simpler} for simpler in simpler_numbers(value))


def _round(number: Exact) -> Exact:
    """Past 100, one digit and zeros are easier to read than the least number that fails."""
    if number <= 100:
        return number
    unit: int = 10 ** (len(str(math.floor(number))) - 1)
    return number // unit * unit


def _runs(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """The halves, then the quarters, and so on down to single items."""
    length = len(items)
    while length:
        length = (length + 1) // 2
        yield from (items[start : start + length] for start in range(0, len(items), length))
        if length == 1:
            return


def _without(edges: Collection[Edge], graph: Graph) -> Graph:
    return graph.with_edges((u, v, w) for u, v, w in graph.weighted_edges if (u, v) not in edges)


def _reweighed(edge: Edge, weight: Exact, graph: Graph) -> Graph:
    return graph.with_edges(
        (u, v, weight if (u, v) == edge else w) for u, v, w in graph.weighted_edges
    )


def _translated(weights: Mapping[Exact, Exact], graph: Graph) -> Graph:
    return graph.with_edges((u, v, weights.get(w, w)) for u, v, w in graph.weighted_edges)


def _plain(added: Sequence[Edge], graph: Graph) -> Graph:
    return graph.with_edges((u, v, 1) for u, v in [*graph.edges, *added] if u != v)


def _contracted(keep: int, merged: int, graph: Graph) -> Graph:
    weights: dict[Edge, Exact] = {}
    for u, v, weight in graph.weighted_edges:
        if (u, v) != (keep, merged):
            low, high = sorted(keep if end == merged else end for end in (u, v))
            weights.setdefault((low, high), weight)
    return graph.with_edges((u, v, weight) for (u, v), weight in weights.items())


def _sorted(position: Callable[[int], int], graph: Graph) -> Graph:
    edges = sorted(graph.weighted_edges, key=lambda edge: sorted(map(position, edge[:2])))
    return graph.with_edges(edges)
