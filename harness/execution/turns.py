"""Workers of one caller take turns at the calls that use files, so that none disturbs another.

A correct method may keep a cache on disk, or send each graph through one file. Python tells of each
such step before it is taken (see `sys.addaudithook`). The call then waits for a lock, and holds it
to its end. Temporary files with names of their own need none. What compiled code or another program
does is not seen from here.
"""

import fcntl
import os
import sys
import tempfile
from collections import deque
from typing import Any

from .board import Board

#: These events name a path first.
_ON_PATHS = {"open", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.link", "os.symlink"}
_ALWAYS = {"sqlite3.connect", "socket.bind"}
_TEMPORARY = {"tempfile.mkstemp", "tempfile.mkdtemp"}
_PROGRAMS = {"subprocess.Popen", "os.system", "os.posix_spawn"}
_EVENTS = _ON_PATHS | _ALWAYS | _TEMPORARY | _PROGRAMS
_SYSTEM, _MODULES = ("/dev/", "/proc/", "/sys/"), (".py", ".pyc")
_TEMPORARY_KEPT = 32


class Turns:
    def __init__(self, lock_descriptor: int, board: Board) -> None:
        self._lock, self._board, self._process = lock_descriptor, board, os.getpid()
        self._private = deque[str](maxlen=_TEMPORARY_KEPT)
        self._folder = tempfile.gettempdir()
        self.is_holding = False

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _EVENTS:
                self._before(event, arguments[0])

        sys.addaudithook(hook)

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
            self._board.note_reaching_out()
        elif event in _ALWAYS or self._is_shared(subject):
            self._board.note_reaching_out()
            self._board.stop_the_clock(1)
            try:
                fcntl.lockf(self._lock, fcntl.LOCK_EX)
            finally:
                self._board.stop_the_clock(-1)
            self.is_holding = True
            if not self._board.read().running:  # a thread of the method's has outlasted the call
                self.release()

    def _is_shared(self, path: object) -> bool:
        if not isinstance(path, str | bytes | os.PathLike):  # a descriptor, as of a pipe
            return False
        name = os.fsdecode(path)
        is_private = name == self._folder or name.startswith((*_SYSTEM, *self._private))
        return not (is_private or name.endswith(_MODULES))
