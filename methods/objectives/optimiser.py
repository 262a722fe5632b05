"""The method that optimises a quality function exactly, and when two of its scores tie."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from ..answers import UNLIMITED, Answer, Answers, Clock
from ..errors import InputError, MethodFault, Undefined
from ..graphs.clustering import Clustering, all_clusterings, singletons
from ..graphs.graph import Graph
from ..graphs.numbers import Score
from ..method import Batch, Method, Objective, Watch, unwatched

Item = TypeVar("Item")

#: Float scores tie when they differ by less than this share of their size.
TOLERANCE = 1e-9
#: A negative score past this is taken for a penalty, unless every score is as large.
_PENALTY = 1000
#: The weighted edges of a graph with no symmetry, on which few terms cancel by chance.
_YARDSTICK = ((0, 1, 2), (0, 2, 3), (1, 2, 1), (2, 3, 5))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Optimiser(Method):
    """The method that answers with every optimum of its objective."""

    objective: Objective
    weighted: bool = True
    label_free: bool = True
    exact: bool = True

    def answers(self, graph: Graph, seed: int = 0, clock: Clock = UNLIMITED) -> Answers:
        with clock.until_stopped():
            return self.objective.optima(graph, self.engine, clock)
        return self._stopped_while_scoring(graph, clock)

    def _stopped_while_scoring(self, graph: Graph, clock: Clock) -> Answers:
        """Such a solver has no best so far."""
        scores, gain = {}, self.objective.gain
        for clustering in graph.components(), singletons(graph.n):
            with suppress(Undefined):
                scores[clustering] = self.objective.score(graph, clustering)
        best = max(scores, key=lambda c: gain(scores[c]), default=singletons(graph.n))
        note = f"{clock.stopped}, so this is only the better of components and singletons"
        if not self.objective.allows(graph, best):
            note += (
                f", though neither has the {self.objective.clusters} clusters that are asked for"
            )
        return Answers([Answer(best, scores.get(best))], notes=(note,))

    def unscored(self, graph: Graph) -> Iterator[Clustering]:
        return self.objective.best_clusterings(graph, self.engine)

    def batch(self, watch: Watch = unwatched) -> Batch | None:
        return None if self.engine == "maxsat" else self.objective.batch(watch)


def in_time(items: Iterable[Item], clock: Clock) -> Iterator[Item]:
    """The items, up to the deadline, at which this raises `GaveUp`."""
    for item in items:
        clock.check()
        yield item


def beats(first: Score, second: Score, size: float = 1.0) -> bool:
    """Whether `first` is higher, and for floats by more than rounding can explain.

    `size` is the magnitude of the terms that were summed, if larger than the scores themselves.
    """
    if isinstance(first, float) or isinstance(second, float):
        finite = [math.fabs(score) for score in (first, second) if math.isfinite(score)]
        return first - second > TOLERANCE * max([size, *finite])
    return first > second


def magnitude(scores: Iterable[Score]) -> float:
    """The size of the largest finite score, penalties aside."""
    finite = [float(score) for score in set(scores) if score and math.isfinite(score)]
    ordinary = [abs(score) for score in finite if score > -_PENALTY]
    return max([*ordinary, min(map(abs, finite), default=0.0)])


def usual_magnitude(objective: Objective, graph: Graph) -> float:
    """The size of this objective's scores at weights like the graph's.

    The graph's own scores cannot tell: they may all be what rounding left of terms that cancel.
    """
    weight, known = max(graph.weights or (1,)) or 1, objective.memo("magnitudes")
    if weight not in known:
        yardstick = Graph(4).with_edges((u, v, w * weight) for u, v, w in _YARDSTICK)
        scores = []
        for clustering in all_clusterings(yardstick.n):
            with suppress(InputError, MethodFault):
                scores.append(objective.gain(objective.score(yardstick, clustering)))
        known[weight] = magnitude(scores) if scores else 1.0
    return float(known[weight])
