"""Promises about one answer, which a method may make."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

import networkx as nx

from ....methods.answers import Answer
from ....methods.errors import TooLarge
from ....methods.graphs.graph import Graph
from ....methods.method import Method
from ....methods.objectives.optimiser import beats
from ...execution.subject import Call, Subject
from ...model.case import Case
from ...model.results import Panel, Verdict, Violation
from ..axiom import Effort, NotApplicable
from ..panels import number, unless_tied
from .base import TIES_CHECKED, Check, agree, true_score, with_seed

#: The optimum is found in a few milliseconds up to here.
_MOST_SOLVED_NODES = 16


class ConnectedClusters(Check):
    """Each cluster is connected by its own edges."""

    name = "connected-clusters"
    group = "trait"

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        graph, answers = case.graph, subject.answers(case.graph, case.seed or 0)
        linked = graph if graph.weights is None else replace(graph, weights=None)
        for answer in islice(answers, TIES_CHECKED):
            for cluster in answer.clustering:
                if len(cluster) > 1 and (parts := len(linked.components(cluster))) > 1:
                    role = with_seed("a tied answer" if answers.tied else "answer", case)
                    return Violation(
                        unless_tied(answers.tied),
                        f"A cluster of {len(cluster)} nodes falls into {parts} parts.",
                        (Panel("graph", answer.clustering, role),),
                    )
        return None

    @staticmethod
    def script(clusters: Any, G: Any, seed: Any) -> None:
        for cluster in clusters(G, seed):
            assert nx.is_connected(G.subgraph(cluster)), cluster


class _AboutScores(Check):
    """Each case names the objective, so that it can be judged again without being told."""

    group = "trait"

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        aim = subject.method.aim
        for case in super().cases(subject, graph, effort):
            # Between moderate weights, differences of scores are too large to be lost in rounding.
            if all(w == 0 or (w <= 100 and 100 * w >= 1) for w in case.graph.weights or ()):
                yield replace(case, details=(("objective", aim.name),)) if aim else case

    def aim(self, method: Method, case: Case) -> Method | None:
        name = case.detail("objective")
        if name not in (None, method.aim and method.aim.name):
            raise TooLarge(f"a stored case needs --objective {name}")
        return method.aim


class ReportedScore(_AboutScores):
    """The score that comes with an answer is that answer's score."""

    name = "reported-score"

    def why_not_applicable(self, method: Method) -> str | None:
        return None if method.aim or method.objective else "no --objective is named"

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        answer = subject.answers(case.graph, case.seed or 0).first
        if answer.score is None:
            raise NotApplicable("it returns no score")
        aim = self.aim(subject.method, case)
        score = true_score(subject, case.graph, answer.clustering)
        if agree(answer.score, score):
            return None
        return Violation(
            Verdict.REFUTED,
            f"It reports a score of {number(answer.score)}, and the answer's is {number(score)}.",
            (Panel("graph", answer.clustering, with_seed("answer", case)),),
            aim.name if aim else "",
        )

    @staticmethod
    def script(run: Any, score: Any, G: Any, seed: Any) -> None:
        found, reported = run(G, seed)
        true = score(G, found)
        assert math.isclose(reported, true, rel_tol=1e-6, abs_tol=1e-6), (reported, true)


class Optimal(_AboutScores):
    """The answer reaches the exact optimum of the objective that the method aims at."""

    name = "optimal"

    def why_not_applicable(self, method: Method) -> str | None:
        return None if method.aim else "no --objective is named"

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        graph, aim = case.graph, self.aim(subject.method, case)
        if aim is None:
            return None
        if graph.n > (aim.quick_up_to if aim.outside else _MOST_SOLVED_NODES):
            raise TooLarge(f"the optimum of {aim.name} is not sought on {graph.n} nodes")
        answers = subject.answers(graph, case.seed or 0)
        clustering = answers.first.clustering
        score = true_score(subject, graph, clustering)
        best = subject.call(Call(graph, of_aim=True), lambda: _optimum(aim, graph))
        assert best.score is not None
        assert aim.objective
        most, reached = map(aim.objective.gain, (best.score, score))
        if not beats(most, reached):
            return None
        return Violation(
            unless_tied(answers.tied),
            f"The answer misses the optimum of {aim.name} by {number(most - reached)}.",
            (
                Panel("graph", clustering, with_seed("answer", case), f"score {number(score)}"),
                Panel("better", best.clustering, "optimum", f"score {number(best.score)}"),
            ),
            aim.name,
        )

    @staticmethod
    def script(clusters: Any, score: Any, G: Any, better: Any, seed: Any) -> None:
        reached = score(G, found := clusters(G, seed))
        assert reached >= score(G, better) - 1e-9, (found, reached, score(G, better))


@lru_cache(maxsize=8)
def _optimum(aim: Method, graph: Graph) -> Answer:
    answers = aim.answers(graph)
    if not answers.proven:
        raise TooLarge(f"{aim.name} is not exact on {graph.n} nodes")
    return answers.first
