"""Cutting short, from inside the worker, the calls of a method that is already known to hang.

Such a method may hang on hundreds of inputs, and to wait for each and replace the worker would take
most of a search. An interrupted call proves nothing: its case is only skipped. Compiled code is
deaf to this, and is still killed from outside.
"""

import gc
import signal
from collections.abc import Callable
from contextlib import suppress

from ...methods.errors import FatalFault
from .board import Board
from .limits import OUT_OF_TIME
from .subject import Call, Outcome

#: A call may compute for this many times as long as one on the smallest of graphs takes, and at
#: least for these seconds. It gets as much again for each time this many nodes and edges.
_SMALL_CALLS, _LEAST_SECONDS, _ITEMS = 20, 0.005, 30


class _Interrupted(BaseException):
    """It is no `Exception`, so that the method's own handlers let it through."""


class Interrupter:
    def __init__(self, board: Board) -> None:
        self._board, self._seconds = board, 0.0
        self._armed = self._rang = False
        self._left, self._interrupted = 0.0, set[Call]()
        gc.callbacks.append(self._pause)

    def adjust(self, overhead: float) -> None:
        """Set the limit from the seconds of a call on the smallest of graphs."""
        self._seconds = max(_LEAST_SECONDS, _SMALL_CALLS * overhead)
        signal.signal(signal.SIGVTALRM, self._ring)

    def run(self, call: Call, action: Callable[[], Outcome]) -> Outcome:
        """Raises the fault of a hang if the time runs out, whatever the action makes of that."""
        if call not in self._interrupted:
            items = call.graph.n + len(call.graph.edges)
            seconds = self._seconds * (1 + items / _ITEMS)
            with suppress(_Interrupted):
                return self._timed(action, seconds)
            self._interrupted.add(call)
        raise FatalFault("terminates", "hang", OUT_OF_TIME)

    def _timed(self, action: Callable[[], Outcome], seconds: float) -> Outcome:
        self._armed, self._rang = True, False
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        try:
            return action()
        finally:
            self._armed = False
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            if self._rang:
                raise _Interrupted

    def _pause(self, phase: str, details: object) -> None:
        """The time that the garbage collector takes is not the call's."""
        if self._armed:
            seconds = self._left if phase == "stop" else 0
            self._left, _ = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)

    def _ring(self, number: int, frame: object) -> None:
        if self._armed and not self._board.read().compiling:
            self._rang = True
            raise _Interrupted
