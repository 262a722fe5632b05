"""Permutation invariance. The edited graph is the same graph, with its new numbers as labels."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from ....methods.graphs.clustering import renumbered
from ....methods.graphs.graph import Graph
from ...execution.subject import Subject
from ...model.case import Case
from ...model.results import Verdict, Violation
from ..axiom import Effort
from ..panels import number
from .base import QualityAxiom, chance, order, plain, scored, some_clusterings


class PermutationInvariance(QualityAxiom):
    """Renumbering the nodes of a graph and of its clustering leaves the score the same."""

    name = "permutation-invariance"

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        graph, random, nodes = plain(graph), chance(graph), range(graph.n)
        for clustering in some_clusterings(subject, graph, random, 2):
            for new in dict.fromkeys([(*nodes[1:], 0), tuple(random.sample(nodes, graph.n))]):
                if new != tuple(nodes):
                    yield Case(graph, clustering, replace(graph, labels=new))

    def nearby(self, subject: Subject, case: Case) -> Iterator[Case]:
        """After nodes are dropped, those that remain close ranks."""
        if case.edited_graph and (labels := cast(tuple[int, ...], case.edited_graph.labels)):
            ranks = tuple(map(sorted(labels).index, labels))
            yield replace(case, edited_graph=replace(case.graph, labels=ranks))
        yield from self.cases(subject, case.graph, Effort.SAMPLE)

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        graph, clustering, edited = case.graph, case.clustering, case.edited_graph
        if not clustering or not edited or replace(edited, labels=None) != graph:
            return None
        if set(edited.names) != set(range(graph.n)):
            return None
        new = cast(tuple[int, ...], edited.names)
        permuted = plain(graph.subgraph(sorted(range(graph.n), key=new.__getitem__)))
        before = subject.score(plain(graph), clustering)
        after = subject.score(permuted, renumbered(clustering, new))
        if not order(subject, (before, after), graph):
            return None
        moves = ", ".join(f"{old} as {to}" for old, to in enumerate(new) if old != to)
        return Violation(
            Verdict.REFUTED,
            f"Renumbering {moves} takes the score from {number(before)} to {number(after)}.",
            (scored("graph", clustering, before), scored("renumbered", clustering, after, True)),
        )
