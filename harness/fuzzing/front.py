"""What a campaign knows of one cell."""

from dataclasses import dataclass, field, replace

from ..results import Counterexample, Result, Verdict
from ..search.cell import Cell
from ..search.conclusion import conclude
from ..search.tally import Finding, Tally

#: The share of time for a cell that has a counterexample, beside 1 for one that has none.
_SHARE_ONCE_FOUND = 0.1


@dataclass
class Front:
    cell: Cell
    claimed: bool
    stored: list[Counterexample]
    tally: Tally = field(default_factory=Tally)
    #: For each kind, the best stored case that still fails, with the verdict that it gets now.
    known: dict[str, Counterexample] = field(default_factory=dict)
    replayed: dict[str, bool] = field(default_factory=dict)
    opened: bool = False
    #: Cases that were judged at other values of the method's parameters.
    varied: int = 0

    def open(self, replays: list[Tally]) -> None:
        self.opened = True
        for stored, tally in zip(self.stored, replays, strict=True):
            if tally.findings or tally.complete:
                self.replayed[stored.id] = bool(tally.findings)
            for kind, finding in tally.findings.items():
                now = replace(stored, violation=finding.violation)
                self.known[kind] = min(now, self.known.get(kind, now), key=lambda found: found.rank)
            self.tally.add(tally)

    def add(self, tally: Tally) -> list[Finding]:
        """Take in a tally, and return those of its findings that are the best of their kind."""
        before = dict(self.tally.findings)
        self.tally.add(tally)
        return [found for kind, found in self.tally.findings.items() if found != before.get(kind)]

    def is_new(self, finding: Finding) -> bool:
        """Whether the corpus did not have this fault, or only with a weaker verdict."""
        known = self.known.get(finding.violation.kind)
        return known is None or finding.violation.verdict.rank < known.violation.verdict.rank

    @property
    def share(self) -> float:
        method, axiom = self.cell.method, self.cell.axiom
        if not self.opened or not axiom.takes_any_graph(method):
            return 0
        if not self.tally.firm:
            return 1
        smallest = any(
            found.minimal == "proven" and found.violation.verdict is Verdict.REFUTED
            for found in self.known.values()
        )
        return 0 if smallest and not (axiom.has_kinds or method.outside) else _SHARE_ONCE_FOUND

    def result(self) -> Result:
        result = conclude(self.cell, self.tally, replayed=self.replayed)
        new = [c.id for c in result.counterexamples if self.is_new(Finding(c.case, c.violation))]
        varied = [f"{self.varied:,} more cases at drawn parameters"] * bool(self.varied)
        return replace(
            result, claimed=self.claimed, new_faults=tuple(new), notes=(*result.notes, *varied)
        )
