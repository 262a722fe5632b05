"""A method is a function of its input: it gives one answer, and leaves the graph as it was."""

import os
import subprocess
import sys
from dataclasses import replace
from functools import partial
from typing import Any

from ....methods.errors import MethodFault
from ....methods.graphs.clustering import Clustering
from ....methods.graphs.graph import Graph
from ....methods.outside.algorithm import Algorithm
from ...execution.subject import Subject
from ...model.case import Case
from ...model.results import Panel, Verdict, Violation
from .base import Check, call_panel, with_seed

#: A tiny graph has so few clusterings that two random answers often agree.
_TINY_NODES, _TINY_REPEATS = 3, 10
#: To find why answers differ, it is called so many times under each of so many global states.
_TRIES, _STATES = 3, 12


class Deterministic(Check):
    """The same input and seed give one answer, whatever the global random state or hash seed."""

    name = "deterministic"
    tries = 30

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        graph, seed = case.graph, case.seed or 0
        first = subject.answers(graph, seed).first.clustering
        differs = partial(_differs, case, first)
        for repeat in range(1, 1 + (_TINY_REPEATS if 1 < graph.n <= _TINY_NODES else 1)):
            try:
                again = subject.fresh_answers(graph, seed, repeat).first.clustering
            except MethodFault as fault:
                if fault.axiom == "terminates":
                    raise
                return differs(None, f"It answered, and then failed on the same input: {fault}")
            if again != first:
                cause = _source_of_randomness(subject, case)
                return differs(again, f"Two calls with the same input differ, as it {cause}.")
        if not _is_hashed(graph):
            return None
        if (other := subject.answer_elsewhere(graph, seed, 1, first)) == first:
            return None
        if subject.answer_elsewhere(graph, seed, 0, first) != first:
            return differs(other, "Two processes give different answers for the same input.")
        return differs(
            other, "The answer under PYTHONHASHSEED=0 is not that under PYTHONHASHSEED=1."
        )

    @staticmethod
    def script(clusters: Any, G: Any, seed: Any) -> None:
        answers = [clusters(G, seed, state=seed + repeat) for repeat in range(20)]
        assert all(answer == answers[0] for answer in answers), answers
        if "--answer" in sys.argv:
            sys.exit(str(sorted(sorted(map(repr, cluster)) for cluster in answers[0])))
        in_other_processes = {
            subprocess.run(
                [sys.executable, __file__, "--answer"],
                env=os.environ | {"PYTHONHASHSEED": hash_seed},
                capture_output=True,
            ).stderr.splitlines()[-1]
            for hash_seed in "0011"
        }
        assert len(in_other_processes) == 1, in_other_processes


def _differs(case: Case, first: Clustering, again: Clustering | None, summary: str) -> Violation:
    second = Panel("again", again, "answer") if again else Panel("again")
    panels = Panel("graph", first, with_seed("answer", case)), second
    return Violation(Verdict.REFUTED, summary, panels)


def _source_of_randomness(subject: Subject, case: Case) -> str:
    by_state = [
        {
            subject.fresh_answers(case.graph, case.seed or 0, state).first.clustering
            for _ in range(_TRIES)
        }
        for state in range(_STATES)
    ]
    if all(len(answers) == 1 for answers in by_state) and len(set().union(*by_state)) > 1:
        return "draws on the global generator of `random` or `numpy.random`"
    return "has randomness of its own, or keeps something from earlier calls"


class InputUnchanged(Check):
    """The graph is the same after the call: its nodes, edges, attributes and their order."""

    name = "input-unchanged"

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        graph, seed, method = case.graph, case.seed or 0, subject.method
        if isinstance(method, Algorithm):
            after = subject.network_after(graph, seed)
            part = "" if after is None else changed_part(method.network(graph), after)
        else:
            subject.fresh_answers(given := replace(graph), seed)
            part = "neighbour lists" * (given.neighbours != replace(graph).neighbours)
        if not part:
            return None
        summary = f"The call changed the graph's {part}."
        return Violation(Verdict.REFUTED, summary, (call_panel(case),))

    @staticmethod
    def script(run: Any, G: Any, seed: Any) -> None:
        before = repr([G.graph, G.nodes(data=True), G.adj])
        run(G, seed)
        assert before == (after := repr([G.graph, G.nodes(data=True), G.adj])), (before, after)


def changed_part(before: Any, after: Any) -> str:
    """The first part in which two networkx graphs differ, order included. Empty if none does."""
    old, new = _parts(before), _parts(after)
    return "" if old == new else next(part for part in old if old[part] != new[part])


def _parts(network: Any) -> dict[str, Any]:
    around = list(network._adj.values())
    return {
        "nodes": list(network._node),
        "node attributes": network._node,
        "edges": list(map(list, around)),
        "edge attributes": around,
        "attributes": network.graph,
    }


def _is_hashed(graph: Graph) -> bool:
    """Whether PYTHONHASHSEED can change the order of a set of its nodes."""
    return graph.labels is not None and str in map(type, graph.labels)
