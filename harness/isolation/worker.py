"""The caller's handle on a worker, which starts when it is first needed."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any

import cloudpickle
import psutil

from ...methods.errors import InputError
from ...methods.method import Method
from .board import Pace
from .limits import family
from .messages import Done, Failed, Question, Stopped
from .shipping import pack

_START = (
    "import sys; sys.path[:] = sys.argv[2:]; del sys.argv[2:]; "
    f"from {__package__}.supervisor import main; main(int(sys.argv.pop()))"
)
_LOADING = "GRAPHAXIOMS_WORKER"
_LOAD_SECONDS, _EXIT_SECONDS = 300, 2


class Worker:
    """A fresh interpreter, not a fork, because the caller may hold threads and locks."""

    def __init__(self, method: Method, hash_seed: int) -> None:
        self._method, self._hash_seed = method, hash_seed
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None

    def run(
        self,
        job: Callable[..., Any],
        pace: Pace,
        answer: Callable[[Question], object] | None = None,
    ) -> Done | Failed | Stopped:
        """Have `job(subject)` called in the worker, and `answer` its questions."""
        try:
            line = self._line()
            line.send_bytes(cloudpickle.dumps((pace, job)))
            reply: Done | Failed | Stopped | Question = line.recv()
            while isinstance(reply, Question):
                line.send(answer and answer(reply))
                reply = line.recv()
            return reply
        except BaseException as error:  # the reply would be taken for that of the next job
            self.close()
            if isinstance(error, EOFError | ConnectionError):
                raise InputError(f"the worker for {self._method.name} ended by itself") from None
            raise

    def close(self) -> None:
        if not self._running:
            return
        (process, line), self._running = self._running, None
        line.close()
        try:
            process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            for member in family(psutil.Process(process.pid)):
                with suppress(psutil.Error):
                    member.kill()
            process.wait()

    def _line(self) -> Connection:
        if self._running:
            return self._running[1]
        if not hasattr(os, "fork"):
            raise InputError("outside code can only be checked on Linux, macOS or WSL")
        if os.environ.get(_LOADING):
            raise InputError("a worker began a check; put yours under `if __name__ == '__main__':`")
        packed = pack(self._method)
        line, far_end = Pipe()
        with far_end:
            process = subprocess.Popen(
                [sys.executable, "-c", _START, str(far_end.fileno()), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
                env=os.environ | {"PYTHONHASHSEED": str(self._hash_seed), _LOADING: "1"},
            )
        self._running = process, line
        line.send_bytes(packed)
        if not line.poll(_LOAD_SECONDS):
            raise InputError(f"{self._method.name} did not load in {_LOAD_SECONDS} s")
        if isinstance(loaded := line.recv(), Failed):
            raise loaded.error
        return line
