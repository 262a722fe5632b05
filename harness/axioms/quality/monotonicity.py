"""Monotonicity, which is to a score what consistency is to a method."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from ....methods.graphs.clustering import membership
from ....methods.graphs.graph import Edge, Graph
from ....methods.graphs.numbers import Exact
from ...execution.subject import Subject
from ...model.case import Case
from ...model.results import Verdict, Violation
from ..axiom import Effort
from ..panels import number
from .base import (
    TINY,
    QualityAxiom,
    chance,
    order,
    plain,
    reweighed,
    scored,
    some_clusterings,
    weights_of,
)

_GAINS: tuple[Exact, ...] = (1, Fraction(1, 10), 100)
_SHARES_LEFT: tuple[Exact, ...] = (0, Fraction(1, 2), Fraction(9, 10))


class Monotonicity(QualityAxiom):
    """More weight inside clusters, or less between them, never makes the score worse."""

    name = "monotonicity"

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        """One pair changes. If changing several worsens the score, one of those steps does."""
        graph, random = plain(graph), chance(graph)
        weights = weights_of(graph)
        for clustering in some_clusterings(subject, graph, random, 2):
            home = membership(clustering)
            inside = [pair for c in clustering for pair in combinations_with_replacement(c, 2)]
            raised: list[dict[Edge, Exact]] = [
                {pair: weights.get(pair, 0) + gain} for pair in inside for gain in _GAINS
            ]
            lowered = [
                {(u, v): weight * share}
                for (u, v), weight in weights.items()
                if home[u] != home[v]
                for share in _SHARES_LEFT
            ]
            for edits in (raised, lowered):
                for edit in edits if graph.n <= TINY else random.sample(edits, min(2, len(edits))):
                    yield Case(graph, clustering, reweighed(graph, edit))

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        graph, clustering, edited = case.graph, case.clustering, case.edited_graph
        if not clustering or not edited:
            return None
        home, old, new = membership(clustering), weights_of(graph), weights_of(edited)
        gains = {pair: new.get(pair, 0) - old.get(pair, 0) for pair in old | new}
        if any(gain and (gain > 0) != (home[u] == home[v]) for (u, v), gain in gains.items()):
            return None
        before, after = subject.score(graph, clustering), subject.score(edited, clustering)
        if order(subject, (before, after), graph, edited) != 1:
            return None
        return Violation(
            Verdict.REFUTED,
            f"A change that favours the clustering {'lowers' if after < before else 'raises'} "
            f"its score from {number(before)} to {number(after)}.",
            (scored("graph", clustering, before), scored("then", clustering, after, True)),
        )
