"""Quality functions, and the method that maximises one exactly."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from ..batch import Batch
from ..clustering import Clustering
from ..graph import Graph
from ..method import UNLIMITED, Answers, Clock, Engine, Method
from ..numbers import Score

#: Float scores tie when they differ by less than this share of their size.
TOLERANCE = 1e-9


class Objective(ABC):
    """A score for any clustering of any weighted graph. Higher is better."""

    @abstractmethod
    def score(self, graph: Graph, clustering: Clustering) -> Score:
        """The raw score. Raises `OutsideDomain` where it divides by zero."""

    @abstractmethod
    def optima(self, graph: Graph, engine: Engine, clock: Clock) -> Answers:
        """Every best clustering."""

    def best_clusterings(self, graph: Graph, engine: Engine) -> Iterator[Clustering]:
        """Every best clustering, with no time limit and no scores."""
        return (answer.clustering for answer in self.optima(graph, engine, UNLIMITED))

    def batch(self) -> Batch | None:
        return None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Optimiser(Method):
    """The method that answers with every optimum of its objective."""

    objective: Objective
    weighted: bool = True
    label_free: bool = True
    exact: bool = True

    def answers(self, graph: Graph, seed: int = 0, clock: Clock = UNLIMITED) -> Answers:
        return self.objective.optima(graph, self.engine, clock)

    def unscored(self, graph: Graph) -> Iterator[Clustering]:
        return self.objective.best_clusterings(graph, self.engine)

    def batch(self) -> Batch | None:
        return None if self.engine == "maxsat" else self.objective.batch()


def beats(first: Score, second: Score, size: float = 1.0) -> bool:
    """Whether `first` is higher, and for floats by more than rounding can explain.

    `size` is the magnitude of the terms that were summed, if larger than the scores themselves.
    """
    if isinstance(first, float) or isinstance(second, float):
        finite = [math.fabs(score) for score in (first, second) if math.isfinite(score)]
        return first - second > TOLERANCE * max([size, *finite])
    return first > second
