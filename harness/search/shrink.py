"""Making a counterexample smaller by graph moves, each kept only if the case still fails."""

from collections.abc import Iterator
from dataclasses import replace

from ...strategies import moves
from ..case import Case
from .cell import Cell
from .probe import Near
from .tally import Finding


def shrink(cell: Cell, finding: Finding) -> Finding:
    """The finding at a local minimum, or as far as time allowed."""
    kind = finding.violation.kind
    while True:
        cell.tell(f"shrinking from {finding.case.graph.n} nodes")
        for candidate in _candidates(finding.case):
            if cell.seconds_left < 0:
                return finding
            found = cell.probe([Near(candidate)]).findings.get(kind)
            if found and found.rank < finding.rank:
                finding = found
                break
        else:
            return _tidied(cell, finding)


def _candidates(case: Case) -> Iterator[Case]:
    for move in moves.simplifications(case.graph):
        yield case.moved(move)
    if edited := case.edited_graph:
        before = {(u, v): (u, v, w) for u, v, w in case.graph.weighted_edges}
        for pair in case.edits:
            others = [edge for edge in edited.weighted_edges if edge[:2] != pair]
            undone = others + ([before[pair]] if pair in before else [])
            yield replace(case, edited_graph=edited.with_edges(undone))


def _tidied(cell: Cell, finding: Finding) -> Finding:
    """The same case with its nodes and edges in order, unless that cures it."""
    for move in moves.tidyings(finding.case.graph):
        found = cell.probe([finding.case.moved(move)]).findings.get(finding.violation.kind)
        if found and found.rank <= finding.rank:
            return found
    return finding
