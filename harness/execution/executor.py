"""Running jobs on a method: in this process, or in a worker that is watched and can be killed."""

import math
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self, TypeAlias, TypeVar

import cloudpickle

from ...methods.answers import Engine
from ...methods.errors import FatalFault, InputError, MethodFault
from ...methods.graphs.clustering import Clustering
from ...methods.graphs.graph import Graph
from ...methods.outside.loading import method_folders
from . import worker
from .board import Contact
from .launcher import OWN_VARIABLES, Launcher, shared_launcher
from .limits import PATIENCE, Limits, Patience
from .shipping import Target
from .subject import Call, Subject
from .supervisor import DIED, Overrun, Resource, Supervisor

Value = TypeVar("Value")
Job: TypeAlias = Callable[[Subject], Iterator[Value]]

_WARM_UP = Call(Graph(3, ((0, 1), (1, 2))))
#: The first calls may import and compile, so they get the long limit.
_FIRST_CALLS = 2
#: People and systems end a process with these. A program's own faults end it with others.
_FROM_OUTSIDE = {signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT}
#: After this many workers in a row were lost to no call, something is wrong with the machine.
_MOST_LOST = 5


class Stopped(Exception):
    """The worker ended during a job, which can be sent again.

    If a `call` was to blame, it will then raise `fault`, and `passed` is the limit that it passed.
    """

    def __init__(
        self, blamed: tuple[MethodFault, Call] | None = None, passed: Resource | None = None
    ) -> None:
        self.blamed, self.passed = blamed, passed


class Unloadable(InputError):
    """No worker could be started for the method."""


@dataclass
class History:
    """What tells whether a fault may come from how the method was run, and not from the method."""

    #: A call that it answered at first.
    control: Call | None = None
    contact: Contact = Contact.NONE
    #: The nodes and edges of each call that was killed for passing a limit.
    killed_at: set[tuple[int, int]] = field(default_factory=set)


