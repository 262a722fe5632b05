"""The running account of a search for one axiom."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from ..axioms.axiom import Axiom
from ..model.case import Case
from ..model.results import Verdict, Violation


class Stage(IntEnum):
    """How far a finding has come through the pipeline."""

    SEEN = 0
    SHRUNK = 1
    CONFIRMED = 2


class Finding(NamedTuple):
    case: Case
    violation: Violation
    stage: Stage = Stage.SEEN

    @property
    def kind(self) -> str:
        return self.violation.kind

    @property
    def rank(self) -> tuple[int, tuple[int, ...]]:
        """Lower for a stronger verdict, and then for a smaller case."""
        return self.violation.verdict.rank, self.case.size

    def is_better_than(self, other: "Finding") -> bool:
        return (self.rank, -self.stage) < (other.rank, -other.stage)

    @property
    def is_firm(self) -> bool:
        """Whether it holds however ties are broken."""
        return self.violation.verdict is not Verdict.TIE_DEPENDENT


@dataclass
class Tally:
    #: Cases that the judge decided.
    judged: int = 0
    #: Graphs whose cases were all in the domain, even if they had none.
    graphs: int = 0
    #: Cases outside the domain, which a size can be covered without.
    outside: int = 0
    #: Those of them of which the axiom has nothing to say.
    inapplicable: int = 0
    #: Cases on which the method failed, or that were too large to decide.
    undecided: int = 0
    #: Why the first case was left out.
    reason: str = ""
    #: Something that keeps the verdict from being `unrefuted`, however much was judged.
    doubt: str = ""
    #: Whether time ran out before every case was judged.
    cut_short: bool = False
    #: How narrowly the optimum won on a `Steered` graph.
    margin: float | None = None
    #: The best finding of each kind.
    findings: dict[str, Finding] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        return not (self.undecided or self.cut_short)

    @property
    def firm(self) -> list[Finding]:
        return [finding for finding in self.findings.values() if finding.is_firm]

    def settles(self, axiom: Axiom) -> bool:
        """Whether more search could only find a smaller case of what is already known."""
        return bool(self.firm) and not axiom.many_faults

    def record(self, finding: Finding) -> None:
        known = self.findings.get(finding.kind)
        if known is None or finding.is_better_than(known):
            self.findings[finding.kind] = finding

    def add(self, other: "Tally") -> None:
        self.judged += other.judged
        self.graphs += other.graphs
        self.outside += other.outside
        self.inapplicable += other.inapplicable
        self.undecided += other.undecided
        self.reason, self.doubt = self.reason or other.reason, self.doubt or other.doubt
        self.cut_short |= other.cut_short
        for finding in other.findings.values():
            self.record(finding)


class Tallies(defaultdict[Axiom, Tally]):
    """A tally for each axiom that was judged, and for each check that a failed call broke."""

    def __init__(self, *ignored: object) -> None:  # pickle passes the factory
        super().__init__(Tally)

    @property
    def cut_short(self) -> bool:
        return any(tally.cut_short for tally in self.values())

    def add(self, other: "Tallies") -> None:
        for axiom, tally in other.items():
            self[axiom].add(tally)
