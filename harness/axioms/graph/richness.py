"""Richness. Each clustering is tried on its own cliques, and failing that on every graph."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import networkx as nx

from ....methods.errors import OutsideDomain, TooLarge, Undefined
from ....methods.graphs import codes
from ....methods.graphs.clustering import Clustering, all_clusterings
from ....methods.graphs.graph import Graph
from ....methods.method import Method
from ....strategies import catalogue, families
from ...execution.subject import Subject
from ...model.case import Case
from ...model.results import Panel, Violation
from ..axiom import Effort, Inputs
from ..panels import unless_tied
from .base import GraphAxiom, simple_graphs

#: The most nodes on which every graph is tried: one for each isomorphism class, or all labellings.
_MOST_UNLABELLED, _MOST_LABELLED = 7, 5


class Richness(GraphAxiom):
    """Every clustering of n nodes is the answer on some graph on those nodes."""

    name = "richness"
    decided_by_count = "no score could reach the other clusterings"

    def inputs(self, method: Method) -> Inputs:
        return Inputs(simple_graphs, simple=True, every_case=True)

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        """A graph stands for the clustering into its components."""
        clustering = graph.components()
        cliques = families.cliques(clustering)
        is_cliques = len(cliques.edges) == len(graph.edges)
        if subject.method.label_free or graph.n > _MOST_LABELLED:
            if is_cliques or effort is Effort.SAMPLE:
                yield Case(cliques, clustering)
        elif is_cliques:
            for other in all_clusterings(graph.n):
                if _sizes(other) == _sizes(clustering):
                    yield Case(families.cliques(other), other)

    def judge_seed(self, subject: Subject, case: Case, seed: int) -> Violation | None:
        if not (wanted := case.clustering):
            return None
        key = _sizes if subject.method.label_free else tuple
        ever_tied = answered = skipped = False
        for graph in _candidates(wanted, subject.method.label_free):
            try:
                tied = subject.answers(graph, seed).tied
            except OutsideDomain:
                skipped = True
                continue
            answered = True
            if tied and ever_tied:
                continue
            if any(key(answer) == key(wanted) for answer in subject.clusterings(graph, seed)):
                if not tied:
                    return None
                ever_tied = True
        if not answered:
            raise OutsideDomain("at some size, no graph is in the method's domain")
        if subject.method.exact and subject.method.objective:
            try:
                subject.score(families.cliques(wanted), wanted)
            except Undefined:
                raise TooLarge("a clustering has no score even on its own cliques") from None
        what = "the only answer" if ever_tied else "an answer"
        order = "" if subject.method.label_free else ", with its nodes and edges in rising order"
        graphs = "graph in the method's domain" if skipped else "graph"
        return Violation(
            unless_tied(ever_tied),
            f"This clustering is {what} on no {graphs} with these {case.graph.n} nodes{order}.",
            (Panel("wanted", wanted, "only ever tied" if ever_tied else "never given"),),
        )

    @staticmethod
    def script(
        clusters: Any, graph: Any, G: Any, clustering: Any, seeds: Any, connected: Any
    ) -> None:
        def gives_it(H: Any, seed: Any) -> Any:
            try:
                return (not connected or nx.is_connected(H)) and clusters(H, seed) == clustering
            except Exception as error:
                if type(error).__name__ != "OutsideDomain":
                    raise
                return False

        pairs = list(itertools.combinations(G, 2))
        for seed in seeds:
            choices = itertools.product((0, 1), repeat=len(pairs))
            graphs = (graph(G, itertools.compress(pairs, chosen)) for chosen in choices)
            assert any(gives_it(H, seed) for H in graphs), "no graph gives it"


def _sizes(clustering: Clustering) -> tuple[int, ...]:
    return tuple(sorted(map(len, clustering)))


def _candidates(wanted: Clustering, label_free: bool) -> Iterator[Graph]:
    cliques = families.cliques(wanted)
    yield cliques
    yield cliques.toggled((a[0], b[0]) for a, b in itertools.pairwise(wanted))
    n = cliques.n
    if n > (_MOST_UNLABELLED if label_free else _MOST_LABELLED):
        raise TooLarge(f"a clustering's own cliques missed it, and {n} nodes have too many graphs")
    every: Iterable[int] = range(1 << codes.pair_count(n))
    for code in catalogue.all_graphs(n).tolist() if label_free else every:
        yield codes.decode_graph(n, code)
