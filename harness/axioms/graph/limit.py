"""Limit axioms, which no single graph can refute unless the method states its own bound.

Without a bound, the evidence is a family of growing graphs that fails at every size tried.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import islice, takewhile
from typing import ClassVar

from ....methods.clustering import Clustering
from ....methods.errors import TooLarge
from ....methods.graph import Graph
from ....methods.method import Method
from ....strategies import families
from ...case import Case
from ...results import Verdict, Violation
from ...subject import Subject
from ..panels import answer_panel
from .base import GraphAxiom, unless_tied

SIZES = (4, 5, 6, 8, 12, 16, 24, 32, 48)
_FEWEST_SIZES = 3
#: A stated bound is also tested on walked and drawn graphs, so it needs fewer.
_SIZES_WITH_BOUND = 4

#: What stands beside a family's member of size k: its number of nodes, all in one clique. The
#: last has more than 2·C(k, 2)² edges, which is what hides a pair of k-cliques from modularity.
PADDINGS: Mapping[str, Callable[[int], int]] = {
    "alone": lambda k: 0,
    "beside an edge": lambda k: 2,
    "beside a growing clique": lambda k: k * (k - 1) + 1,
}


class LimitAxiom(GraphAxiom):
    #: The families to probe, each from a size k to a graph.
    families: ClassVar[Mapping[str, Callable[[int], Graph]]]

    @abstractmethod
    def has_bound(self, method: Method) -> bool: ...

    @abstractmethod
    def against_bound(self, method: Method, graph: Graph, clustering: Clustering) -> str | None:
        """How this answer breaks the method's own bound, if it does."""

    @abstractmethod
    def in_family(self, k: int, graph: Graph, clustering: Clustering) -> str | None:
        """How this answer fails on a family's member of size k, if it does."""

    def takes_any_graph(self, method: Method) -> bool:
        return self.has_bound(method)

    def own_cases(self, method: Method) -> Iterator[Case | Graph]:
        for family in self.families:
            for padding in PADDINGS:
                if self.has_bound(method):
                    members = self._members(method, family, padding)
                    yield from (graph for _, graph in islice(members, _SIZES_WITH_BOUND))
                else:
                    details = (("family", family), ("padding", padding))
                    yield Case(self._member(family, padding, SIZES[0]), details=details)

    def judge_seed(self, subject: Subject, case: Case, seed: int) -> Violation | None:
        if not self.has_bound(subject.method):
            return self._judge_family(subject, case, seed)
        answers = subject.clusterings(case.graph, seed)
        faults = {c: self.against_bound(subject.method, case.graph, c) for c in answers}
        for clustering, fault in faults.items():
            if fault:
                panel = answer_panel(subject, "graph", case.graph, seed, shown=clustering)
                return Violation(unless_tied(not all(faults.values())), fault, (panel,))
        return None

    def _judge_family(self, subject: Subject, case: Case, seed: int) -> Violation | None:
        family, padding = case.detail("family") or "", case.detail("padding") or ""
        if family not in self.families or padding not in PADDINGS:
            return None
        if case.graph != self._member(family, padding, SIZES[0]):
            return None
        faults = {}
        for k, graph in self._members(subject.method, family, padding):
            for clustering in subject.clusterings(graph, seed):
                faults[k] = self.in_family(k, graph, clustering)
                if not faults[k]:
                    return None
        if len(faults) < _FEWEST_SIZES:
            raise TooLarge(f"the family {family} {padding} outgrows the method too soon")
        panel = answer_panel(subject, "graph", case.graph, seed)
        return Violation(
            Verdict.PERSISTENT,
            f"On {family} {padding}, {faults[SIZES[0]]} at every size tried: "
            f"k = {', '.join(map(str, faults))}.",
            (replace(panel, title=f"k = {SIZES[0]}"),),
        )

    def _member(self, family: str, padding: str, k: int) -> Graph:
        return self.families[family](k).beside(families.clique(PADDINGS[padding](k)))

    def _members(self, method: Method, family: str, padding: str) -> Iterator[tuple[int, Graph]]:
        def fits(k: int) -> bool:
            return self.families[family](k).n + PADDINGS[padding](k) <= method.family_nodes

        return ((k, self._member(family, padding, k)) for k in takewhile(fits, SIZES))
