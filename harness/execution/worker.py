"""The process in which outside code runs: it loads the method, and does the jobs it is sent."""

import faulthandler
import gc
import os
import random
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numba.core import event

from ...methods.answers import Answers, Engine
from ...methods.errors import InputError, MethodFault, TooLarge, describe
from ...methods.graphs.clustering import Clustering
from ...methods.graphs.graph import Graph
from ...methods.method import Method
from .board import Board
from .limits import Patience
from .own_modules import assigned
from .shipping import unpack
from .subject import Call, Outcome, Subject
from .turns import Turns

#: Whether this is a worker that is still importing the method.
loading = False
#: The method, for a worker that descends from a copy of the caller and so need not load it.
inherited: Method | None = None


class Setup(NamedTuple):
    """The first message to a worker."""

    parcel: bytes | None
    engine: Engine | None
    timeout: float
    #: For each call that has cost a worker: its fault, and the most patience that it was shown.
    fatal: Mapping[Call, tuple[MethodFault, Patience]]
    #: What the caller's interpreter has been set to.
    folder: str
    path: list[str]
    arguments: list[str]
    recursion_limit: int
    variables: dict[str, str]


class Request(NamedTuple):
    """Each later message."""

    job: Callable[[Subject], Iterator[Any]]
    patience: Patience
    #: The method is too slow to be called on a graph with this many nodes or more.
    too_many_nodes: float


class Yielded(NamedTuple):
    value: Any


class Question(NamedTuple):
    """The worker waits for the outcomes of these calls in another process."""

    calls: list[Call]
    hash_seed: int


class Ended(NamedTuple):
    """The job is over."""

    error: Exception | None = None


class _WatchedSubject(Subject):
    """A subject whose calls are posted on the board."""

    request: Request

    def __init__(
        self, method: Method, setup: Setup, board: Board, line: Connection, turns: Turns
    ) -> None:
        super().__init__(method, setup.timeout)
        self._fatal, self._board, self._line = setup.fatal, board, line
        #: For each call and hash seed, the expected answer and then the outcome, if it differs.
        self._postponed: dict[tuple[Call, int], Clustering] = {}
        self._surprises: dict[tuple[Call, int], Clustering | Exception | None] = {}
        self._turns = turns
        self._running: Call | None = None

    def answer_elsewhere(
        self, graph: Graph, seed: int, hash_seed: int, expected: Clustering
    ) -> Clustering:
        asked = (call := Call(graph, seed)), hash_seed
        if self.postponing:
            self._postponed[asked] = expected
            return expected
        reply = self._surprises.pop(asked, None) or self._ask([call], hash_seed)[0]
        if isinstance(reply, MethodFault):
            self.faults.append((reply, call))
        if isinstance(reply, Exception):
            raise reply
        return reply or expected

    def surprises(self) -> list[Call]:
        expected, self._postponed, self._surprises = self._postponed, {}, {}
        for hash_seed in {hash_seed for _, hash_seed in expected}:
            calls = [call for call, its_seed in expected if its_seed == hash_seed]
            for call, reply in zip(calls, self._ask(calls, hash_seed), strict=True):
                if reply not in (None, expected[call, hash_seed]):
                    self._surprises[call, hash_seed] = reply
        return [call for call, _ in self._surprises]

    def _ask(self, calls: list[Call], hash_seed: int) -> list[Clustering | Exception | None]:
        self._line.send(Question(calls, hash_seed))
        return list(self._line.recv())

    def _watched(self, answers: Answers, call: Call) -> Answers:
        if self.method.objective:
            return answers
        # A wrapper such as `cm` calls its base again when more answers are asked for.
        watched, rest = partial(self.call, call), iter(answers)
        return Answers(
            iter(lambda: watched(lambda: next(rest, None)), None),
            proven=answers.proven,
            bound=answers.bound,
            includes=lambda clustering: bool(watched(lambda: clustering in answers)),
        )

    def _attempt(self, call: Call, action: Callable[[], Outcome]) -> Outcome:
        graph, (_, patience, too_many) = call.graph, self.request
        if graph.n >= too_many:
            raise TooLarge(
                f"a call on {too_many:,} nodes passed a limit, and the method seems slow and not "
                "stuck, so it was given only smaller graphs; a longer --timeout would lift that"
            )
        if self._fatal and (known := self._fatal.get(call)) and known[1] >= patience:
            raise known[0].with_traceback(None)
        # The global generators are part of the input, so that a fault can be made to happen again.
        state = (call.seed + call.repeat) % 2**32
        random.seed(state)
        np.random.seed(state)
        self._turns.begin()
        self._board.begin(call)
        outer, self._running = self._running, call
        try:
            return action()
        except Exception:
            self._turns.note_failure()
            raise
        except BaseException as error:  # such as a panic in Rust; Ctrl-C never comes here
            raise MethodFault.crash(error) from None
        finally:
            self._running = outer
            self._board.begin(outer) if outer else self._board.end()
            if self._turns.is_holding:
                self._turns.release()


class _Compiling(event.Listener):
    """Tells the board while numba compiles, for this package or the user. That is never a hang."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def on_start(self, event: object) -> None:
        self._board.stop_the_clock(1)

    def on_end(self, event: object) -> None:
        self._board.stop_the_clock(-1)


def main(
    line_descriptor: int, board_descriptor: int, lock_descriptor: int, output: int
) -> NoReturn:
    """A worker's whole life. What the method prints goes to `output`."""
    line, board = Connection(line_descriptor), Board(board_descriptor)
    os.set_inheritable(line_descriptor, False)
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    for descriptor in (1, 2):
        os.dup2(output, descriptor)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or a kill would look like the method's exception
    faulthandler.disable()  # in a copy of the caller, it would write to the caller's terminal
    setup: Setup = line.recv()
    try:
        subject = _WatchedSubject(_loaded(setup), setup, board, line, Turns(lock_descriptor, board))
    except BaseException as error:
        line.send(describe(error))
        os._exit(1)
    event.register("numba:compiler_lock", _Compiling(board))
    gc.freeze()
    gc.set_threshold(20_000)  # remembered answers would be gone through again and again
    line.send(bool(assigned))
    while True:
        subject.request = line.recv()
        line.send(_do_job(subject, line))


def _loaded(setup: Setup) -> Method:
    global loading
    os.chdir(setup.folder)
    sys.path[:], sys.argv[:] = setup.path, setup.arguments
    sys.setrecursionlimit(setup.recursion_limit)
    os.environ.update(setup.variables)
    loading = True
    method = unpack(setup.parcel, in_worker=True) if setup.parcel else inherited
    loading = False
    assert method
    return method.on_engine(setup.engine) if setup.engine else method


def _do_job(subject: _WatchedSubject, line: Connection) -> Ended:
    try:
        for value in subject.request.job(subject):
            _flush()
            line.send(Yielded(value))
    except (InputError, MethodFault) as error:
        return Ended(error)
    except Exception:
        return Ended(RuntimeError(f"in the worker:\n{traceback.format_exc()}"))
    finally:
        _flush()
    return Ended()


def _flush() -> None:
    """A worker ends by being killed, which would lose what the method has printed."""
    with suppress(Exception):
        sys.stdout.flush()
