"""Workers of one caller take turns at the calls that use files, so that none disturbs another.

A correct method may keep a cache on disk, or send each graph through one file. Python tells of each
such step before it is taken (see `sys.addaudithook`). The call then waits for a lock, and holds it
to its end. Temporary files with names of their own need none. What compiled code or another program
does is not seen from here.
"""

import fcntl
import mmap
import os
import sys
import tempfile
from collections import deque
from typing import Any

from .board import Board, Contact

#: These events name a path first.
_ON_PATHS = {"open", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.link", "os.symlink"}
_ALWAYS = {"sqlite3.connect", "socket.bind"}
_TEMPORARY = {"tempfile.mkstemp", "tempfile.mkdtemp"}
_PROGRAMS = {"subprocess.Popen", "os.system", "os.posix_spawn"}
_EVENTS = _ON_PATHS | _ALWAYS | _TEMPORARY | _PROGRAMS
_SYSTEM, _MODULES = ("/dev/", "/proc/", "/sys/"), (".py", ".pyc")
_TEMPORARY_KEPT, _COUNT_BYTES = 32, 8


class Turns:
    def __init__(self, lock_descriptor: int, board: Board) -> None:
        self._lock, self._board, self._process = lock_descriptor, board, os.getpid()
        self._private = deque[str](maxlen=_TEMPORARY_KEPT)
        self._folder = tempfile.gettempdir()
        self.is_holding = self._overtaken = False
        # The lock's file counts the turns of all workers.
        os.ftruncate(lock_descriptor, _COUNT_BYTES)
        self._taken = memoryview(mmap.mmap(lock_descriptor, _COUNT_BYTES)).cast("q")
        self._taken_before = 0

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _EVENTS:
                self._before(event, arguments[0])

        sys.addaudithook(hook)

    def begin(self) -> None:
        self._taken_before = self._taken[0]

    def note_failure(self) -> None:
        """A look at whether a file exists takes no turn, so what a call saw may have been stale."""
        if self.is_holding and self._overtaken:
            self._board.note(Contact.RACE)

    def release(self) -> None:
        self.is_holding = False
        fcntl.lockf(self._lock, fcntl.LOCK_UN)

    def _before(self, event: str, subject: Any) -> None:
        # A fork of the method's own is covered by its parent's turn, and would wait for that.
        if self.is_holding or os.getpid() != self._process or not self._board.read().running:
            return
        if event in _TEMPORARY:
            self._private.append(os.fsdecode(subject))
        elif event in _PROGRAMS:
            self._board.note(Contact.RACE)
        elif event in _ALWAYS or self._is_shared(subject):
            self._board.note(Contact.FILES)
            self._board.stop_the_clock(1)
            try:
                fcntl.lockf(self._lock, fcntl.LOCK_EX)
            finally:
                self._board.stop_the_clock(-1)
            self.is_holding, self._overtaken = True, self._taken[0] != self._taken_before
            self._taken[0] += 1
            if not self._board.read().running:  # a thread of the method's has outlasted the call
                self.release()

    def _is_shared(self, path: object) -> bool:
        if not isinstance(path, str | bytes | os.PathLike):  # a descriptor, as of a pipe
            return False
        name = os.fsdecode(path)
        is_private = name == self._folder or name.startswith((*_SYSTEM, *self._private))
        return not (is_private or name.endswith(_MODULES))
