"""Where a worker posts each call, so that the caller can time it and knows what to blame."""

import mmap
import pickle
import struct
from enum import IntEnum
from typing import NamedTuple

from ...methods.graphs.graph import Graph
from .subject import Call


class Contact(IntEnum):
    """How far a method's calls are known to reach beyond their own process."""

    NONE = 0
    #: They use files, and so may keep state on disk.
    FILES = 1
    #: One may have raced another: it ran a program, or failed after another's turn came first.
    RACE = 2


class Post(NamedTuple):
    #: How many calls this worker has begun.
    serial: int
    #: The nodes and edges of the latest one's graph.
    items: int
    #: The bytes that the call itself takes on the board.
    length: int
    #: Whether it always gets the long limit.
    patient: bool
    running: bool
    #: Whether it is compiling or waiting for its turn, which is never a hang.
    off_the_clock: bool


class Board:
    """Shared memory in which a worker says what it is doing, without waking the caller."""

    #: Pages that are never written cost nothing.
    SIZE = 2**28
    _POST = struct.Struct("3q???")

    def __init__(self, descriptor: int) -> None:
        self._memory, self._serial, self._stops = mmap.mmap(descriptor, self.SIZE), 0, 0

    def begin(self, call: Call) -> None:
        graph, start = call.graph, self._POST.size
        fields = graph.n, graph.edges, graph.weights, graph.labels, graph.node_weights
        data = pickle.dumps((fields, call[1:]))
        self._memory[start : start + len(data)] = data
        self._serial += 1
        items = graph.n + len(graph.edges)
        post = self._serial, items, len(data), call.statement, True, False
        self._POST.pack_into(self._memory, 0, *post)

    def end(self) -> None:
        self._memory[self._POST.size - 2] = False

    def note(self, contact: Contact) -> None:
        self._memory[-1] = max(contact, self._memory[-1])

    @property
    def contact(self) -> Contact:
        """The most that any call has had."""
        return Contact(self._memory[-1])

    def stop_the_clock(self, by: int) -> None:
        """1 stops it and −1 takes that back. The two nest."""
        self._stops += by
        self._memory[self._POST.size - 1] = self._stops > 0

    def read(self) -> Post:
        return Post(*self._POST.unpack_from(self._memory))

    def latest_call(self) -> Call:
        """The worker must have died or been suspended, or it might be writing the next."""
        start = self._POST.size
        fields, rest = pickle.loads(self._memory[start : start + self.read().length])
        return Call(Graph(*fields), *rest)
