"""A process that forks workers on request, and kills them when its caller is gone.

Forking is quick, which matters since shrinking a crash can cost hundreds of workers. It is only
safe before threads have started, so a launcher itself never runs outside code.
"""

import gc
import importlib
import os
import resource
import signal
import subprocess
import sys
import threading
import warnings
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from multiprocessing.reduction import recv_handle, send_handle
from typing import NoReturn

_START = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    f"from {__name__} import Connection, serve; serve(Connection(int(sys.argv[1])))"
)
#: A variable that changes with each test, and means nothing to a library.
_VOLATILE = "PYTEST_CURRENT_TEST"
#: This package's own variables start so. Each worker is sent them, as they come and go.
OWN_VARIABLES = "GRAPHAXIOMS_"


class Launcher:
    """The caller's end. Its methods raise `ConnectionError` once the launcher has been killed."""

    def __init__(self, line: Connection, wait: Callable[[], object]) -> None:
        self._line, self._lock = line, threading.Lock()
        #: Ends the launcher. It is also called when this object is dropped, and on exit.
        self.close = weakref.finalize(self, _hang_up, line, wait, os.getpid())

    @classmethod
    def new_interpreter(cls, environment: dict[str, str]) -> "Launcher":
        line, far_end = Pipe()
        with far_end:
            process = subprocess.Popen(
                [sys.executable, "-c", _START, str(far_end.fileno()), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
                env=environment,
            )
        return cls(line, process.wait)

    @classmethod
    def copy_of_this_process(cls) -> "Launcher":
        """Its workers have all the state of this process, but none of its threads."""
        line, far_end = Pipe()
        with far_end, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            if not (pid := os.fork()):
                line.close()
                os.setsid()
                serve(far_end)
        return cls(line, lambda: os.waitpid(pid, 0))

    @property
    def closed(self) -> bool:
        return self._line.closed

    def fork(
        self, main: Callable[..., object], descriptors: Sequence[int], preload: list[str]
    ) -> int:
        """Run `main(*descriptors)` in a new process group, and return its pid.

        The modules to `preload` are imported first, so that no later worker has to.
        """
        return self._request((main, len(descriptors), preload), descriptors)

    def preload(self, modules: list[str]) -> None:
        """Have it begin to import these, without waiting for that."""
        with self._lock, suppress(OSError):
            self._line.send(modules)

    def reap(self, pid: int) -> int:
        """Kill a worker's process group, and return its exit status: negative for a signal."""
        return self._request(pid)

    def _request(self, request: object, descriptors: Sequence[int] = ()) -> int:
        with self._lock:
            try:
                self._line.send(request)
                for descriptor in descriptors:
                    send_handle(self._line, descriptor, None)
                return int(self._line.recv())
            except BaseException as error:  # the reply would be taken for that of the next request
                self.close()
                if isinstance(error, EOFError | OSError):
                    raise ConnectionError("the launcher of workers was killed") from None
                raise


def _hang_up(line: Connection, wait: Callable[[], object], owner: int) -> None:
    if os.getpid() == owner:
        with suppress(OSError):
            line.send(None)  # closing is not enough if a fork of this process holds the line too
        line.close()
        with suppress(ChildProcessError):
            wait()


_shared: dict[object, tuple[dict[str, str], Launcher]] = {}
_sharing = threading.Lock()


def shared_launcher(hash_seed: int, library: str | None) -> Launcher:
    """This process's launcher for a PYTHONHASHSEED and an adapter's library.

    It is replaced when the environment has changed, since libraries read that on import.
    """
    environment = {
        k: v for k, v in os.environ.items() if not k.startswith((_VOLATILE, OWN_VARIABLES))
    }
    environment["PYTHONHASHSEED"] = str(hash_seed)
    with _sharing:
        started_with, launcher = _shared.get(key := (os.getpid(), hash_seed, library), (None, None))
        if launcher is None or launcher.closed or started_with != environment:
            launcher = Launcher.new_interpreter(environment)  # the old one ends with its last user
            _shared[key] = environment, launcher
    return launcher


def serve(line: Connection) -> NoReturn:
    """The launcher's end. It runs until the caller hangs up, which it also does by dying."""
    workers: set[int] = set()
    try:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        while (request := line.recv()) is not None:
            if isinstance(request, int):
                workers.discard(request)
                line.send(_reap(request))
            elif isinstance(request, list):
                _import(request)
            else:
                workers.add(pid := _fork(line, *request))
                line.send(pid)
    finally:
        with suppress(BaseException):
            for pid in workers:
                _reap(pid)
        os._exit(0)


def _import(modules: list[str]) -> None:
    gc.disable()  # nothing that an import makes is garbage
    for module in modules:
        importlib.import_module(module)
    gc.freeze()  # or each worker's collector would copy every page
    gc.enable()


def _fork(line: Connection, main: Callable[..., object], count: int, preload: list[str]) -> int:
    descriptors = [recv_handle(line) for _ in range(count)]
    _import(preload)
    if not (pid := os.fork()):
        try:
            os.setpgid(0, 0)
            line.close()
            main(*descriptors)
        finally:
            os._exit(1)
    for descriptor in descriptors:
        os.close(descriptor)
    return pid


def _reap(pid: int) -> int:
    for kill in (os.killpg, os.kill):
        with suppress(OSError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
