"""How much time and memory a call may take, and measuring what it has taken."""

import time
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum

import psutil

#: The seconds that a call of outside code may take, unless the user says otherwise.
TIMEOUT = 2.0
#: The long limit is this many timeouts.
PATIENCE = 10
#: What a call may add to the memory of its process and those that it starts.
MEMORY_BYTES = 2 * 2**30
_LONG_MEMORY_FACTOR = 4
#: Past this many nodes a correct method can run out of memory, as one with an n × n matrix does.
HUGE_NODES = 4500
#: The short limit is this share of the timeout, and more for each node and edge.
_SHORT_SHARE, _SECONDS_AN_ITEM = 1 / 20, 2e-4
#: A call on no more nodes and edges than this is odd at this many times the slowest.
FEW_ITEMS, _ODD = 200, 10
#: The most that one look at the clock can add, since the machine may have been asleep.
_LONGEST_TICK = 0.5


class Patience(IntEnum):
    """Which limits a call is held to."""

    #: While a hang is shrunk, and once one is confirmed.
    SHORT = 0
    NORMAL = 1
    #: For a call that may import or compile, for the user's own graph, and to confirm a hang.
    LONG = 2
    #: For real work on a network, which only a deadline or the machine's memory ends.
    UNLIMITED = 3


@dataclass
class Limits:
    timeout: float
    #: What the method takes on the smallest of graphs, as when it starts a program.
    overhead: float = 0
    #: The longest that a call on a small graph was seen to take, and still to end.
    slowest: float = 0

    def seconds(self, patience: Patience, items: int) -> float:
        """For a graph with this many nodes and edges."""
        short = min(self.timeout, self.timeout * _SHORT_SHARE + items * _SECONDS_AN_ITEM)
        limits = short, self.timeout, PATIENCE * self.timeout, float("inf")
        return limits[patience] + 2 * self.overhead

    def is_odd(self, seconds: float, items: int) -> bool:
        """Whether a call that is still in time has taken far longer than any like it."""
        usual = max(2 * self.seconds(Patience.SHORT, items), _ODD * self.slowest)
        return items <= FEW_ITEMS and seconds > usual

    def memory(self, patience: Patience) -> int:
        """In bytes. The machine is always left some of its own."""
        most = int(0.8 * psutil.virtual_memory().total)
        limits = MEMORY_BYTES, MEMORY_BYTES, _LONG_MEMORY_FACTOR * MEMORY_BYTES, most
        return min(most, limits[patience])


class Meter:
    """The time that one call has taken, with the programs that it starts.

    Time counts while it computes or sleeps, and not while it waits for a busy machine's cores.
    """

    def __init__(self) -> None:
        self._last: tuple[float, float] | None = None
        self.seconds = 0.0

    def update(self, processes: list[psutil.Process], counts: bool) -> None:
        now, cpu, runnable = time.monotonic(), 0.0, False
        for process in processes:
            with suppress(psutil.Error), process.oneshot():
                cpu += sum(process.cpu_times()[:4])
                runnable |= process.status() == psutil.STATUS_RUNNING
        if self._last and counts:
            passed, computed = min(now - self._last[0], _LONGEST_TICK), cpu - self._last[1]
            self.seconds += min(passed, max(0, computed)) if runnable else passed
        self._last = now, cpu


def memory_of(processes: list[psutil.Process], apportioned: bool = False) -> int:
    """Resident bytes. It is slower to have each shared page `apportioned`, and so counted once."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            if apportioned:
                full = process.memory_full_info()
                total += getattr(full, "pss", full.uss)  # only Linux has the first
            else:
                total += process.memory_info().rss
    return total


def family(process: psutil.Process) -> list[psutil.Process]:
    """The process and all that it has started."""
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []
