"""What commands show while they run, what they print at the end, and their exit status."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from enum import IntEnum
from typing import TYPE_CHECKING, NoReturn, TextIO

import click

if TYPE_CHECKING:
    from ..model.events import Advance
    from ..model.results import Report


class Status(IntEnum):
    STANDS = 0
    BROKEN = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130


def say(line: str) -> None:
    """A line on standard error, now. A progress bar replaces `sys.stderr`, to stay below it."""
    print(line, file=sys.stderr, flush=True)


def print_report(
    search: Callable[["Advance"], "Report"],
    as_json: bool,
    view: Callable[["Report"], str] = str,
    deciding: Callable[["Report"], "Report"] = lambda report: report,
) -> NoReturn:
    """Run a search, print its report and exit. `deciding` gives the part that can fail the run."""
    from .. import views  # noqa: F401, so that a report can show itself

    with private_stdout() as out:
        with progress_bar() as advance:
            report = search(advance)
        click.echo(json.dumps(report.to_json()) if as_json else view(report), file=out)
    if any(result.breaks_claim for result in deciding(report)):
        sys.exit(Status.BROKEN)
    sys.exit(Status.STANDS if deciding(report).ok else Status.UNDECIDED)


@contextmanager
def exiting_if_it_fails(method: str) -> Iterator[None]:
    """For a command that runs a method on a network, and has nothing to show without its answer."""
    from ...methods.errors import MethodFault, OutOfTime
    from ..views.phrases import printable

    try:
        yield
    except MethodFault as fault:
        click.echo(printable(f"error: {method} failed: {fault}"), err=True)
        sys.exit(Status.BROKEN)
    except OutOfTime:
        click.echo("stopped by the time limit before the method gave a clustering", err=True)
        sys.exit(Status.UNDECIDED)


@contextmanager
def progress_bar() -> Iterator["Advance"]:
    """What standard error shows during long work: a bar, and a line if there is compiling."""
    from ...methods.jit import watching_workers

    with _bar() as advance, watching_workers():
        yield advance


@contextmanager
def _bar() -> Iterator["Advance"]:
    """It is erased at the end, and shows only in a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    from ..model.events import silent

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


@contextmanager
def private_stdout() -> Iterator[TextIO]:
    """Standard output, for us alone. What other code prints goes to standard error.

    The descriptor stays diverted, since compiled code flushes its buffers only at exit.
    """
    with ExitStack() as stack:
        out, encoding = sys.stdout, sys.stdout.encoding
        if sys.stdout is sys.__stdout__:
            own = os.fdopen(os.dup(1), "w", encoding=encoding, errors="backslashreplace")
            out = stack.enter_context(own)
            os.dup2(2, 1)
        stack.enter_context(redirect_stdout(sys.stderr))
        yield out


@contextmanager
def undiverted(out: TextIO) -> Iterator[None]:
    """Within `private_stdout`, let a file that is named /dev/stdout be just that."""
    with ExitStack() as stack:
        with suppress(OSError):  # a stream with no descriptor was never diverted
            out.flush()
            os.dup2(out.fileno(), 1)
            stack.callback(os.dup2, 2, 1)
        yield
