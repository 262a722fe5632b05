"""The one operation that every stage is made of: judge some axioms on the cases of some starts.

This is the job that runs beside the method, in a worker if it is outside code. All the axioms take
one start before any takes the next, so the method's answer on an input serves each of them.
"""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from ...methods.errors import MethodFault, OutsideDomain, TooLarge
from ...methods.graphs import codes
from ...methods.graphs.graph import Graph
from ...methods.graphs.numbers import Integers
from ..axioms import AXIOMS
from ..axioms.among import membership
from ..axioms.axiom import Axiom, Effort, NotApplicable
from ..axioms.implementation.faults import FaultCheck, violation_by
from ..axioms.implementation.purity import Deterministic, InputUnchanged
from ..execution.subject import Call, Subject
from ..model.case import Case
from .steering import margin
from .tally import Finding, Tallies, Tally

#: The job reports this often, so that little is done again if its worker is lost.
_REPORT_SECONDS = 0.05


class Coded(NamedTuple):
    """Unweighted graphs on n nodes, as pair codes in order of their number of edges."""

    n: int
    graphs: Integers

    def decoded(self) -> Iterator[Graph]:
        return (codes.decode_graph(self.n, code) for code in self.graphs.tolist())


class Near(NamedTuple):
    """The cases that resemble one."""

    case: Case


class Steered(NamedTuple):
    """A graph for which the tally also gets the margin by which its optimum wins."""

    graph: Graph


Start: TypeAlias = Graph | Case | Near | Coded | Steered


class Probe(NamedTuple):
    axioms: Sequence[Axiom]
    starts: Sequence[Start]
    effort: Effort
    seconds: float
    #: How many starts an earlier worker got through, and with what outcome.
    done: int
    tallies: Tallies


def run(probe: Probe, subject: Subject) -> Iterator[tuple[int, Tallies]]:
    """Now and then, and at the end: how many starts are done, and the tallies so far."""
    tallies, done, reported = probe.tallies, probe.done, time.monotonic()
    deadline = subject.batch_deadline = reported + probe.seconds
    subject.observing = InputUnchanged() in probe.axioms
    judges = {
        axiom: _Judge(axiom, subject, probe.effort, deadline, tallies) for axiom in probe.axioms
    }

    def report() -> tuple[int, Tallies]:
        subject.postponing = False
        for call in subject.surprises():
            judges[Deterministic()].judge_again(call.as_case(subject.method.seeded))
        return done, tallies

    batched = bool(subject.batch) and any(axiom.is_screened for axiom in probe.axioms)
    for start in islice(probe.starts if batched else _apart(probe.starts), done, None):
        subject.postponing = isinstance(start, Graph | Coded)
        for judge in judges.values():
            judge.take(start)
        done += 1
        if tallies.cut_short:
            for judge in judges.values():
                judge.tally.cut_short = True
            break
        if time.monotonic() - reported > _REPORT_SECONDS:
            yield report()
            reported = time.monotonic()
    yield report()


def record_fault(tallies: Tallies, fault: MethodFault, call: Call, seeded: bool) -> None:
    """A failed call is a finding for the check that it breaks, whichever axiom made it."""
    case = call.as_case(seeded)
    tallies[AXIOMS[fault.axiom]].record(Finding(case, violation_by(fault, case)))


def _apart(starts: Iterable[Start]) -> Iterator[Start]:
    for start in starts:
        yield from start.decoded() if isinstance(start, Coded) else [start]


