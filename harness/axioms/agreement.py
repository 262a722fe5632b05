"""The axiom behind `compare`: a method agrees with another."""

from collections.abc import Callable, Iterator
from weakref import WeakKeyDictionary, proxy

from ...methods.graphs.graph import Graph
from ...methods.method import Method
from ..execution.subject import Call, Outcome, Subject
from ..model.case import Case
from ..model.results import Verdict, Violation
from .axiom import Axiom, Effort, Inputs
from .graph.base import is_simple, simple_graphs
from .panels import answer_panel

#: The other method's name follows this in the axiom's.
AGREES_WITH = "agrees-with:"


class Agreement(Axiom):
    """On each graph, the two methods have an answer in common."""

    group = "further"
    by_default = False

    def __init__(self, other: Method) -> None:
        self.name = AGREES_WITH + other.name
        self._other: Method | None = other

    def split(self) -> tuple["Agreement", object]:
        bare = object.__new__(Agreement)
        bare.name, bare._other = self.name, None
        return bare, self._other

    def inputs(self, method: Method) -> Inputs:
        other: Method = method.companions[self.name]
        seeds = f"{other.name} with the seeds 0 to 4" * other.seeded
        return Inputs(simple_graphs, simple=True, scope=seeds)

    def covers(self, method: Method, n: int) -> bool:
        other: Method = method.companions[self.name]
        return super().covers(method, n) and other.label_free and not other.seeded

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        yield Case(graph)

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        """The answers of a method that takes a seed are those of all the seeds."""
        if not is_simple(graph := case.graph):
            return None
        others = _BORROWED.setdefault(subject, {})
        if self.name not in others:
            others[self.name] = _Borrowed(proxy(subject), subject.method.companions[self.name])
        both = subject, others[self.name]
        # The one with no tie is quickest to list.
        listed, asked = sorted(both, key=lambda one: one.answers(graph, 0).tied)
        for clustering in (c for seed in listed.seeds for c in listed.clusterings(graph, seed)):
            if any(clustering in asked.answers(graph, seed) for seed in asked.seeds):
                return None
        first, second = (answer_panel(one, one.method.name, graph, 0) for one in both)
        seeded = any(one.method.seeded for one in both)
        summary = f"They share no answer{', with any of the seeds 0 to 4' * seeded}."
        return Violation(Verdict.REFUTED, summary, (first, second))


class _Borrowed(Subject):
    """The other method. Its calls are watched as the first's are, but not held against that."""

    def __init__(self, host: Subject, other: Method) -> None:
        self._host = host
        engine = host.method.engine
        super().__init__(other.on_engine(engine) if engine != "auto" else other, host.timeout)

    def call(self, call: Call, action: Callable[[], Outcome]) -> Outcome:
        return self._host.call(call._replace(of_aim=True), action)


_BORROWED = WeakKeyDictionary[Subject, dict[str, Subject]]()
