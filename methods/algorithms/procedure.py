"""Methods that are one quick, deterministic function of the graph.

The two here are the toy methods of Willson and Warnow, "Axioms for clustering simple unweighted
graphs", with the claims of their Theorems 1 and 2.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..answers import UNLIMITED, Answer, Answers, Clock
from ..graphs import codes
from ..graphs.clustering import from_clusters, singletons
from ..graphs.graph import Graph
from ..graphs.numbers import Bits, Integers
from ..method import CONSISTENCY, Batch, Method, Watch, unwatched
from ..objectives.axiomatic import ComponentsScore


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Procedure(Method):
    """A method with one answer, that of `cluster`, which runs to its end."""

    cluster: Callable[[Graph], Iterable[Iterable[int]]]
    label_free: bool = True

    def answers(self, graph: Graph, seed: int = 0, clock: Clock = UNLIMITED) -> Answers:
        return Answers([Answer(from_clusters(self.cluster(graph)))])

    def batch(self, watch: Watch = unwatched) -> Batch:
        return RememberingBatch(self)


class RememberingBatch:
    """A batch for a method with one answer on every graph: a loop that recalls recent ones."""

    def __init__(self, method: Method) -> None:
        @lru_cache(maxsize=2**15)
        def answer_code(n: int, code: int) -> int:
            return codes.encode_clustering(
                method.answers(codes.decode_graph(n, code)).first.clustering
            )

        self._code = answer_code

    def answers(self, n: int, graphs: Integers) -> tuple[Integers, Integers]:
        found = [self._code(n, graph) for graph in graphs.tolist()]
        return np.arange(len(graphs)), np.array(found, np.int64)

    def includes(self, n: int, graphs: Integers, clusterings: Integers) -> Bits:
        return np.asarray(self.answers(n, graphs)[1] == clusterings)


def components() -> Method:
    """Each connected component is a cluster."""
    return Procedure(
        cluster=Graph.components,
        objective=ComponentsScore(),
        claims=CONSISTENCY | {"richness", "fixed-point"},
    )


def nodes() -> Method:
    """Each node is a cluster of its own."""
    return Procedure(
        cluster=lambda graph: singletons(graph.n),
        claims=CONSISTENCY | {"connectivity", "fixed-point"},
        cut_bound=lambda n: n,
    )
