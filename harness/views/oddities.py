"""What is odd about a case, in words: the things that an edge list makes easy to overlook."""

from collections.abc import Iterator, Sequence

from ...methods.graphs.graph import Graph
from ...methods.graphs.numbers import Exact
from ..model.case import Case
from .phrases import brief_number

#: A weight is extreme if it is this many times larger or smaller than 1.
_EXTREME = 10**4


def oddities(case: Case) -> list[str]:
    """Sentences about its first graph. They do not say that the fault needs these things."""
    graph = case.graph
    features = [*_shape(graph), *_extremes(graph.weights or ())]
    said = [f"the graph has {_joined(features)}"] if features else []
    return said + [f"the labels are {kind}" for kind in _labels(graph)]


def _shape(graph: Graph) -> Iterator[str]:
    if not graph.edges:
        yield "no edges"
        return
    loops = [w for u, v, w in graph.weighted_edges if u == v]
    if loops:
        yield _some(len(loops), "a self-loop") + " of weight 0" * (not any(loops))
    if zeros := sum(not w and (u != v or any(loops)) for u, v, w in graph.weighted_edges):
        yield f"{_some(zeros, 'an edge')} of weight 0"
    if isolated := graph.n - len({node for edge in graph.edges for node in edge}):
        yield _some(isolated, "an isolated node")


def _extremes(weights: Sequence[Exact]) -> Iterator[str]:
    if (least := min(filter(None, weights), default=1)) * _EXTREME <= 1:
        yield f"a weight as small as {brief_number(least)}"
    if (most := max(weights, default=1)) >= _EXTREME:
        yield f"a weight as large as {brief_number(most)}"


def _labels(graph: Graph) -> Iterator[str]:
    names, numbers = list(graph.names), list(range(graph.n))
    kinds = {type(name) for name in names}
    if kinds - {int}:
        words = {int: "integers", str: "strings", tuple: "tuples"}
        yield _joined(sorted(words.get(kind, f"of type {kind.__name__}") for kind in kinds))
    elif set(names) != set(numbers):
        yield "integers that do not count up from 0"
    elif names != numbers:
        yield "out of order"


def _some(count: int, one: str) -> str:
    """`one` starts with its article, as in "an edge"."""
    return one if count == 1 else f"{count:,} {one.partition(' ')[2]}s"


def _joined(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
