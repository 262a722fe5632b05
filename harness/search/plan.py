"""The whole search for one cell, in order: replay, walk, draw and shrink, then the verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...methods.graph import Graph
from ..case import Case
from ..results import Counterexample, Result, Verdict
from .cell import Cell
from .draw import draw
from .pool import Pool
from .probe import Start
from .shrink import shrink
from .tally import Tally
from .walk import Walk, walk

#: Shrinking may take this long for each fault, whatever else is left.
SHRINK_SECONDS = 30
#: With less than this share of its cases judged, a search that found nothing is no evidence.
_LEAST_JUDGED_SHARE = 0.1
#: The same for a search that ran out of time before this many cases.
_FEWEST_CASES = 100


@dataclass(frozen=True)
class Plan:
    exhaustive: int
    examples: int
    seed: int = 0
    #: Graphs to try first, such as those of the corpus.
    graphs: Sequence[Graph] = ()
    #: Where the walk runs, and where it notes finished shards.
    pool: Pool = field(default_factory=Pool)
    checkpoints: Path | None = None


def search(cell: Cell, plan: Plan, stored: Sequence[Counterexample] = ()) -> Result:
    """Judge one cell. `stored` holds its known counterexamples, which are replayed first."""
    method, axiom = cell.method, cell.axiom
    if reason := axiom.why_not_applicable(method):
        return Result(method.name, axiom.name, Verdict.NOT_APPLICABLE, notes=(reason,))
    tally, replayed = Tally(), {}
    for known in stored:
        again = cell.within(math.inf).probe([known.case])
        replayed[known.id] = bool(again.findings)
        tally.add(again)
    starts: list[Start] = list(axiom.own_cases(method))
    walked = Walk()
    if axiom.takes_any_graph(method):
        starts += plan.graphs
        walked = walk(
            cell.within(cell.seconds_left / 2), plan.exhaustive, plan.pool, plan.checkpoints
        )
        tally.add(walked.tally)
    if axiom.has_kinds or not tally.firm:
        tally.add(cell.within(cell.seconds_left / 2).probe(starts))
    if axiom.takes_any_graph(method):
        settled = {known.case for known in stored} | {found.case for found in walked.minimal}
        _draw_and_shrink(cell, plan, tally, walked.covered_up_to + 1, settled)
    found = [
        Counterexample(
            method.name,
            axiom.name,
            *finding,
            "proven" if walked.proves_minimal(finding) else "local",
        )
        for finding in tally.findings.values()
    ]
    found.sort(key=lambda counterexample: counterexample.rank)
    return Result(
        method.name,
        axiom.name,
        found[0].violation.verdict if found else _verdict_without_finding(cell, tally),
        cases=tally.judged or tally.graphs * _is_vacuous(tally),
        skipped=tally.outside + tally.undecided,
        exhaustive_up_to=walked.covered_up_to,
        cut_short=tally.cut_short,
        counterexamples=tuple(found),
        replayed=replayed,
        notes=_notes(cell, tally, walked),
    )


def _draw_and_shrink(cell: Cell, plan: Plan, tally: Tally, least: int, settled: set[Case]) -> None:
    """Draw until nothing new comes: other kinds of fault, or the same fault on fewer nodes."""
    most = max(cell.method.search_nodes, least)
    looking = plan.examples > 0 and (cell.axiom.has_kinds or not tally.firm)
    for attempt in range(most + 1):
        before = dict(tally.findings)
        if looking:
            known = [f.violation.kind for f in tally.firm] if cell.axiom.has_kinds else []
            tally.add(draw(cell, least, most, plan.examples, plan.seed + attempt, known))
        for finding in list(tally.findings.values()):
            if finding.case not in settled:
                smaller = shrink(cell.within(SHRINK_SECONDS), finding)
                tally.findings[finding.violation.kind] = smaller
                settled.add(smaller.case)
        if not looking or all(finding in before.values() for finding in tally.firm):
            return
        if not cell.axiom.has_kinds:
            most = tally.firm[0].case.graph.n - 1
            if most < least:
                return


def _is_vacuous(tally: Tally) -> bool:
    """Whether the method answered on many graphs, and no answer met the axiom's premise."""
    return not (tally.judged or tally.undecided) and tally.graphs >= max(
        _FEWEST_CASES, tally.outside
    )


def _verdict_without_finding(cell: Cell, tally: Tally) -> Verdict:
    if _is_vacuous(tally):
        return Verdict.UNREFUTED
    attempted = tally.judged + tally.outside + tally.undecided
    too_few = tally.judged <= _LEAST_JUDGED_SHARE * attempted or (
        tally.cut_short and tally.judged < _FEWEST_CASES
    )
    needs_all = cell.axiom.needs_every_case or not cell.axiom.takes_any_graph(cell.method)
    return Verdict.INCONCLUSIVE if too_few or (needs_all and tally.undecided) else Verdict.UNREFUTED


def _notes(cell: Cell, tally: Tally, walked: Walk) -> tuple[str, ...]:
    notes = []
    if walked.tried_up_to > walked.covered_up_to:
        notes.append(
            f"sampled cases on one labelling of each graph up to {walked.tried_up_to} nodes"
        )
    if not cell.axiom.takes_any_graph(cell.method):
        notes.append("growing families only, as the method states no bound")
    if walked.resumed:
        notes.append(f"{walked.resumed:,} shards come from an earlier run that was stopped")
    if _is_vacuous(tally):
        notes.append("it holds vacuously, as no graph tried gave it anything to test")
    if tally.reason:
        notes.append(f"cases were skipped: {tally.reason}")
    return tuple(notes)
