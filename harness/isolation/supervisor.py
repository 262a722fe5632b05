"""The worker's own process, which relays between the caller and a child that it watches."""

import gc
import importlib
import os
import pickle
import resource
import signal
import time
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait

import psutil

from ...methods.errors import FatalFault, InputError, MethodFault, describe
from ...methods.method import Method
from ...methods.outside.algorithm import Algorithm
from .board import Board, Pace, Post
from .child import KnownFaults, WatchedSubject, serve
from .limits import MEMORY_BYTES, PATIENCE, Limits, Meter, family
from .messages import Done, Failed, Stopped

_SHORTEST_WAIT, _LONGEST_WAIT = 0.02, 0.1


def main(descriptor: int) -> None:
    caller = Connection(descriptor)
    os.set_inheritable(descriptor, False)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        method = pickle.loads(caller.recv_bytes())
        if isinstance(method, Algorithm) and method.library:
            importlib.import_module(method.library)
    except (Exception, SystemExit) as error:
        caller.send(Failed(InputError(f"a worker could not load the method: {describe(error)}")))
        return
    caller.send(Done(None))
    gc.freeze()  # or each child's collector would copy every page
    with suppress(EOFError, ConnectionError):
        _Supervisor(method, caller).relay()
    os._exit(0)


class _Child:
    """A fork in a process group of its own, so that what it starts dies with it."""

    def __init__(self, method: Method, known: KnownFaults, caller: Connection) -> None:
        self.board = Board()
        self.line, far_end = Pipe()
        if not (pid := os.fork()):
            try:
                os.setpgid(0, 0)
                caller.close()
                self.line.close()
                serve(WatchedSubject(method, self.board, known, far_end), far_end)
            finally:
                os._exit(1)
        far_end.close()
        self.process = psutil.Process(pid)

    def has_died(self) -> bool:
        return bool(self.process.status() == psutil.STATUS_ZOMBIE)

    def kill(self) -> int:
        """Returns its exit status, which is negative for a signal."""
        for process in family(self.process):
            with suppress(psutil.Error):
                process.kill()
        with suppress(OSError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.line.close()
        return os.waitstatus_to_exitcode(os.waitpid(self.process.pid, 0)[1])


class _Supervisor:
    def __init__(self, method: Method, caller: Connection) -> None:
        self._method, self._caller = method, caller
        self._known: dict[int, tuple[MethodFault, Pace]] = {}
        self._limits = Limits(method.timeout)
        self._most_memory = psutil.Process().memory_info().rss + MEMORY_BYTES
        self._child = _Child(method, self._known, caller)

    def relay(self) -> None:
        """Runs until the caller hangs up, which it also does by dying."""
        try:
            while True:
                request = self._caller.recv_bytes()
                with suppress(ConnectionError):
                    self._child.line.send_bytes(request)
                self._caller.send_bytes(self._reply())
        finally:
            self._child.kill()

    def _reply(self) -> bytes:
        child = self._child
        watched, meter, since = child.board.read(), Meter(child.process), time.monotonic()
        while True:
            pause = min(_LONGEST_WAIT, max(_SHORTEST_WAIT, (time.monotonic() - since) / 4))
            ready = wait([child.line, self._caller], pause)
            if self._caller in ready:
                raise EOFError
            post = child.board.read()
            if post.serial != watched.serial:
                self._limits.note_finished(watched, meter.seconds)
                watched, meter, since = post, Meter(child.process), time.monotonic()
            elif post.running and not ready:
                meter.update(counts=not post.compiling)
            if ready:
                with suppress(EOFError, OSError):
                    reply = child.line.recv_bytes()
                    self._limits.note_finished(watched, meter.seconds)
                    return reply
            if ready or child.has_died():
                return self._replace_child(child.board.read(), None, since)
            if limit := self._passed_limit(post, meter):
                return self._replace_child(post, limit, since)

    def _passed_limit(self, post: Post, meter: Meter) -> tuple[str, Pace] | None:
        with suppress(psutil.Error):
            if max(meter.memory, self._child.process.memory_info().rss) > self._most_memory:
                return f"it took more than {MEMORY_BYTES // 2**30} GiB of memory", Pace(post.pace)
        if meter.seconds <= self._limits.seconds(post):
            return None
        if (pace := self._limits.pace(post)) is Pace.PATIENT:
            return f"it gave no answer in {PATIENCE * self._method.timeout:g} s", pace
        return "a call ran out of time", pace

    def _replace_child(self, post: Post, limit: tuple[str, Pace] | None, since: float) -> bytes:
        status, progress = self._child.kill(), self._child.board.progress()
        if limit:
            self._known[post.key] = FatalFault("terminates", "hang", limit[0]), limit[1]
        else:
            self._known[post.key] = _death(status), Pace.PATIENT
        self._limits.note_new_child(timed_out=bool(limit))
        self._child = _Child(self._method, self._known, self._caller)
        if not post.serial:
            error = InputError(f"the worker for {self._method.name} died before its first call")
            return pickle.dumps(Failed(error))
        return pickle.dumps(Stopped(progress, time.monotonic() - since, died=not limit))


def _death(status: int) -> MethodFault:
    if status >= 0:
        return FatalFault("no-crash", "exit", f"it ended the process with status {status}")
    name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    return FatalFault("no-crash", name, f"the process died of {name}")
