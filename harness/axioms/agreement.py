"""The axiom behind `compare`: a method agrees with another."""

from collections.abc import Callable, Iterator
from weakref import WeakKeyDictionary, proxy

from ...methods.graphs.clustering import restricted
from ...methods.graphs.graph import Graph
from ...methods.method import Method
from ...methods.outside.algorithm import Algorithm
from ..execution.subject import SEEDS, Call, Outcome, Subject
from ..model.case import Case
from ..model.results import AGREES_WITH, Verdict, Violation
from .axiom import Axiom, Effort, Inputs
from .graph.base import is_simple, simple_graphs
from .own.calling import READS_LABELS, StatementFault, renumberings
from .panels import answer_panel

#: An outside method's freedom from labels is tested up to this size.
_LABEL_TEST_NODES = 4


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
        limits = ["with the seeds 0 to 4"] * other.seeded
        limits += ["on connected graphs only"] * (other.domain == "connected")
        scope = f"{other.name} {' and '.join(limits)}" * bool(limits)
        return Inputs(simple_graphs, simple=True, scope=scope)

    def covers(self, method: Method, n: int) -> bool:
        other: Method = method.companions[self.name]
        return super().covers(method, n) and other.label_free and not other.seeded

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        other = self._borrowed(subject)
        if other.method.outside and other.method.label_free and graph.n <= _LABEL_TEST_NODES:
            _test_labels(other, graph)
        yield Case(graph)

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        """The answers of a method that takes a seed are those of all the seeds."""
        if not is_simple(graph := case.graph):
            return None
        both = subject, self._borrowed(subject)
        # The one with no tie is quickest to list.
        listed, asked = sorted(both, key=lambda one: one.answers(graph, 0).tied)
        for clustering in (c for seed in _seeds(listed) for c in listed.clusterings(graph, seed)):
            if any(clustering in asked.answers(graph, seed) for seed in _seeds(asked)):
                return None
        first, second = (answer_panel(one, one.method.name, graph, 0) for one in both)
        seeded = any(one.method.seeded for one in both)
        summary = f"They share no answer{', with any of the seeds 0 to 4' * seeded}."
        return Violation(Verdict.REFUTED, summary, (first, second))

    def _borrowed(self, subject: Subject) -> Subject:
        others = _BORROWED.setdefault(subject, {})
        if self.name not in others:
            others[self.name] = _Borrowed(proxy(subject), subject.method.companions[self.name])
        return others[self.name]


def _seeds(subject: Subject) -> tuple[int, ...]:
    """A function that takes no seed may still draw on the global generators, which get it."""
    return SEEDS if isinstance(subject.method, Algorithm) else subject.seeds


def _test_labels(other: Subject, graph: Graph) -> None:
    """The search tests only the first method's freedom from labels, and a proof needs both."""
    answers = list(other.clusterings(graph, 0))
    for order, moved in renumberings(graph):
        if {restricted(c, order) for c in answers} != set(other.clusterings(moved, 0)):
            did = f"is declared label_free, but {READS_LABELS}"
            raise StatementFault.on(graph, f"the method {other.method.name}", did)


class _Borrowed(Subject):
    """The other method. Its calls are watched as the first's are, but not held against that."""

    def __init__(self, host: Subject, other: Method) -> None:
        self._host = host
        engine = host.method.engine
        super().__init__(other.on_engine(engine) if engine != "auto" else other, host.timeout)

    def call(self, call: Call, action: Callable[[], Outcome]) -> Outcome:
        return self._host.call(call._replace(of_aim=True), action)


_BORROWED = WeakKeyDictionary[Subject, dict[str, Subject]]()
