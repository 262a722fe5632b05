"""The method under test, as axioms see it."""

import math
import time
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple, TypeVar

from ...methods.answers import UNLIMITED, Answers, Clock
from ...methods.errors import InputError, MethodFault, TooLarge
from ...methods.graphs.clustering import Clustering
from ...methods.graphs.graph import Graph
from ...methods.graphs.numbers import Score
from ...methods.method import Method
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
    #: Whether it is a call of the objective that the method aims at, and so not of the method.
    of_aim: bool = False

    def as_case(self, seeded: bool) -> Case:
        """The case that makes this call again."""
        seed = self.seed if seeded else self.seed + self.repeat or None
        return Case(self.graph, self.clustering, seed=seed)


class Subject:
    """Every call of the method goes through here, so that no fault goes unseen.

    Its methods raise `OutsideDomain`, `TooLarge`, or `MethodFault` if the method itself fails.
    """

    def __init__(self, method: Method, timeout: float = TIMEOUT) -> None:
        self._forgetful, self.method = method, method.remembering()
        #: The seconds that one call may take, and the time by which all must have ended.
        self.timeout, self.deadline = timeout, math.inf
        self.seeds = SEEDS if method.seeded else SEEDS[:1]
        # A batch answers every graph, also those that the domain leaves out.
        self.batch = self.method.batch(self._watch) if method.domain == "any" else None
        # Outside code is slow to ask again, while an exact method's answers hold on to a solver.
        remembered = 2**16 if method.outside and not method.exact else 128
        #: `fresh_answers`, but asking only once for each graph and seed.
        self.answers = lru_cache(remembered)(self.fresh_answers)
        self._gave_up_on: Graph | None = None
        #: Each fault that has been raised since this list was last emptied.
        self.faults: list[tuple[MethodFault, Call]] = []

    def fresh_answers(self, graph: Graph, seed: int, repeat: int | None = None) -> Answers:
        """The answers from a new call. One that is a `repeat` shares no memo with earlier ones."""
        method = self.method if repeat is None else self._forgetful
        method.require_domain(graph)
        if graph != self._gave_up_on:  # or each axiom would wait for it in turn
            call = Call(graph, seed, None, repeat or 0)
            answers = self.call(call, partial(method.answers, graph, seed, self._clock(graph)))
            if not answers.undecided and (answers.proven or not method.exact):
                return answers
        self._gave_up_on = graph
        raise TooLarge(f"{method.name} is not certain of its answer on {graph.n:,} nodes")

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

    def answer_elsewhere(self, graph: Graph, seed: int, hash_seed: int) -> Clustering | None:
        """The first answer in another process with this PYTHONHASHSEED, if there can be one."""
        return None

    def call(self, call: Call, action: Callable[[], Outcome]) -> Outcome:
        """Do what `call` stands for. Whatever goes wrong in it is the fault of the code called."""
        try:
            return self._attempt(call, action)
        except InputError:
            raise
        except Exception as error:
            fault = error if isinstance(error, MethodFault) else MethodFault.crash(error)
            self.faults.append((fault, call))
            raise fault from None

    def _watch(self, graph: Graph, action: Callable[[], Outcome], /) -> Outcome:
        return self.call(Call(graph), action)

    def _attempt(self, call: Call, action: Callable[[], Outcome]) -> Outcome:
        return action()

    def _clock(self, graph: Graph) -> Clock:
        """Built-in code cannot be killed, so on a large graph it is told when to give up."""
        if graph.n <= self.method.quick_up_to or self.method.outside:
            return UNLIMITED
        return Clock(min(self.deadline, time.monotonic() + PATIENCE * self.timeout))
