"""From what a search saw to a verdict that says no more than that."""

from collections.abc import Iterator
from dataclasses import replace

from ...methods.method import Method, Origin
from ...strategies import classes
from ..axioms import AXIOMS
from ..axioms.axiom import Axiom
from ..axioms.graph.base import GraphAxiom
from ..axioms.implementation.faults import FaultCheck
from ..axioms.own.judging import OwnAxiom
from ..execution.subject import SEEDS
from ..model.events import Found
from ..model.results import CONNECTED_ONLY, Counterexample, Note, Result, Topic, Verdict, among_note
from .cell import Cell
from .tally import Finding, Tally

#: With no more than this share of its cases judged, a search that found nothing is no evidence.
_LEAST_JUDGED_SHARE = 0.1
#: The same for a search that ran out of time before this many cases.
FEWEST_CASES = 100
#: The size of a case with one node and nothing else.
_SMALLEST = (1, 0, 0, 0)


def conclude(method: Method, cell: Cell) -> Result:
    tally, source = cell.tally, method.origin.source if method.origin else None
    statement = "" if cell.axiom.name in AXIOMS else cell.axiom.statement
    reason = cell.axiom.excuse(method)
    if tally.inapplicable and not tally.judged:
        reason = tally.reason
    if reason:
        return Result(
            method.name,
            cell.axiom.name,
            Verdict.NOT_APPLICABLE,
            notes=(Note(reason),),
            source=source,
            claimed=cell.claimed,
            statement=statement,
        )
    found = sorted(
        (_counterexample(method, cell, finding) for finding in cell.confirmed.values()),
        key=lambda counterexample: counterexample.rank,
    )
    cases = tally.judged or len(found) or tally.graphs * _is_vacuous(cell)
    return Result(
        method.name,
        cell.axiom.name,
        found[0].violation.verdict if found else _verdict_without_finding(method, cell),
        claimed=cell.claimed,
        cases=cases,
        skipped=tally.outside + tally.undecided,
        exhaustive_up_to=cell.coverage.covered_up_to if cases else 0,
        cut_short=tally.cut_short,
        counterexamples=tuple(found),
        replayed=dict(cell.replayed or {}),
        notes=tuple(dict.fromkeys([*_notes(method, cell), *cell.notes])),
        new_faults=tuple(c.id for c in found if cell.is_new(c.violation)),
        source=source,
        among=_among(method, cell),
        statement=statement,
    )


def news(method: Method, cell: Cell) -> Iterator[Found]:
    """An event for each confirmed finding that has not had one."""
    for finding in cell.confirmed.values():
        if finding not in cell.announced:
            cell.announced.append(finding)
            (found,) = (
                c
                for c in conclude(method, cell).counterexamples
                if c.violation == finding.violation
            )
            yield Found(found, cell.equals_of(found), cell.is_new(found.violation))


def _counterexample(method: Method, cell: Cell, finding: Finding) -> Counterexample:
    case, violation = finding.case, finding.violation
    # The walk of a narrowed method leaves out graphs that its name stands for.
    proven = cell.coverage.proves_minimal(finding) and not (method.narrowed and method.among)
    among = _among(method, cell) or method.domain * (method.narrowed and proven)
    if case.size == _SMALLEST and not case.intermittent:
        proven = True
    return Counterexample(
        method.name,
        cell.axiom.name,
        case,
        violation,
        "proven" if proven else "local",
        method.origin,
        among=among,
        axiom_origin=_axiom_origin(method, cell.axiom),
    )


def _axiom_origin(method: Method, axiom: Axiom) -> Origin | None:
    """Where the axiom's outside code lives, and whether its name alone would bring it back."""
    code = method.companions.get(axiom.name)
    if isinstance(code, Method):
        return code.origin
    if not (isinstance(axiom, OwnAxiom) and axiom.origin):
        return None
    home = getattr(code, "__globals__", {})
    # Importing a script would run its checks. A bare function has lost its `weighted=True`.
    is_script = home.get("__name__") == "__main__"
    is_bare = home.get(axiom.origin.function) is code and not axiom.inputs(method).simple
    return replace(axiom.origin, importable=axiom.origin.importable and not (is_script or is_bare))


def _among(method: Method, cell: Cell) -> str:
    """A call that failed may have been on any graph, such as an edited one."""
    return "" if isinstance(cell.axiom, FaultCheck) and cell.confirmed else method.among


def _is_vacuous(cell: Cell) -> bool:
    """Whether the method answered on enough graphs, and no answer met the axiom's premise."""
    tally = cell.tally
    enough = max(FEWEST_CASES if tally.cut_short else 1, tally.outside)
    return not (tally.judged or tally.undecided) and tally.graphs - cell.given.graphs >= enough


def _verdict_without_finding(method: Method, cell: Cell) -> Verdict:
    tally = cell.tally
    if tally.doubt or (tally.undecided and cell.axiom.inputs(method).every_case):
        return Verdict.INCONCLUSIVE
    attempted = tally.judged + tally.outside + tally.undecided
    too_few = tally.judged <= _LEAST_JUDGED_SHARE * attempted or (
        tally.cut_short and tally.judged < FEWEST_CASES
    )
    return Verdict.INCONCLUSIVE if too_few and not _is_vacuous(cell) else Verdict.UNREFUTED


def _notes(method: Method, cell: Cell) -> Iterator[Note]:
    tally, coverage, inputs = cell.tally, cell.coverage, cell.axiom.inputs(method)
    if method.domain == "connected":
        yield CONNECTED_ONLY
    among = classes.named(_among(method, cell) or "all")
    if among is not classes.ALL:
        yield among_note(among.plural)
    if method.seeded and (inputs.simple or isinstance(cell.axiom, GraphAxiom)):
        yield Note(f"with the seeds {SEEDS[0]} to {SEEDS[-1]}", Topic.SCOPE)
    if isinstance(cell.axiom, OwnAxiom) and (objective := cell.axiom.objective_for(method)):
        yield Note(f"scored by {objective}", Topic.SCOPE)
    if not cell.asked:
        yield Note("found while judging another axiom")
    if coverage.tried_up_to > coverage.cleared_up_to:
        tried = "sampled cases on one labelling" if inputs.simple else "a few variations"
        graph = "graph" if among is classes.ALL else "graph of the class"
        yield Note(f"{tried} of each {graph} up to {coverage.tried_up_to} nodes")
    if inputs.scope:
        yield Note(inputs.scope)
    if coverage.resumed:
        yield Note(f"{coverage.resumed:,} shards come from an earlier run that was stopped")
    if _is_vacuous(cell):
        yield Note("it holds vacuously, as no graph tried gave it anything to test")
    if tally.reason and tally.reason != cell.given.reason:
        yield Note(f"cases were skipped: {tally.reason}")
    if tally.doubt and not cell.confirmed:
        yield Note(tally.doubt)
    if said := _of_given(cell.given):
        yield Note(said, Topic.GIVEN)


def _of_given(given: Tally) -> str | None:
    """Say what came of the user's graph, since a smaller case may have come from elsewhere."""
    if given.findings:
        return "your graph breaks it" + ("" if given.firm else " for some ties or seeds")
    if given.undecided or given.cut_short:
        return f"your graph was left undecided: {given.reason or 'time ran out'}"
    if given.judged:
        return "nothing was found on your graph"
    return f"your graph was skipped: {given.reason}" if given.outside else None
