"""What happens to a finding between its first sight and the report.

Each is shrunk, rid of the user's labels, confirmed, tried on the axioms that it bears on, compared
with the corpus and announced. A failed call is a finding too, whichever stage made it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..axioms import AXIOMS, PROMISES
from ..axioms.axiom import Axiom
from ..axioms.implementation.faults import Terminates
from ..axioms.implementation.invariance import LabelInvariance
from ..axioms.implementation.purity import Deterministic
from ..model.results import NEEDS_SETTINGS, Counterexample, Note, Topic
from .anonymise import anonymised
from .cell import Cell, Coverage
from .conclude import news
from .confirm import confirm, needs_callers_state
from .hangs import end_vigil
from .plan import Plan
from .prober import Prober, Search
from .shrink import shrink
from .tally import Finding, Stage, Tallies, Tally

#: Shrinking may take this long for each fault, and longer for a case that is large.
_SHRINK_SECONDS, _LARGE_SHRINK_SECONDS, _LARGE_NODES = 30, 180, 100
_INTERMITTENT_SHRINK_SECONDS = 5
_UNSTEADY = "a fresh process did not confirm what was found; is the method random, or very slow?"


class Findings:
    """The cells of one method's row."""

    def __init__(
        self, search: Search, cells: Sequence[Cell], stored: Sequence[Counterexample], plan: Plan
    ) -> None:
        self._search, self._stored, self._plan = search, stored, plan
        self.cells = {cell.axiom: cell for cell in cells}
        #: The axioms whose search is over, so that what is found for them is announced.
        self._searched: set[Axiom] = set()
        if hangs := self.cells.get(Terminates()):
            search.prober.accept_hang(next(iter(hangs.confirmed.values()), None))

    def unsettled(self, axioms: Iterable[Axiom]) -> list[Axiom]:
        return [axiom for axiom in axioms if not self.cells[axiom].tally.settles(axiom)]

    def add(self, tallies: Tallies, counted: bool = True) -> None:
        for axiom, tally in tallies.items():
            cell = self.cells.setdefault(axiom, Cell(axiom, axiom in PROMISES, asked=False))
            for finding in tally.findings.values() if counted else ():
                self._search.suspect(axiom, finding)
            cell.tally.add(tally if counted else Tally(findings=tally.findings, doubt=tally.doubt))

    def replay(self, axiom: Axiom) -> None:
        """Judge the cell's stored cases, and those of the axioms that bear on it."""
        cell, search = self.cells[axiom], self._search.of(axiom)
        if cell.replayed is not None:
            return
        if not self._plan.replay:  # then what these calls show is no part of the search
            search = replace(search, prober=Prober(search.prober.executor, examine=None))
        cell.replayed = {}
        bearing = {name for name, other in AXIOMS.items() if axiom.name in other.bears_on}
        for stored in self._stored:
            if stored.axiom == axiom.name:
                search.tell("replaying the corpus")
                tally = search.judge(stored.case)
                if tally.judged and self._plan.replay:
                    cell.replayed[stored.id] = bool(tally.findings)
                now = [finding.violation for finding in tally.findings.values()]
                for violation in now or [stored.violation] * stored.case.intermittent:
                    # A crash may move to another function, but one of another type is another one.
                    if violation.kind.split()[:1] == stored.violation.kind.split()[:1]:
                        cell.known.append((stored, violation))
                if self._plan.replay:
                    for kind, finding in tally.findings.items():
                        tally.findings[kind] = finding._replace(
                            stage=max(finding.stage, Stage.SHRUNK)
                        )
                    cell.tally.add(tally)
            elif self._plan.replay and stored.axiom in bearing:
                cell.tally.add(Tally(findings=search.judge(stored.case).findings))

    def shrink(self) -> None:
        while seen := [(cell, f) for cell, f in self._unconfirmed() if f.stage is Stage.SEEN]:
            cell, finding = seen[0]
            search, axiom = self._search.of(cell.axiom), cell.axiom
            if axiom.inputs(search.method).draws and not cell.coverage.proves_minimal(finding):
                large = finding.case.graph.n > _LARGE_NODES
                seconds = _LARGE_SHRINK_SECONDS if large else _SHRINK_SECONDS
                finding = shrink(
                    search.within(min(seconds, search.seconds_left / len(seen))), finding
                )
            cell.tally.findings[finding.kind] = finding._replace(
                stage=max(finding.stage, Stage.SHRUNK)
            )

    def settle(self, searched: Iterable[Axiom]) -> None:
        """Bring every finding to its end, now that these axioms have been searched."""
        if (vigil := self._search.prober.vigil) and vigil.outcome.done():
            end_vigil(self._search.prober)
        self.shrink()
        while unconfirmed := self._unconfirmed():
            self._confirm(*unconfirmed[0])
            self.shrink()
        incidents, searched = self._search.prober.executor.incidents, list(searched)
        for axiom in searched:
            self.cells[axiom].notes += (Note(incident, Topic.INCIDENT) for incident in incidents)
        incidents.clear()
        self._searched.update(searched)
        self._withdraw_false_coverage()
        for cell in list(self.cells.values()):
            if cell.confirmed and (cell.axiom in self._searched or not cell.asked):
                for event in news(self._search.method, cell):
                    self._search.listener(event)

    def _unconfirmed(self) -> list[tuple[Cell, Finding]]:
        self.add(faults := self._search.prober.faults, counted=False)
        faults.clear()
        for cell in [cell for cell in self.cells.values() if cell.tally.findings]:
            self.replay(cell.axiom)  # so that a known fault is not called new
        return [
            (cell, finding)
            for cell in self.cells.values()
            for finding in cell.tally.findings.values()
            if finding != cell.confirmed.get(finding.kind)
            and not (cell.axiom == Terminates() and self._search.prober.vigil)
        ]

    def _confirm(self, cell: Cell, finding: Finding) -> None:
        axiom, prober, given = cell.axiom, self._search.prober, self._plan.given
        search = self._search.of(axiom)
        search.tell("confirming")
        unexamined = replace(search, prober=Prober(prober.executor, examine=None))
        neutral = anonymised(unexamined, finding, set((given and given.labels) or ()))
        confirmed = confirm(prober, axiom, neutral or finding)
        if confirmed is None:
            cell.tally.doubt = _UNSTEADY
            del cell.tally.findings[finding.kind]
            cell.tally.findings |= cell.confirmed
            return
        if confirmed.case.intermittent and axiom.many_faults and neutral:
            confirmed = _shrunk_by_repeating(unexamined, confirmed)
        cell.tally.findings[finding.kind] = cell.confirmed[finding.kind] = confirmed
        if needs_callers_state(prober.executor, axiom, confirmed):
            cell.notes.append(NEEDS_SETTINGS)
        if neutral is None:
            cell.announced.append(confirmed)
            said = "a case is kept out of the corpus, as it needs the labels of your graph"
            cell.notes.append(Note(said, Topic.GIVEN))
        for other in self.cells.values():
            if other is not cell and other.asked and other.axiom.name in axiom.bears_on:
                found = search.of(other.axiom).judge(confirmed.case).findings
                other.tally.add(Tally(findings=found))

    def _withdraw_false_coverage(self) -> None:
        """One graph stands for all of its shape only if the method really is blind to labels."""
        tests = map(self.cells.get, (LabelInvariance(), Deterministic()))
        unsound = self._search.method.label_free and any(test and test.confirmed for test in tests)
        for cell in self.cells.values():
            cleared = cell.coverage.cleared_up_to
            missed = any(finding.case.graph.n <= cleared for finding in cell.tally.firm)
            if (unsound or missed) and (cleared or cell.coverage.minimal):
                cell.coverage = Coverage(cell.coverage.tried_up_to)
                said = "no size is covered, as its answers depend on more than a graph's shape"
                cell.notes.append(Note(said))


def _shrunk_by_repeating(search: Search, finding: Finding) -> Finding:
    """An intermittent fault can be shrunk if calling again and again brings it back."""
    search = search.within(_INTERMITTENT_SHRINK_SECONDS)
    if finding.kind not in search.judge(finding.case).findings:
        return finding
    case, violation, _ = shrink(search, finding)
    return Finding(case if case.intermittent else case.as_intermittent(), violation, finding.stage)
