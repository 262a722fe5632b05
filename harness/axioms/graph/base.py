"""What the graph axioms share: simple graphs only, and judging seed by seed."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import ClassVar, Literal

from hypothesis import strategies as st

from ....methods.errors import OutsideDomain
from ....methods.graphs.clustering import Clustering
from ....methods.graphs.graph import Graph
from ....methods.method import Method
from ....methods.outside.algorithm import Algorithm
from ....strategies import draws
from ...execution.subject import SEEDS, Subject
from ...model.case import Case
from ...model.results import Verdict, Violation
from ..axiom import Axiom, Effort, Inputs
from ..fixed_count import because_of_count
from .edits import FEW_NODES

_SAMPLED_TIES = 8


class GraphAxiom(Axiom):
    group: ClassVar[Literal["graph", "further"]] = "graph"

    #: What a fixed number of clusters does to the axiom. See `because_of_count`.
    decided_by_count: ClassVar[str | None] = None
    vacuous_up_to: ClassVar[int] = 0

    def why_not_applicable(self, method: Method) -> str | None:
        return because_of_count(method, self.decided_by_count, self.vacuous_up_to)

    def inputs(self, method: Method) -> Inputs:
        return Inputs(simple_graphs, simple=True, large=not method.exact)

    def admits(self, graph: Graph) -> bool:
        return is_simple(graph)

    @abstractmethod
    def judge_seed(self, subject: Subject, case: Case, seed: int) -> Violation | None:
        """The judge for one seed, which is the same on every graph of the case."""

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        judged = [self.judge_seed(subject, case, seed) for seed in subject.seeds]
        if not any(judged):
            return None
        if not all(map(self.admits, filter(None, (case.graph, case.edited_graph)))):
            raise OutsideDomain("the graph axioms speak of graphs without weights or self-loops")
        if isinstance(subject.method, Algorithm):
            # One that takes no seed may still draw on the global generators, which get it.
            judged += [self.judge_seed(subject, case, seed) for seed in SEEDS[len(judged) :]]
        broken = [violation for violation in judged if violation]
        if all(judged) and not subject.method.seeded:
            return broken[0]
        weakest = max(broken, key=lambda violation: violation.verdict.rank)
        return replace(
            weakest,
            verdict=weakest.verdict if all(judged) else Verdict.TIE_DEPENDENT,
            summary=f"{weakest.summary} This holds for {len(broken)} of {len(judged)} seeds.",
        )


def simple_graphs(method: Method, least: int, most: int) -> st.SearchStrategy[Graph]:
    return draws.graphs(least, most, connected=method.domain == "connected")


def answers_to_try(subject: Subject, graph: Graph, effort: Effort) -> Iterator[Clustering]:
    """The graph's distinct answers over all seeds, or just the first if it is large."""
    if graph.n > FEW_NODES:
        return iter([subject.answers(graph, subject.seeds[0]).first.clustering])
    limit = _SAMPLED_TIES if effort is Effort.SAMPLE else None
    found = (islice(subject.clusterings(graph, seed), limit) for seed in subject.seeds)
    return iter(dict.fromkeys(clustering for listed in found for clustering in listed))


def is_simple(graph: Graph) -> bool:
    return graph.weights is graph.node_weights is None and all(u != v for u, v in graph.edges)
