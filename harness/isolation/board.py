"""The memory in which a child tells its supervisor what it is doing, without waking it."""

import mmap
import struct
from enum import IntEnum
from typing import NamedTuple


class Pace(IntEnum):
    """How long a call is waited for. `Limits` turns these into seconds."""

    HASTY = 0
    NORMAL = 1
    PATIENT = 2


class Post(NamedTuple):
    #: How many calls this child has begun.
    serial: int
    #: The hash of the latest, which is the same in every child of one supervisor.
    key: int
    #: Its graph's nodes and edges.
    size: int
    pace: int
    running: bool
    compiling: bool


_POST, _LENGTH = struct.Struct("4q??"), struct.Struct("q")
_PROGRESS_AT = _POST.size + _LENGTH.size
#: Pages that are never written cost nothing.
_ROOM = 2**26


class Board:
    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, _ROOM)
        self._serial = 0

    def begin(self, key: int, size: int, pace: Pace) -> None:
        self._serial += 1
        _POST.pack_into(self._memory, 0, self._serial, key, size, pace, True, False)

    def end(self) -> None:
        self._memory[_POST.size - 2] = False

    def note_compiling(self, compiling: bool) -> None:
        self._memory[_POST.size - 1] = compiling

    def read(self) -> Post:
        return Post(*_POST.unpack_from(self._memory))

    def save(self, progress: bytes) -> None:
        """Note how far the job has come. A kill in the middle of this leaves no note."""
        if _PROGRESS_AT + len(progress) <= _ROOM:
            _LENGTH.pack_into(self._memory, _POST.size, 0)
            self._memory[_PROGRESS_AT : _PROGRESS_AT + len(progress)] = progress
            _LENGTH.pack_into(self._memory, _POST.size, len(progress))

    def progress(self) -> bytes:
        (length,) = _LENGTH.unpack_from(self._memory, _POST.size)
        return self._memory[_PROGRESS_AT : _PROGRESS_AT + length]
