"""A batch for any objective that ignores labels: one graph of each shape is solved, and recalled.

Every answer comes from the objective's own `optima`, as it does for a judge. So does every error,
which is passed on: the graphs must then be judged one by one.
"""

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from ..answers import UNLIMITED, Answers
from ..errors import GaveUp
from ..graphs import codes, shapes
from ..graphs.graph import Graph
from ..graphs.numbers import Bits, Integers
from ..method import Objective, Watch

#: More than there are shapes of 9 nodes.
_SHAPES_RECALLED = 300_000
#: This many optima of a shape are recalled. Graphs that have more on average are left to a judge,
#: which can be stopped between cases and can do with a sample of the ties.
_MOST_TIES = 32


class ShapeBatch:
    def __init__(self, objective: Objective, watch: Watch) -> None:
        self._objective, self._watch = objective, watch
        self._optima = lru_cache(_SHAPES_RECALLED)(self._listed)

    def answers(self, n: int, graphs: Integers) -> tuple[Integers, Integers]:
        numbers = shapes.numberings(n, graphs)
        found, room = [], _MOST_TIES * len(graphs)
        for shape in shapes.renumbered(graphs, numbers).tolist():
            if len(listed := self._optima(n, shape)) == _MOST_TIES:
                listed = self._listed(n, shape, room + 1)
            if (room := room - len(listed)) < 0:
                raise GaveUp
            found.append(listed)
        positions = np.repeat(np.arange(len(graphs)), list(map(len, found)))
        optima = np.array([code for listed in found for code in listed], np.int64)
        return positions, shapes.renumbered(optima, np.argsort(numbers)[positions])

    def includes(self, n: int, graphs: Integers, clusterings: Integers) -> Bits:
        numbers = shapes.numberings(n, graphs)
        moved = (shapes.renumbered(some, numbers).tolist() for some in (graphs, clusterings))
        cases = list(zip(*moved, strict=True))
        asked: dict[int, set[int]] = {}
        for shape, clustering in cases:
            asked.setdefault(shape, set()).add(clustering)
        lost = {(shape, code) for shape in asked for code in self._lost(n, shape, asked[shape])}
        return np.array([case not in lost for case in cases], bool)

    def _listed(self, n: int, shape: int, most: int = _MOST_TIES) -> tuple[int, ...]:
        answers = islice(self._solved(codes.decode_graph(n, shape)), most)
        return tuple(codes.encode_clustering(answer.clustering) for answer in answers)

    def _lost(self, n: int, shape: int, clusterings: set[int]) -> Iterable[int]:
        """Those that are no answer. One that is not listed may still tie, or be `Undefined`."""
        if not (unlisted := clusterings.difference(self._optima(n, shape))):
            return ()
        answers = self._solved(codes.decode_graph(n, shape))
        return [code for code in unlisted if codes.decode_clustering(n, code) not in answers]

    def _solved(self, graph: Graph) -> Answers:
        return self._watch(graph, partial(self._objective.optima, graph, "auto", UNLIMITED))
