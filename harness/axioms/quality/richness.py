"""Weighted richness, which is confirmed by building a graph for each clustering."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, pairwise

from hypothesis import strategies as st

from ....methods.errors import OutsideDomain, TooLarge, Undefined
from ....methods.graphs.clustering import Clustering, from_clusters
from ....methods.graphs.graph import Graph
from ....methods.graphs.numbers import Exact
from ....methods.method import Method
from ....strategies import draws, families
from ...execution.subject import Subject
from ...model.case import Case
from ...model.results import Panel, Verdict, Violation
from ..axiom import Effort, Inputs
from .base import QualityAxiom, order

_WEIGHTS: tuple[Exact, ...] = (1, 10, 1000, 10**6, 10**12, Fraction(1, 10), Fraction(1, 1000))


class WeightedRichness(QualityAxiom):
    """Every non-trivial clustering is the only optimum on some weighted graph.

    The trivial ones are a single cluster and all singletons.
    """

    name = "weighted-richness"
    decided_by_count = "no score could reach the other clusterings"

    def inputs(self, method: Method) -> Inputs:
        return Inputs(_disjoint_cliques, every_case=True)

    def covers(self, method: Method, n: int) -> bool:
        """The graphs only stand for clusterings here, and each gets its own weighted graphs."""
        return method.label_free

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        """Disjoint cliques stand for the clustering into those cliques."""
        clustering = graph.components()
        if 1 < len(clustering) < graph.n <= subject.method.quick_up_to:
            cliques = families.cliques(clustering)
            if len(cliques.edges) == len(graph.edges):
                yield Case(cliques, clustering)

    def nearby(self, subject: Subject, case: Case) -> Iterator[Case]:
        return self.cases(subject, families.cliques(case.graph.components()), Effort.SAMPLE)

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        wanted = case.clustering
        if not wanted or not 1 < len(wanted) < case.graph.n:
            return None
        tried, ever_tied = 0, False
        for graph in _candidates(wanted):
            tried += 1
            try:
                if wanted in subject.answers(graph, 0):
                    if _is_alone(subject, graph, wanted):
                        return None
                    ever_tied = True
            except OutsideDomain:
                continue
        if not ever_tied:
            sizes = ", ".join(map(str, sorted(map(len, wanted))))
            raise TooLarge(f"no graph was found whose optimum has clusters of sizes {sizes}")
        return Violation(
            Verdict.TIE_DEPENDENT,
            f"This clustering is an optimum on some of the {tried} weighted graphs built for it, "
            "and the only optimum on none.",
            (Panel("wanted", wanted, "only ever tied"),),
        )


def _disjoint_cliques(method: Method, least: int, most: int) -> st.SearchStrategy[Graph]:
    return st.integers(least, most).flatmap(draws.clusterings).map(families.cliques)


def _is_alone(subject: Subject, graph: Graph, wanted: Clustering) -> bool:
    """A method may leave out optima in which a node of no strength joins a cluster for free."""
    score = subject.score(graph, wanted)
    for a, b in combinations(wanted, 2):
        with suppress(Undefined):
            merged = subject.score(graph, from_clusters([a + b, *set(wanted) - {a, b}]))
            if order(subject, (score, merged), graph) != 1:
                return False
    return not subject.answers(graph, 0).tied


def _candidates(wanted: Clustering) -> Iterator[Graph]:
    """Its cliques at several weights, with self-loops or without, and apart or lightly linked."""
    cliques = families.cliques(wanted)
    alone = tuple(cluster[0] for cluster in wanted if len(cluster) == 1)
    for links in ([], [(a[0], b[0]) for a, b in pairwise(wanted)]):
        for weight in _WEIGHTS:
            for looped in dict.fromkeys([(), alone, tuple(range(cliques.n))]):
                heavy = [(u, v, weight) for u, v in (*cliques.edges, *((v, v) for v in looped))]
                light = [(u, v, Fraction(weight, 100)) for u, v in links]
                yield cliques.with_edges(sorted(heavy + light))
