"""Progress bars for long work."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn


class Advance(Protocol):
    """Is told what is being done, and the share of the whole that is finished, if that is known."""

    def __call__(self, doing: str, done: float | None = None) -> None: ...


def silent(doing: str, done: float | None = None) -> None:
    """The `Advance` that shows nothing."""


@contextmanager
def progress_bar() -> Iterator[Advance]:
    """A bar on standard error that is erased at the end. It shows only in a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield silent
        return
    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("starting", total=None)

        def advance(doing: str, done: float | None = None) -> None:
            bar.update(task, description=doing, completed=done, total=None if done is None else 1)

        yield advance