class Executor:
    """Runs the jobs of one method. A worker starts when it is first needed, and ends on `close`."""

    def __init__(
        self,
        target: Target,
        *,
        engine: Engine | None = None,
        hash_seed: int = 0,
        quiet: bool = True,
        copied: bool = False,
    ) -> None:
        self.target, self.limits, self.history = target, Limits(target.timeout), History()
        #: Whether workers are copies of this process, as the method cannot be loaded anew.
        self.copied = copied or (target.method.outside and target.parcel is None)
        #: Whether workers were given any of the caller's variables.
        self.altered = False
        self.deadline = self.too_many_nodes = math.inf
        #: What jobs get unless they ask otherwise.
        self.patience = Patience.NORMAL
        #: What befell the workers that was no fault of the method.
        self.incidents: list[str] = []
        #: The calls that a worker which replaces another makes first, to load what they need.
        self.warm_ups = [_WARM_UP]
        #: Is told, in any thread, of a call that looks like a hang before it has passed its limit.
        self.suspect: Callable[[Call], None] | None = None
        self._engine, self._hash_seed, self._quiet = engine, hash_seed, quiet
        self._fatal: dict[Call, tuple[MethodFault, Patience]] = {}
        self._killed_in: set[Call] = set()
        #: The fatal calls that the worker was told of. It has to go if one of them is forgotten.
        self._told_of: set[Call] = set()
        self._worker: Supervisor | None = None
        self._copy: Launcher | None = None
        self._twins: dict[int, Executor] = {}
        self._started = self._lost = 0
        method = target.method.on_engine(engine) if engine else target.method
        self._here = None if method.outside else Subject(method, target.timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def fresh(self, **changes: Any) -> "Executor":
        """An executor for the same method, which has made no call yet."""
        settings: dict[str, Any] = {"copied": self.copied} | changes
        other = Executor(settings.pop("target", self.target), **settings)
        other.limits, other.deadline, other.incidents = self.limits, self.deadline, self.incidents
        other.history = self.history
        return other

    def mate(self) -> "Executor":
        """An executor to work beside this one. Each knows what the other has met."""
        other = self.fresh()
        other.warm_ups, other._fatal, other._killed_in = self.warm_ups, self._fatal, self._killed_in
        other._started = 1
        return other

    def get_ready(self, preload: str, twin: bool) -> None:
        """Have the imports begin for its workers, and for a `twin` with another PYTHONHASHSEED."""
        if not (self._here or self.copied or worker.loading):
            library = getattr(self.target.method, "library", None)
            for hash_seed, module in [(self._hash_seed, preload), (1, __name__)][: 1 + twin]:
                shared_launcher(hash_seed, library).preload([module, *filter(None, [library])])

    def find_out_how_to_load(self) -> None:
        """Start a worker now, and so learn whether workers have to be `copied`."""
        while not (self._here or self._worker):
            with suppress(Stopped):
                self._start(preload=__name__)

    def run(self, job: Job[Value], patience: Patience) -> Iterator[Value]:
        """What the job yields. Raises what it raises, and also `Stopped` or `OutOfTime`."""
        if self._here:
            self._here.deadline = self.deadline
            yield from job(self._here)
            return
        if not self._told_of <= self._fatal.keys():
            self._stop()
        if not self._worker:
            self._start(preload=getattr(job, "func", job).__module__)
        yield from self._send(job, patience)
        self._lost = 0

    def first(self, job: Job[Value], patience: Patience) -> Value:
        """The value of a job that yields one. A call that ends a worker raises its fault."""
        while True:
            with suppress(Stopped):
                (value,) = self.run(job, patience)
                return value

    def overrun(self, call: Call, patience: Patience) -> MethodFault | None:
        """Make one call, and return its fault if it passed a limit."""
        try:
            self.first(partial(_make, call), patience)
        except MethodFault as fault:
            return fault if fault.axiom == "terminates" else None
        except InputError:
            pass
        return None

    def forget_overruns(self) -> None:
        for call, (fault, _) in list(self._fatal.items()):
            if fault.kind == "hang":
                del self._fatal[call]

    def close(self) -> None:
        self._stop()
        for part in filter(None, [*self._twins.values(), self._copy]):
            part.close()
        self._twins, self._copy = {}, None

    def _start(self, preload: str) -> None:
        if not hasattr(os, "fork"):
            raise InputError("outside code can only be run on Linux, macOS or WSL")
        if worker.loading:
            raise InputError("importing it begins a check")
        library = getattr(self.target.method, "library", None)
        modules = [preload, library] if library else [preload]
        try:
            self._worker = Supervisor(self._launcher(library), self._quiet, modules)
        except ConnectionError:
            raise self._lose() from None
        if cause := self._worker.load(self._setup()):
            if (status := self._stop()) is None or (cause is DIED and -status in _FROM_OUTSIDE):
                raise self._lose()
            if self.copied or self._started:
                raise Unloadable(f"a worker could not load {self.target.method.name}: {cause}")
            self.copied = True  # as when importing it takes a lock, which this process now holds
            raise Stopped
        self._started, self.altered = self._started + 1, self._worker.altered
        if self._started > 1:
            self._warm_up(self._worker)

    def _launcher(self, library: str | None) -> Launcher:
        if not self.copied:
            return shared_launcher(self._hash_seed, library)
        if self._copy is None or self._copy.closed:
            worker.inherited = self.target.method
            self._copy, worker.inherited = Launcher.copy_of_this_process(), None
        return self._copy

    def _setup(self) -> worker.Setup:
        self._told_of = set(fatal := dict(self._fatal))
        return worker.Setup(
            None if self.copied else self.target.parcel,
            self._engine,
            self.target.timeout,
            fatal,
            os.getcwd(),  # noqa: PTH109
            [entry for entry in sys.path if self.copied or entry not in method_folders],
            sys.argv,
            sys.getrecursionlimit(),
            {k: v for k, v in os.environ.items() if k.startswith(OWN_VARIABLES)},
        )

    def _warm_up(self, running: Supervisor) -> None:
        """Pay for late imports now, so that the short limit measures only the method's work."""
        calls = [call for call in self.warm_ups if call not in self._fatal]
        for position, call in enumerate([*calls, *calls[:1]]):
            began = time.monotonic()
            with suppress(InputError, MethodFault):
                list(self._send(partial(_make, call), Patience.LONG))
            if position == len(calls) and call is _WARM_UP:
                self.limits.overhead = time.monotonic() - began
        running.note_memory()

    def _send(self, job: Job[Value], patience: Patience) -> Iterator[Value]:
        running = self._worker
        assert running
        try:
            with suppress(ConnectionError):  # the wait below finds out why
                request = worker.Request(job, patience, self.too_many_nodes)
                running.line.send_bytes(cloudpickle.dumps(request))
            while not isinstance(message := self._receive(running, patience), worker.Ended):
                if isinstance(message, worker.Question):
                    with suppress(ConnectionError):
                        running.line.send(self._ask_twin(message, patience))
                else:
                    yield message.value
        except BaseException:  # the rest of this job's messages would be taken for the next one's
            self._stop()
            raise
        if message.error:
            raise message.error

    def _receive(self, running: Supervisor, patience: Patience) -> Any:
        first_calls = _FIRST_CALLS if (self._started, patience) == (1, Patience.NORMAL) else 0
        message = running.receive(
            self.limits, patience, first_calls, lambda: self.deadline, self.suspect
        )
        self.history.contact = max(running.board.contact, self.history.contact)
        match message:
            case None:
                raise self._died(running)
            case Overrun(passed, allowed):
                if allowed > patience:  # no call is known to answer, so none can warm a worker up
                    self.warm_ups.clear()
                raise self._overran(running.board.latest_call(), passed, allowed)
        return message

    def _overran(self, call: Call, passed: Resource, patience: Patience) -> Stopped:
        if passed == "memory":
            message = f"it took more than {self.limits.memory(patience) / 2**30:.2g} GiB of memory"
        elif patience is Patience.LONG:
            message = f"it gave no answer in {PATIENCE * self.target.timeout:g} s"
        else:
            message = "a call ran out of time"
        self.history.killed_at.add((call.graph.n, len(call.graph.edges)))
        self._fatal[call] = (fault := FatalFault("terminates", "hang", message)), patience
        return Stopped((fault, call), passed)

    def _died(self, running: Supervisor) -> Stopped:
        """A call is blamed for a signal from outside only when it meets one twice."""
        status = self._stop()
        call = running.board.latest_call() if running.board.read().running else None
        if status is None or call is None:
            return self._lose()
        name = next((s.name for s in signal.Signals if s == -status), f"signal {-status}")
        if -status in _FROM_OUTSIDE and call not in self._killed_in:
            self._killed_in.add(call)
            self.incidents.append(f"a worker was killed by {name}, and the call was made again")
            return Stopped()
        if status < 0:
            fault = FatalFault("no-crash", name, f"the process died of {name}")
        else:
            fault = FatalFault("no-crash", "exit", f"it ended the process with status {status}")
        self._fatal[call] = fault, Patience.UNLIMITED
        return Stopped((fault, call))

    def _lose(self) -> Stopped:
        self._lost += 1
        if self._lost >= _MOST_LOST:
            name = self.target.method.name
            raise Unloadable(f"{self._lost} workers for {name} in a row ended outside any call")
        self.incidents.append("a worker was lost, and its work was done again")
        return Stopped()

    def _ask_twin(self, question: worker.Question, patience: Patience) -> list[object]:
        """For each call its clustering or its error, or None if no other hash seed can be had."""
        calls, hash_seed = question
        if not self.copied:  # a copy hashes strings as this process does
            if hash_seed not in self._twins:
                self._twins[hash_seed] = self.fresh(hash_seed=hash_seed)
            twin = self._twins[hash_seed]
            twin.deadline, twin.too_many_nodes = self.deadline, self.too_many_nodes
            try:
                outcomes = twin.first(partial(_make_each, calls), patience)
            except InputError as error:
                return [error] * len(calls)
            if not twin.copied:
                return outcomes
        return [None] * len(calls)

    def _stop(self) -> int | None:
        running, self._worker = self._worker, None
        return running.kill() if running else None


def _make(call: Call, subject: Subject) -> Iterator[Clustering | None]:
    """The job that makes one call, and leaves no record of it."""
    try:
        if call.clustering:
            subject.score(call.graph, call.clustering)
            yield None
        else:
            yield subject.fresh_answers(call.graph, call.seed, call.repeat).first.clustering
    finally:
        subject.faults.clear()


def _make_each(calls: list[Call], subject: Subject) -> Iterator[list[object]]:
    outcomes: list[object] = []
    for call in calls:
        try:
            outcomes += _make(call, subject)
        except (InputError, MethodFault) as error:
            outcomes.append(error)
    yield outcomes
