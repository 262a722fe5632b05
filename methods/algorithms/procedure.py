"""Methods that are one deterministic function of the graph."""

from collections.abc import Callable
from dataclasses import dataclass

from ..batch import Batch, RememberingBatch
from ..clustering import Clustering
from ..graph import Graph
from ..method import UNLIMITED, Answer, Answers, Clock, Method


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Procedure(Method):
    cluster: Callable[[Graph], Clustering]
    label_free: bool = True

    def answers(self, graph: Graph, seed: int = 0, clock: Clock = UNLIMITED) -> Answers:
        return Answers([Answer(self.cluster(graph))])

    def batch(self) -> Batch:
        return RememberingBatch(self)
