"""The caller's hold on one worker: waiting for its messages, and watching each of its calls."""

import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple, TypeAlias

import psutil

from ...methods.errors import OutOfTime
from . import worker
from .board import Board, Post
from .launcher import Launcher
from .limits import FEW_ITEMS, Limits, Meter, Patience, family, memory_of
from .subject import Call

Resource: TypeAlias = Literal["time", "memory"]

DIED = "its process ended"
_LOAD_SECONDS = 300
_SHORTEST_WAIT, _LONGEST_WAIT = 0.02, 0.1
#: Measuring takes a millisecond, so calls that end between two looks are measured only this often.
_SECONDS_UNMEASURED = 0.5


class Overrun(NamedTuple):
    """The call that is on the board has passed a limit."""

    passed: Resource
    patience: Patience


@cache
def _lock_file(process: int) -> IO[bytes]:
    """The file by which all the workers of one caller take their turns."""
    return tempfile.TemporaryFile()


class Supervisor:
    def __init__(self, launcher: Launcher, quiet: bool, preload: list[str]) -> None:
        """Start a worker. What it prints goes to standard error, unless it is to be `quiet`."""
        self._launcher, self._usual_memory, self._measured_at = launcher, 0, 0.0
        #: Whether loading gave any variable the caller's value, in place of the imported one.
        self.altered = False
        self.line, far_end = Pipe()
        with far_end, tempfile.TemporaryFile() as shared, Path(os.devnull).open("w") as nowhere:
            shared.truncate(Board.SIZE)
            self.board = Board(shared.fileno())
            descriptors = (
                far_end.fileno(),
                shared.fileno(),
                _lock_file(os.getpid()).fileno(),
                nowhere.fileno() if quiet else 2,
            )
            self._process = psutil.Process(launcher.fork(worker.main, descriptors, preload))

    def load(self, setup: worker.Setup) -> str | None:
        """Have the worker import the method, and return what went wrong, if anything."""
        try:
            self.line.send(setup)
            if not self.line.poll(_LOAD_SECONDS):
                return f"importing it took more than {_LOAD_SECONDS} s"
            reply: str | bool = self.line.recv()
        except (EOFError, OSError):
            return DIED
        self.note_memory()
        self.altered = reply is True
        return reply if isinstance(reply, str) else None

    def note_memory(self) -> None:
        """What the worker holds now is not counted against any call."""
        self._usual_memory = memory_of(family(self._process))

    def receive(
        self,
        limits: Limits,
        patience: Patience,
        first_calls: int,
        deadline: Callable[[], float],
        suspect: Callable[[Call], None] | None,
    ) -> Any:
        """The worker's next message, an `Overrun`, or None if it has died.

        Its `first_calls` get the long limit. `suspect` is told once of a call that is within its
        limit, but takes far longer than any before. That call is left to run.
        """
        watched, since, meter = self.board.read(), time.monotonic(), Meter()
        while True:
            pause = min(_LONGEST_WAIT, max(_SHORTEST_WAIT, (time.monotonic() - since) / 4))
            try:
                if self.line.poll(pause):
                    return self.line.recv()
                # Its line stays open if it has left forks of its own behind.
                if self._process.status() == psutil.STATUS_ZOMBIE:
                    return None
            except (EOFError, OSError, psutil.NoSuchProcess):
                return None
            if time.monotonic() > deadline():
                raise OutOfTime("the time limit came before the method gave an answer")
            if (post := self.board.read()).serial != watched.serial:
                if watched.serial > first_calls and watched.items <= FEW_ITEMS:
                    limits.slowest = max(limits.slowest, meter.seconds)
                watched, since, meter = post, time.monotonic(), Meter()
                if since < self._measured_at + _SECONDS_UNMEASURED:
                    continue
            if post.running:
                allowed = Patience.LONG if post.serial <= first_calls or post.patient else patience
                passed = self._passed(limits, allowed, post, meter)
                if passed and self._freeze_in(post):
                    return Overrun(passed, allowed)
                is_odd = allowed is Patience.NORMAL and limits.is_odd(meter.seconds, post.items)
                if suspect and is_odd and self._freeze_in(post):
                    call = self.board.latest_call()
                    with suppress(psutil.Error):
                        self._process.resume()
                    suspect(call)
                    suspect = None

    def kill(self) -> int | None:
        """End it with all that it started. Returns its exit status, if the launcher still lives."""
        for process in family(self._process):
            with suppress(psutil.Error):
                process.kill()
        self.line.close()
        try:
            return self._launcher.reap(self._process.pid)
        except ConnectionError:
            return None

    def _passed(
        self, limits: Limits, patience: Patience, post: Post, meter: Meter
    ) -> Resource | None:
        processes, most = family(self._process), self._usual_memory + limits.memory(patience)
        self._measured_at = time.monotonic()
        meter.update(processes, counts=not post.off_the_clock)
        if meter.seconds > limits.seconds(patience, post.items):
            return "time"
        if memory_of(processes) > most and memory_of(processes, apportioned=True) > most:
            return "memory"
        return None

    def _freeze_in(self, post: Post) -> bool:
        """Suspend the worker, unless it moved on from this call while it was being measured."""
        with suppress(psutil.Error):
            self._process.suspend()
            now = self.board.read()
            if now.running and now.serial == post.serial:
                return True
            self._process.resume()
        return False
