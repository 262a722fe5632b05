"""Sending probes to an executor, and carrying them on past each worker that is lost."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from ...methods.errors import MethodFault, OutOfTime
from ...methods.graphs.graph import Graph
from ...methods.method import Method
from ..axioms.axiom import Axiom, Effort
from ..axioms.implementation.faults import FaultCheck, Terminates, violation_by
from ..axioms.own.calling import StatementFault
from ..execution.crew import Crew, Vigil
from ..execution.executor import Executor, Stopped
from ..execution.limits import Patience
from ..execution.subject import Call
from ..model.case import Case
from ..model.events import Listener, Progress, Suspected, silent
from ..model.results import Counterexample
from . import probe
from .parts import Dispatcher, Part
from .probe import Coded, Near, Probe, Start
from .tally import Finding, Stage, Tallies, Tally

#: A search ends once lost workers have taken this long, and most of its time.
_MOST_LOST_SECONDS = 5


class Prober:
    """Probes one method. A call that passes a limit is a hang only once `examine` says so."""

    def __init__(
        self, executor: Executor, examine: Callable[["Prober", Stopped, Patience], None] | None
    ) -> None:
        self.executor, self._examine = executor, examine
        self.method: Method = executor.target.method
        #: The findings of failed calls, from every probe so far.
        self.faults = Tallies()
        #: The kinds of fault, for each axiom, that listeners have been told of.
        self.suspected: set[tuple[Axiom, str]] = set()
        #: The smallest confirmed hang, and the nodes and edges of the smallest suspect since.
        self.hang: Finding | None = None
        self.smallest_suspect: tuple[float, float] = (math.inf, math.inf)
        #: The hang's wait on the long limit, if the search goes on beside that.
        self.vigil: Vigil | None = None
        self.dispatcher = Dispatcher()
        self._examining_seconds = 0.0
        #: For each set of axioms, the seconds that its probes took, and those of them lost.
        self._spent = defaultdict[object, float](float)
        self._lost = defaultdict[object, float](float)

    def now(self) -> float:
        """A clock that stands still while a hang is examined, as that is no search."""
        return time.monotonic() - self._examining_seconds

    @property
    def crew(self) -> Crew | None:
        """The executor, if it is in a hurry."""
        return (
            self.executor if isinstance(self.executor, Crew) and self.executor.is_hurrying else None
        )

    def probe(self, search: "Search", starts: Sequence[Start], effort: Effort) -> Tallies:
        """The starts go to all the workers that there are."""
        if not self.crew:
            return self.probe_alone(search, Part(starts), effort)
        attempt, is_over = partial(self._attempt, search, effort), partial(self._is_over, search)
        tallies = self.dispatcher.share_out(self.crew, search.axioms, starts, attempt, is_over)
        self.keep_faults(tallies)
        return tallies

    def probe_alone(self, search: "Search", part: Part, effort: Effort) -> Tallies:
        while not self._is_over(search, self._attempt(search, effort, part)):
            pass
        self.keep_faults(part.tallies)
        return part.tallies

    def _attempt(self, search: "Search", effort: Effort, part: Part) -> Part:
        """Carry on with a part until it ends or its worker does. Other threads may do the same."""
        began = reported = time.monotonic()
        part.patience = self.executor.patience if search.patience is None else search.patience
        asked = Probe(
            search.axioms, part.starts, effort, search.seconds_left, part.done, part.tallies
        )
        try:
            part.stop, part.lost = None, 0
            for part.done, part.tallies in self.executor.run(  # noqa: B020
                partial(probe.run, asked), part.patience
            ):
                reported = time.monotonic()
        except (Stopped, OutOfTime) as stop:
            part.stop, part.lost = stop, time.monotonic() - reported
        part.seconds = time.monotonic() - began
        return part

    def _is_over(self, search: "Search", part: Part) -> bool:
        """Deal with what ended an attempt, and say whether there is to be no other."""
        self._spent[search.axioms] += part.seconds
        if part.stop is None:
            return True
        ending = True
        if isinstance(part.stop, Stopped):
            self._lost[search.axioms] += part.lost
            self._note(search, part.stop, part.patience, part.tallies)
            searching = any(isinstance(start, Graph | Coded) for start in part.starts)
            ending = searching and self._is_wasteful(search.axioms)
        for axiom in search.axioms if ending else ():
            part.tallies[axiom].cut_short = True
        return part.tallies.cut_short

    def keep_faults(self, tallies: Tallies) -> None:
        """Note the failed calls in these tallies, and drop a hang that is only suspected."""
        if self._examine and (hangs := tallies.get(Terminates())) and hangs.findings:
            _, seen = hangs.findings.popitem()
            if seen.stage is Stage.CONFIRMED:
                self.accept_hang(seen)
            if self.hang:
                hangs.record(self.hang)
        for axiom, tally in tallies.items():
            if isinstance(axiom, FaultCheck) and (self._examine or axiom != Terminates()):
                self.faults[axiom].add(Tally(findings=tally.findings))

    def accept_hang(self, hang: Finding | None) -> None:
        """One confirmed hang settles `terminates`, so no later call needs to be waited for."""
        if hang and (self.hang is None or hang.is_better_than(self.hang)):
            self.hang, self.executor.patience = hang, Patience.SHORT
            self.smallest_suspect = hang.case.size[:2]

    def _note(self, search: "Search", stop: Stopped, patience: Patience, tallies: Tallies) -> None:
        if stop.blamed and (call := stop.blamed[1]).statement:
            advice = "; a longer --timeout allows more" * (stop.passed == "time")
            raise StatementFault.on(call.graph, call.statement, f"failed: {stop.blamed[0]}", advice)
        if not stop.blamed or stop.blamed[1].of_aim:
            return
        if stop.passed and self._examine:
            if patience is Patience.NORMAL:
                search.suspect_hang(stop.blamed[1], stop.blamed[0].message)
            began = time.monotonic()
            self._examine(self, stop, patience)
            self._examining_seconds += time.monotonic() - began
            if self.hang:
                tallies[Terminates()].record(self.hang)
        else:
            probe.record_fault(tallies, *stop.blamed, self.method.seeded)

    def _is_wasteful(self, axioms: object) -> bool:
        return self._lost[axioms] > max(_MOST_LOST_SECONDS, self._spent[axioms] / 2)


@dataclass(frozen=True)
class Search:
    """What each stage works with: a method, the axioms to judge, and the time that is left."""

    prober: Prober
    axioms: tuple[Axiom, ...]
    listener: Listener = silent
    #: By the prober's clock.
    deadline: float = math.inf
    #: The limits on each call, if not the usual ones.
    patience: Patience | None = None

    @property
    def method(self) -> Method:
        return self.prober.method

    @property
    def seconds_left(self) -> float:
        of_run = self.prober.executor.deadline - time.monotonic()
        return min(self.deadline - self.prober.now(), of_run)

    def within(self, seconds: float) -> Self:
        return replace(self, deadline=self.prober.now() + seconds)

    def of(self, *axioms: Axiom) -> Self:
        return replace(self, axioms=axioms)

    def probe(self, starts: Sequence[Start], effort: Effort = Effort.SAMPLE) -> Tallies:
        return self.prober.probe(self, starts, effort)

    def judge(self, start: Case | Near, to_beat: Finding | None = None) -> Tally:
        """The tally of a search that has one axiom. Cases that cannot be better may be skipped."""
        (axiom,) = self.axioms
        part = Part([start] * (axiom.tries if isinstance(start, Case) else 1))
        if to_beat and not axiom.many_faults:
            part.tallies[axiom].record(to_beat)
        return self.prober.probe_alone(self, part, Effort.SAMPLE)[axiom]

    def suspect(self, axiom: Axiom, finding: Finding) -> None:
        """Tell listeners of a fault on its first sight."""
        if (axiom, finding.kind) not in self.prober.suspected:
            self.prober.suspected.add((axiom, finding.kind))
            case, violation, _ = finding
            self.listener(Suspected(Counterexample(self.method.name, axiom.name, case, violation)))

    def suspect_hang(
        self, call: Call, message: str = "it takes far longer than any call before"
    ) -> None:
        if not call.of_aim:
            case, fault = (
                call.as_case(self.method.seeded),
                MethodFault("terminates", "hang", message),
            )
            self.suspect(Terminates(), Finding(case, violation_by(fault, case)))

    def tell(self, doing: str, done: float | None = None) -> None:
        first, *others = self.axioms
        about = first.name + (f" and {len(others)} more" if others else "")
        self.listener(Progress(f"{self.method.name}, {about}: {doing}", done))
