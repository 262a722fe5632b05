"""Iterative k-core clustering (IKC).

A k-core is a largest subgraph in which every node has degree k or more. Take the core of highest k
in what remains, keep those of its components that qualify, make singletons of the rest of it,
delete the whole core, and repeat. Weights are ignored.

The method is from Wedell, Park, Korobskiy, Warnow and Chacko, "Center-periphery structure in
research communities", Quantitative Science Studies 3 (2022). This is the form in which Willson and
Warnow restate it, in "Axioms for clustering simple unweighted graphs".
"""

from dataclasses import dataclass

from ..answers import UNLIMITED, Answer, Answers, Clock
from ..errors import InputError
from ..graphs.clustering import from_membership
from ..graphs.graph import Graph
from ..method import Batch, Method, Watch, unwatched
from .procedure import RememberingBatch


def ikc(k0: int = 0) -> Method:
    """Iterative k-core: cores of degree at least k0, kept if their modularity is positive.

    Parameters
    ----------
    k0 : int
        The nodes of a core with a lower k become singletons.
    """
    return _IterativeCores(k0=k0, tests_modularity=True)


def ikc_no_mod(k0: int = 0) -> Method:
    """Iterative k-core without the test of modularity.

    Parameters
    ----------
    k0 : int
        The nodes of a core with a lower k become singletons. Above 1, the method claims nothing.
    """
    theorem_6 = {"richness", "inter-edge-consistency", "fixed-point"}
    claims = frozenset(theorem_6 if k0 <= 1 else ())
    return _IterativeCores(k0=k0, tests_modularity=False, claims=claims)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class _IterativeCores(Method):
    k0: int
    tests_modularity: bool
    label_free: bool = True

    def __post_init__(self) -> None:
        if self.k0 < 0:
            raise InputError(f"k0 cannot be negative, but is {self.k0}")

    def answers(self, graph: Graph, seed: int = 0, clock: Clock = UNLIMITED) -> Answers:
        remaining, home = set(range(graph.n)), list(range(graph.n))
        with clock.until_stopped():
            while remaining:
                k, core = _top_core(graph, remaining, clock)
                for cluster in graph.components(core) if k >= self.k0 else ():
                    if not self.tests_modularity or _has_positive_modularity(graph, cluster):
                        for node in cluster:
                            home[node] = cluster[0]
                remaining -= core
        found = [Answer(from_membership(home))]
        if not remaining:
            return Answers(found)
        note = (
            f"{clock.stopped}: these are the clusters of the highest cores, and {len(remaining):,} "
            "nodes that were not reached are left as singletons"
        )
        return Answers(found, undecided=True, notes=(note,))

    def batch(self, watch: Watch = unwatched) -> Batch:
        return RememberingBatch(self)


def _top_core(graph: Graph, nodes: set[int], clock: Clock) -> tuple[int, set[int]]:
    """The largest k for which the subgraph on `nodes` has a k-core, and that core."""
    neighbours = graph.neighbours
    degree = {node: len(nodes.intersection(neighbours[node])) for node in nodes}
    while True:
        clock.check()
        k, core = min(degree.values()), set(degree)
        peeled = [node for node in core if degree[node] == k]
        for node in peeled:
            del degree[node]
            for other in neighbours[node]:
                if other in degree:
                    degree[other] -= 1
                    if degree[other] == k:
                        peeled.append(other)
        if not degree:
            return k, core


def _has_positive_modularity(graph: Graph, cluster: tuple[int, ...]) -> bool:
    """Whether e/m − (d/2m)² > 0, with degrees and m taken from the whole graph."""
    inside, neighbours = set(cluster), graph.neighbours
    twice_e = sum(len(inside.intersection(neighbours[node])) for node in cluster)
    d = sum(len(neighbours[node]) for node in cluster)
    return 2 * len(graph.edges) * twice_e > d * d
