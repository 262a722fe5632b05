"""The one way in which kernels are compiled, and how the user is told of the wait."""

import multiprocessing
import os
import sys
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

#: If this environment variable is set, a process that compiles makes the file that it names, and
#: prints nothing. Workers inherit it, which is how they reach a terminal that they do not have.
SIGNAL_FILE = "GRAPHAXIOMS_COMPILING"
_POLL_SECONDS = 0.2
_kernels: set[object] = set()


def kernel(function: Function) -> Function:
    """Compile on first use, and cache on disk if there is anywhere to write.

    The cache misses edits to a callee in another file, so kernels that call each other share one.
    """
    compiled = numba.njit(nogil=True)(function)
    with suppress(RuntimeError):  # numba can write neither beside the source nor under the home
        compiled.enable_caching()
    _kernels.add(compiled)
    return cast(Function, compiled)


def suited_to(array: NDArray[Any], compiled: Function) -> Function:
    """The kernel, or its plain Python source when `array` holds integers too big for 64 bits."""
    return cast(Function, cast(Any, compiled).py_func) if array.dtype.hasobject else compiled


@contextmanager
def watching_workers() -> Iterator[None]:
    """Tell of compiling also when it is in a process that is started within this block."""
    file, ended = _signal_file(), threading.Event()
    if file is None:
        yield
        return

    def watch() -> None:
        while not (ended.wait(_POLL_SECONDS) or file.exists()):
            pass
        if file.exists():
            _tell_once()

    os.environ[SIGNAL_FILE] = str(file)
    (watcher := threading.Thread(target=watch, daemon=True)).start()
    try:
        yield
    finally:
        os.environ.pop(SIGNAL_FILE, None)
        ended.set()
        watcher.join()
        file.unlink(missing_ok=True)


def _signal_file() -> Path | None:
    """A name that is free. None if something else is watching, or nothing can be written."""
    if SIGNAL_FILE not in os.environ:
        with suppress(OSError):
            return Path(tempfile.gettempdir(), f"graphaxioms-compiling-{uuid.uuid4().hex}")
    return None


@cache
def _tell_once() -> None:
    print("compiling graphaxioms' engines on first use; this takes some seconds", file=sys.stderr)


class _Compiling(event.Listener):
    """numba sends this event only when its cache lacks the function."""

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"] not in _kernels:
            return
        with suppress(OSError):
            if file := os.environ.get(SIGNAL_FILE):
                Path(file).open("a").close()
            elif not multiprocessing.parent_process():  # or each process of a pool would say it
                _tell_once()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Compiling())
