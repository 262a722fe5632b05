"""The method under test, as axioms see it."""

import math
import pickle
import time
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar, cast

from ...methods.answers import UNLIMITED, Answers, Clock
from ...methods.errors import InputError, MethodFault, TooLarge
from ...methods.graphs.clustering import Clustering
from ...methods.graphs.graph import Graph
from ...methods.graphs.numbers import Score
from ...methods.method import Method
from ...methods.outside.algorithm import Algorithm
from ..model.case import Case
from .limits import PATIENCE, TIMEOUT

Outcome = TypeVar("Outcome")

SEEDS = (0, 1, 2, 3, 4)
#: The most tied answers on one graph that are gone through one by one.
MAX_TIES = 25_000


class Call(NamedTuple):
    """One use of the method: for its answers on a graph, or for the score of a clustering."""

    graph: Graph
    seed: int = 0
    clustering: Clustering | None = None
    #: The global random generators are seeded with `seed + repeat` before outside code runs.
    repeat: int = 0
    #: Whether it is a call of what the method aims at or is compared with, and not of the method.
    of_aim: bool = False
    #: For a call of a user's axiom or predicate, words for that. It may itself call the method.
    statement: str = ""

    def as_case(self, seeded: bool) -> Case:
        """The case that makes this call again."""
        seed = self.seed if seeded else self.seed + self.repeat or None
        return Case(self.graph, self.clustering, seed=seed)


class _Observed(Answers):
    """A function's answer, and the graph that it was given if the call may have changed that."""

    network: Any


def fingerprint(network: Any) -> bytes:
    """Equal ones show quickly that a networkx graph has not changed. Unequal ones show nothing."""
    try:
        return pickle.dumps((network._node, network._adj, network.graph))
    except Exception:
        return b""


class Subject:
    """Every call of the method goes through here, so that no fault goes unseen.

    Its methods raise `OutsideDomain`, `TooLarge`, or `MethodFault` if the method itself fails.
    """

    def __init__(self, method: Method, timeout: float = TIMEOUT) -> None:
        self._forgetful, self.method = method, method.remembering()
        #: The seconds that one call may take, and the time by which all must have ended.
        self.timeout, self.deadline = timeout, math.inf
        self.seeds = SEEDS if method.seeded else SEEDS[:1]
        self.batch_deadline = math.inf
        # A batch answers every graph, also those that the domain leaves out.
        self.batch = self.method.batch(self._watch) if method.domain == "any" else None
        # Outside code is slow to ask again, while an exact method's answers hold on to a solver.
        remembered = 2**14 if method.outside and not method.exact else 128
        #: `fresh_answers`, but asking only once for each graph and seed.
        self.answers = lru_cache(remembered)(self.fresh_answers)
        self._gave_up_on: Graph | None = None
        #: Whether questions to another process wait for `surprises`, which asks them all at once.
        self.postponing = False
        #: Whether each call of a function also serves `network_after`.
        self.observing = False
        #: Each fault that has been raised since this list was last emptied.
        self.faults: list[tuple[MethodFault, Call]] = []

    def fresh_answers(self, graph: Graph, seed: int, repeat: int | None = None) -> Answers:
        """The answers from a new call. One that is a `repeat` shares no memo with earlier ones."""
        method = self.method if repeat is None else self._forgetful
        method.require_domain(graph)
        call = Call(graph, seed, None, repeat or 0)
        if type(method) is Algorithm:
            network = method.network(graph)
            before = fingerprint(network) if self.observing and not repeat else None
            answer = self.call(call, partial(method.run, graph, network, seed))
            if before is None:
                return Answers((answer,))
            observed = _Observed((answer,))
            observed.network = None if before and fingerprint(network) == before else network
            return observed
        if graph != self._gave_up_on:  # or each axiom would wait for it in turn
            answers = self.call(call, partial(method.answers, graph, seed, self._clock(graph)))
            if not answers.undecided and (answers.proven or not method.exact):
                return self._watched(answers, call)
        self._gave_up_on = graph
        raise TooLarge(f"{method.name} is not certain of its answer on {graph.n:,} nodes")

    def network_after(self, graph: Graph, seed: int) -> Any:
        """The networkx graph that a function was given, as its call left it. None if untouched."""
        self.observing = True
        if type(answers := self.answers(graph, seed)) is not _Observed:
            answers = self.fresh_answers(graph, seed)
        return cast(_Observed, answers).network

    def clusterings(self, graph: Graph, seed: int) -> Iterator[Clustering]:
        answers = iter(self.answers(graph, seed))
        yield from (answer.clustering for answer in islice(answers, MAX_TIES))
        if next(answers, None):
            raise TooLarge(f"more than {MAX_TIES:,} answers are tied")

    def score(self, graph: Graph, clustering: Clustering) -> Score:
        """The raw score of any clustering, for a method that has an objective."""
        assert self.method.objective
        scoring = partial(self.method.objective.score, graph, clustering)
        return self.call(Call(graph, 0, clustering), scoring)

    def answer_elsewhere(
        self, graph: Graph, seed: int, hash_seed: int, expected: Clustering
    ) -> Clustering:
        """The first answer in another process with this PYTHONHASHSEED.

        It is the `expected` one if there can be no such process, and while `postponing`.
        """
        return expected

    def surprises(self) -> list[Call]:
        """Make the calls that were postponed, and give those that did not answer as expected."""
        return []

    def call(self, call: Call, action: Callable[[], Outcome]) -> Outcome:
        """Do what `call` stands for. Whatever goes wrong in it is the fault of the code called."""
        try:
            return self._attempt(call, action)
        except InputError:
            raise
        except Exception as error:
            fault = error if isinstance(error, MethodFault) else MethodFault.crash(error)
            if not call.statement:
                self.faults.append((fault, call))
            raise fault from None

    def _watched(self, answers: Answers, call: Call) -> Answers:
        return answers

    def _watch(self, graph: Graph, action: Callable[[], Outcome], /) -> Outcome:
        if time.monotonic() > self.batch_deadline:
            raise TooLarge("time ran out in the middle of a batch")
        return self.call(Call(graph), action)

    def _attempt(self, call: Call, action: Callable[[], Outcome]) -> Outcome:
        return action()

    def _clock(self, graph: Graph) -> Clock:
        """Built-in code cannot be killed, so on a large graph it is told when to give up."""
        if graph.n <= self.method.quick_up_to or self.method.outside:
            return UNLIMITED
        return Clock(min(self.deadline, time.monotonic() + PATIENCE * self.timeout))