class _Judge:
    """Takes starts for one axiom, and keeps its tally."""

    def __init__(
        self, axiom: Axiom, subject: Subject, effort: Effort, deadline: float, tallies: Tallies
    ) -> None:
        self._axiom, self._subject, self._effort, self._deadline = axiom, subject, effort, deadline
        self._tallies, self._contains = tallies, membership(subject)
        self.tally: Tally = tallies[axiom]

    def take(self, start: Start) -> None:
        if self._out_of_time():
            return
        tally, tried = self.tally, self.tally.judged + self.tally.undecided
        try:
            self._take(start)
        except (OutsideDomain, TooLarge, MethodFault) as error:
            self._skip(error)
        if self._subject.faults and tally.judged + tally.undecided == tried:
            self._skip(self._subject.faults[0][0])  # it came while the cases were being made
        for fault, call in self._subject.faults:
            if call.of_aim:
                self.tally.doubt = f"what it is held to failed: {fault}"
            else:
                record_fault(self._tallies, fault, call, self._subject.method.seeded)
        self._subject.faults.clear()

    def judge_again(self, case: Case) -> None:
        """For a case that was counted before all was known of it, even if time is up by now."""
        self.tally.judged -= 1
        again = _Judge(self._axiom, self._subject, self._effort, math.inf, tallies := Tallies())
        again.take(case)
        self._tallies.add(tallies)

    def _take(self, start: Start) -> None:
        axiom, subject = self._axiom, self._subject
        match start:
            case Graph() if self._contains and not self._contains(start):
                pass
            case Coded(n, graphs):
                if subject.method.among in subject.method.companions and self._contains:
                    kept = list(map(self._contains, start.decoded()))
                    start = Coded(n, graphs[np.array(kept, bool)])
                self._take_batch(start)
            case Graph() if (
                subject.batch and axiom.is_screened and (code := _code_of(start)) is not None
            ):
                self._take_batch(Coded(start.n, np.array([code])), [start])
            case Graph():
                self._take_graph(start)
            case Near(case):
                self._judge(axiom.nearby(subject, case), known=True)
            case Steered(graph):
                self._take(graph)
                best = subject.answers(graph, 0).first.clustering
                assert subject.method.objective
                gain = subject.method.objective.gain
                self.tally.margin = margin(
                    lambda *scored: gain(subject.score(*scored)), graph, best
                )
            case _:
                self._judge([start], known=True)

    def _take_batch(self, coded: Coded, graphs: Iterable[Graph] | None = None) -> None:
        tally, failure = self.tally, None
        if not len(coded.graphs):
            return
        try:
            screened = self._axiom.screen(self._subject, *coded, self._effort)
        except Exception as error:
            screened, failure = None, error
        if screened:
            judged = tally.judged + screened.cases
            self._judge(screened.suspects, smallest_first=True)
            tally.judged, tally.graphs = judged, tally.graphs + len(coded.graphs)
            return
        # If the method skips or fails a graph, taking them one by one tells which.
        skipped = tally.outside + tally.undecided
        for graph in graphs or coded.decoded():
            try:
                self._take_graph(graph)
            except (OutsideDomain, TooLarge, MethodFault) as error:
                self._skip(error)
        explained = tally.outside + tally.undecided > skipped or tally.findings or tally.cut_short
        if failure and not explained:
            raise failure

    def _take_graph(self, graph: Graph) -> None:
        if not (self._out_of_time() or self._is_outdone(Case(graph))):
            outside = self.tally.outside
            self._judge(self._axiom.cases(self._subject, graph, self._effort))
            self.tally.graphs += self.tally.outside == outside

    def _judge(
        self, cases: Iterable[Case], smallest_first: bool = False, known: bool = False
    ) -> None:
        """A `known` case of a failed call may be outside the class, as another axiom made it."""
        tally, judge, subject = self.tally, self._axiom.judge, self._subject
        contains = None if known and isinstance(self._axiom, FaultCheck) else self._contains
        for case in cases:
            if self._out_of_time():
                return
            if tally.findings and self._is_outdone(case):
                if smallest_first:
                    return
                continue
            if contains and not contains(case.graph):
                continue
            try:
                violation = judge(subject, case)
            except (OutsideDomain, TooLarge, MethodFault) as error:
                self._skip(error)
                continue
            tally.judged += 1
            if violation:
                tally.record(Finding(case, violation))

    def _is_outdone(self, case: Case) -> bool:
        """Whether a firm finding that is no larger is already in hand."""
        if not (self.tally.findings and self.tally.settles(self._axiom)):
            return False
        known = (finding.case for finding in self.tally.firm)
        return any(best.graph.n < case.graph.n or best.size <= case.size for best in known)

    def _out_of_time(self) -> bool:
        self.tally.cut_short |= time.monotonic() > self._deadline
        return self.tally.cut_short

    def _skip(self, error: Exception) -> None:
        self.tally.outside += isinstance(error, OutsideDomain)
        self.tally.inapplicable += isinstance(error, NotApplicable)
        self.tally.undecided += not isinstance(error, OutsideDomain)
        # A fault's own message may hold the user's labels, and is shown with its check.
        reason = f"a call broke {error.axiom}" if isinstance(error, MethodFault) else str(error)
        self.tally.reason = self.tally.reason or reason


def _code_of(graph: Graph) -> int | None:
    """The pair code, if that says all there is to say about the graph's edges."""
    if graph.weights is not None or not 0 < graph.n <= codes.MAX_NODES:
        return None
    code = codes.encode(graph.edges)
    return code if code.bit_count() == len(graph.edges) else None
