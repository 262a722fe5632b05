"""Axioms tried on a network of any size, through a few cases built straight from its edges.

Their own cases come from pair codes, which are for small graphs. Their own judges still decide.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

from ...methods import Clustering, Graph
from ...methods.clustering import membership
from ...methods.graph import Edge
from ..axioms.axiom import Axiom, Effort
from ..axioms.graph.consistency import StandardConsistency
from ..case import Case
from ..results import Violation
from ..subject import Subject

#: Up to this many nodes, an axiom makes its own cases.
_SMALL = 12
#: The sizes of the cliques that are added inside clusters, and how many edges go between them.
_CLIQUES = 2, 2, 2, 4, 8, 16
_REMOVALS = 1, 1, 1, 4, 16


@dataclass(frozen=True)
class Sampled(Axiom):
    """A consistency axiom or the fixed-point axiom."""

    axiom: Axiom
    seed: int

    group = "graph"

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.axiom.name

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        return self.axiom.judge(subject, case)

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        if graph.n <= _SMALL:
            yield from self.axiom.cases(subject, graph, effort)
            return
        clustering, random = _answer(subject, graph), Random(self.seed)
        if isinstance(self.axiom, StandardConsistency):
            edits = _removals(graph, clustering, random)
            if self.axiom.adds_edges:
                edits += _additions(graph, clustering, random)
            for pairs in sorted(dict.fromkeys(filter(None, edits)), key=len):
                yield Case(graph, clustering, graph.toggled(pairs))
        else:
            for kept in dict.fromkeys(_subsets(clustering, random)):
                yield Case(graph, clustering, kept=kept)

    def nearby(self, subject: Subject, case: Case) -> Iterator[Case]:
        if case.graph.n <= _SMALL:
            yield from self.axiom.nearby(subject, case)
            return
        clustering = _answer(subject, case.graph)
        nodes = {node for cluster in case.kept or () for node in cluster}
        kept = tuple(cluster for cluster in clustering if nodes.intersection(cluster))
        yield replace(case, clustering=clustering, kept=kept or None)
        yield from self.cases(subject, case.graph, Effort.SAMPLE)


def _answer(subject: Subject, graph: Graph) -> Clustering:
    return subject.answers(graph, subject.seeds[0]).first.clustering


def _removals(graph: Graph, clustering: Clustering, random: Random) -> list[frozenset[Edge]]:
    home = membership(clustering)
    between = [(u, v) for u, v in graph.edges if home[u] != home[v]]
    counts = *_REMOVALS, len(between) // 2, len(between)
    return [frozenset(random.sample(between, min(count, len(between)))) for count in counts]


def _additions(graph: Graph, clustering: Clustering, random: Random) -> list[frozenset[Edge]]:
    """Cliques inside one cluster. A dense part is what tempts a method to split it."""
    clusters = random.choices(clustering, [len(c) ** 2 for c in clustering], k=len(_CLIQUES))
    parts = (random.sample(c, min(k, len(c))) for c, k in zip(clusters, _CLIQUES, strict=True))
    return [frozenset(combinations(sorted(part), 2)).difference(graph.edges) for part in parts]


def _subsets(clustering: Clustering, random: Random) -> Iterator[Clustering]:
    """The three largest clusters, each alone, and then random sets of more and more."""
    if (count := len(clustering)) > 1:
        yield from ((cluster,) for cluster in sorted(clustering, key=len)[:-4:-1])
        for size in (1, 2, 2, count // 2, count // 2, count - 1):
            yield tuple(sorted(random.sample(clustering, min(size, count - 1))))
