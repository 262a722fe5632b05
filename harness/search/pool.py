"""Where tasks run: in this process, in local ones, or on a Dask cluster."""

import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from ...methods import InputError, Method
from ..axioms.axiom import Axiom
from ..isolation.shipping import pack
from .cell import Cell
from .probe import Prober, prober_for

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Pool:
    executor: Executor | None = None
    size: int = 1

    def submit(
        self, task: Callable[[Cell, Item], Outcome], cell: Cell, item: Item
    ) -> Future[Outcome]:
        """Start `task(cell, item)`. The method travels with it, so workers need no files."""
        if self.executor:
            packed = pack(cell.method)
            return self.executor.submit(_run, task, packed, cell.axiom, cell.seconds_left, item)
        done: Future[Outcome] = Future()
        done.set_result(task(cell, item))
        return done

    def map(
        self, task: Callable[[Cell, Item], Outcome], cell: Cell, items: Iterable[Item]
    ) -> Generator[Outcome, None, None]:
        """The outcomes in order. Only a few tasks run ahead of the reader, who may stop early."""
        running: deque[Future[Outcome]] = deque()
        try:
            for item in items:
                running.append(self.submit(task, cell, item))
                if len(running) > (3 * self.size if self.executor else 0):
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()


@contextmanager
def open_pool(jobs: int | None, scheduler: str | None) -> Iterator[Pool]:
    """A pool on the cluster if one is named, or else of `jobs` processes, by default one a core."""
    if scheduler:
        with _cluster(scheduler) as pool:
            yield pool
    elif jobs == 1:
        yield Pool()
    else:
        import loky

        size = jobs or loky.cpu_count()
        executor = loky.ProcessPoolExecutor(size)
        try:
            yield Pool(executor, size)
        finally:
            executor.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        import distributed
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'graphaxioms[dask]'") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield Pool(client.get_executor(pure=False), max(1, sum(client.nthreads().values())))


_open_probers = ExitStack()


@cache
def _unpacked(packed: bytes) -> tuple[Method, Prober]:
    method = pickle.loads(packed)
    return method, _open_probers.enter_context(prober_for(method))


def _run(
    task: Callable[[Cell, Item], Outcome], packed: bytes, axiom: Axiom, seconds: float, item: Item
) -> Outcome:
    method, prober = _unpacked(packed)
    return task(Cell(method, axiom, prober).within(seconds), item)
