"""Workers of one method side by side, so that a search of outside code uses every core."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

import loky

from .executor import Executor, Job, Value
from .limits import Patience
from .shipping import Target
from .subject import Call

#: Each worker imports the method and holds its data, so a large machine does not get one a core.
_MOST_WORKERS = 8


class Crew(Executor):
    """An executor that, once it is told to `hurry`, takes jobs from several threads at a time.

    Hurrying can disturb a method that is correct, as when it runs a program that always writes
    to one file. So nothing that is seen in a hurry counts until it has been seen again without.
    """

    def __init__(self, target: Target, workers: int | None = None) -> None:
        super().__init__(target)
        self._most = workers or min(_MOST_WORKERS, loky.cpu_count())
        self._mates: list[Executor] = []
        self._idle: list[Executor] = [self]
        self._threads = ThreadPoolExecutor(self._most)
        #: How many jobs may run at a time.
        self.width = 1
        self.is_hurrying = False

    def hurry(self) -> None:
        """Copies of the caller share its files and locks, so they do not work side by side."""
        if not self.copied:
            self.width, self.is_hurrying = self._most, True

    @property
    def has_hurried(self) -> bool:
        """Whether any call was made beside another."""
        return bool(self._mates)

    def submit(self, task: Callable[[], Value]) -> Future[Value]:
        """Start a task that runs jobs, one at a time."""
        return self._threads.submit(task)

    def run(self, job: Job[Value], patience: Patience) -> Iterator[Value]:
        member = self._idle_member()
        member.deadline, member.too_many_nodes = self.deadline, self.too_many_nodes
        member.suspect = self.suspect
        try:
            yield from Executor.run(member, job, patience)
        finally:
            self._idle.insert(len(self._idle) if member is self else 0, member)

    def dismiss_mates(self) -> None:
        """End all workers but the first. They start again when they are needed."""
        for mate in self._mates:
            mate.close()

    def close(self) -> None:
        for member in self, *self._mates:
            member.deadline = -math.inf  # which ends a job that is still running
        self._threads.shutdown(cancel_futures=True)
        self.dismiss_mates()
        super().close()

    def _idle_member(self) -> Executor:
        with suppress(IndexError):
            return self._idle.pop()
        self._mates.append(mate := self.mate())
        return mate


class Vigil:
    """One call on the long limit, in a process that has made no other, while the caller goes on."""

    def __init__(self, executor: Executor, call: Call) -> None:
        self._executor, self._thread = executor.fresh(), ThreadPoolExecutor(1)
        self._executor.find_out_how_to_load()
        #: The call's fault if it passed the limit, and otherwise None.
        self.outcome = self._thread.submit(self._executor.overrun, call, Patience.LONG)

    def close(self) -> None:
        self._executor.deadline = -math.inf
        self._thread.shutdown()
        self._executor.close()
