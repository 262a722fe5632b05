"""Continuity, a limit axiom. The edited graph gives a direction, along which steps shrink."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from ....methods.graphs.graph import Graph
from ....methods.graphs.numbers import Score
from ...execution.subject import Subject
from ...model.case import Case
from ...model.results import Panel, Verdict, Violation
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

#: The steps are 10 to the minus these. The first are coarse enough to show that a float score
#: converges before its own rounding takes over, and the last are far below any drawn weight.
_DIGITS = (6, 9, 12, 24, 48)
#: A jump stays if each step leaves this share of it.
_STAYS = Fraction(9, 10)


class Continuity(QualityAxiom):
    """As a change in the weights shrinks to nothing, so does the change in the score."""

    name = "continuity"

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        graph, random = plain(graph), chance(graph)
        weights, pairs = weights_of(graph), list(combinations_with_replacement(range(graph.n), 2))
        for clustering in some_clusterings(subject, graph, random, 2):
            raised, lowered = pairs, list(weights)
            if graph.n > TINY:
                raised, lowered = random.sample(pairs, 2), random.sample(lowered, len(lowered[:1]))
            for pair in raised:
                yield Case(graph, clustering, reweighed(graph, {pair: weights.get(pair, 0) + 1}))
            for pair in lowered:
                yield Case(graph, clustering, reweighed(graph, {pair: 0}))

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        graph, clustering, edited = case.graph, case.clustering, case.edited_graph
        if not clustering or not edited:
            return None
        old, new = weights_of(graph), weights_of(edited)
        ends = {pair: (old.get(pair, 0), new.get(pair, 0)) for pair in case.edits}
        before = subject.score(graph, clustering)
        jump: Score = 0
        for digits in _DIGITS:
            step = {pair: a + Fraction(b - a, 10**digits) for pair, (a, b) in ends.items()}
            after = subject.score(reweighed(graph, step), clustering)
            earlier, jump = jump, max(after - before, before - after)
            if not order(subject, (before, after), graph) or jump < _STAYS * earlier:
                return None
        nearly = f"score {number(float(after))} at 1e-{_DIGITS[-1]} of the way here"
        return Violation(
            Verdict.PERSISTENT,
            f"The score jumps, and the jump stays as the change is cut to "
            f"{', '.join(f'1e-{digits}' for digits in _DIGITS)} of its size.",
            (
                scored("graph", clustering, before),
                Panel("toward", clustering, "clustering", nearly, edited=True),
            ),
        )
