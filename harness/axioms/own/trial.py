"""One run of an axiom's function, with the `method`, `choose` and `score` that it may ask for."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple, TypeVar

from ....methods.answers import Answer, Answers, Clusterings, Clusters, NodeSets
from ....methods.centres.method import CentreMethod
from ....methods.errors import InputError, MethodFault, OutsideDomain, TooLarge
from ....methods.graphs.clustering import Clustering
from ....methods.graphs.graph import Graph
from ....methods.graphs.numbers import Score
from ....methods.method import Method
from ....methods.objectives.optimiser import beats, usual_magnitude
from ...execution.subject import Subject
from ..implementation.base import true_score
from .asking import read_for
from .calling import Lent, StatementFault, call_on, has_assertion, truth

Option = TypeVar("Option")

#: What a function can ask for by the names of its parameters, after the graph and the clustering.
TOOLS = ("method", "choose", "score", "lengths")
_MOST_OPTIONS = 100_000
#: One run may use its tools this often. Each use starts its time limit anew, so this ends a loop.
_MOST_USES = 200_000


class Statement(NamedTuple):
    """An axiom's function, and how it is called."""

    words: str
    function: Callable[..., object]
    tools: tuple[str, ...]
    weighted: bool


class _NoOptions(BaseException):
    """It is no `Exception`, so that the function's own handlers let it through."""


class _Rounded(float):
    """A score that ties with any from which it differs only by rounding."""

    #: That of the terms which were summed.
    size = 1.0

    def __gt__(self, other: Any) -> bool:
        return beats(float(self), _plain(other), self.size)

    def __lt__(self, other: Any) -> bool:
        return beats(_plain(other), float(self), self.size)

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Real) and not (self < other or self > other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = float.__hash__


def _plain(score: Score) -> Score:
    return float(score) if isinstance(score, float) else score


class Trial:
    """Making one runs the function. Choice number i is option `picks[i]`, or else the first."""

    def __init__(
        self,
        statement: Statement,
        subject: Subject,
        graph: Graph,
        clustering: Clustering,
        seed: int,
        picks: Sequence[int] = (),
    ) -> None:
        self._statement, self._subject, self._graph = statement, subject, graph
        self._seed, self._given_picks, self._uses = seed, picks, 0
        #: Whether the axiom is broken, with the message of its assertion if it has one.
        self.broken, self.message = False, ""
        #: Whether some choice had no options, so that this is no case at all.
        self.void = False
        #: What kept the run from deciding anything.
        self.error: InputError | MethodFault | None = None
        #: For each choice: which option it was, of how many, and the option itself.
        self.picks: list[int] = []
        self.widths: list[int] = []
        self.chosen: list[object] = []
        #: The graphs that the method was asked about, each with the function's names for its nodes.
        self.asked: list[tuple[Graph, Sequence[Hashable]]] = []
        self._lent, faults = Lent(graph, statement.weighted), len(subject.faults)
        try:
            call_on(subject, statement.words, self._lent, self._runner(clustering))
        except (OutsideDomain, TooLarge, MethodFault) as error:
            self.error = self.error or error
        if not self.error and len(subject.faults) > faults:  # the function caught it
            self.error = subject.faults[faults][0]
        if isinstance(self.error, StatementFault):
            raise self.error
        self.void &= not self.error
        self.broken &= not (self.error or self.void)

    def _runner(self, clustering: Clustering) -> Callable[[Any], None]:
        def run(network: Any) -> None:
            tools = {name: getattr(self, name) for name in self._statement.tools}
            try:
                holds = self._statement.function(network, Clusters(map(set, clustering)), **tools)
            except _NoOptions:
                return
            except AssertionError as failed:
                self.broken, self.message = True, str(failed)
                return
            if holds is not None or not has_assertion(self._statement.function):
                self.broken = not truth(holds, self._graph, self._statement.words)

        return run

    @property
    def lengths(self) -> bool:
        """Whether the method reads a weight as a length, so that a smaller one binds more."""
        return isinstance(self._subject.method, CentreMethod)

    def method(self, H: Any) -> Sequence[NodeSets]:
        """The method's answers on a graph."""
        named, graph = self._read(H, self._subject.method)
        if not graph.n:
            return Clusterings(graph, Answers([Answer(())]))
        try:
            answers = self._subject.answers(graph, self._seed)
        except (OutsideDomain, TooLarge, MethodFault) as error:
            self.error = self.error or error  # even if the function catches it
            raise
        self.asked.append((graph, named.names))
        return Clusterings(named, answers)

    def score(self, H: Any, clustering: Iterable[Iterable[Hashable]]) -> Score:
        """The score of any clustering of a graph, with the sign that makes higher better."""
        method = self._subject.method
        named, graph = self._read(H, scoring := method.aim or method)
        if (numbered := named.numbered(filter(None, map(list, clustering)))) is None:
            raise ValueError("score() was given clusters that do not hold each node exactly once")
        assert scoring.objective
        gain = scoring.objective.gain(true_score(self._subject, graph, numbered))
        if isinstance(gain, float):
            gain = _Rounded(gain)
            gain.size = usual_magnitude(scoring.objective, graph)
        return gain

    def choose(self, options: Iterable[Option]) -> Option:
        """One of the options. Other runs get the others."""
        self._count_use()
        if not (listed := list(islice(options, _MOST_OPTIONS + 1))):
            self.void = True
            raise _NoOptions
        if len(listed) > _MOST_OPTIONS:
            self.error = TooLarge(f"choose() was given more than {_MOST_OPTIONS:,} options")
            raise self.error
        position = len(self.picks)
        pick = self._given_picks[position] if position < len(self._given_picks) else 0
        self.picks.append(pick := pick % len(listed))
        self.widths.append(len(listed))
        option = listed[pick]  # which the function may go on to change
        self.chosen.append(copy(option) if isinstance(option, set | list | dict) else option)
        return option

    def _read(self, H: Any, reader: Method) -> tuple[Graph, Graph]:
        """The graph under the function's names for its nodes, and as `reader` gets it."""
        self._count_use()
        if H is self._lent.network and not self._lent.changed_part():  # an edit may yet be undone
            return self._graph, self._graph
        try:
            return read_for(reader, H)
        except (OutsideDomain, TooLarge) as error:
            self.error = self.error or error  # even if the function catches it
            raise
        except InputError as error:
            did = f"asked about what no method takes ({error})"
            self.error = StatementFault.on(self._graph, self._statement.words, did)
            raise self.error from None

    def _count_use(self) -> None:
        self._uses += 1
        if self._uses > _MOST_USES:
            did = f"used method, choose and score more than {_MOST_USES:,} times in one run"
            self.error = StatementFault.on(self._graph, self._statement.words, did)
            raise self.error
