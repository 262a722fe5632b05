"""Making a counterexample smaller by graph moves, each kept only if the case still fails."""

from collections.abc import Iterator
from dataclasses import replace

from ...strategies import moves
from ..model.case import Case
from .probe import Near
from .prober import Search
from .tally import Finding

#: Up to here, trying every move again after each success is cheap.
_FEW_NODES = 30


def shrink(search: Search, finding: Finding) -> Finding:
    """The finding at a local minimum, or as far as time allowed. The search has one axiom."""
    finding = _thinned(search, finding)
    while True:
        search.tell(f"shrinking from {finding.case.graph.n} nodes")
        for candidate in _candidates(finding.case):
            if search.seconds_left < 0:
                return finding
            if found := _better(search, candidate, finding):
                finding = found
                break
        else:
            return _tidied(search, finding)


def _better(search: Search, candidate: Case, finding: Finding) -> Finding | None:
    found = search.judge(Near(candidate), to_beat=finding).findings.get(finding.kind)
    return found if found and found.rank < finding.rank else None


def _thinned(search: Search, finding: Finding) -> Finding:
    """Delta debugging for a large graph: drop ever shorter runs of nodes, never starting over."""
    length = finding.case.graph.n
    connected = search.method.domain == "connected"
    while length > 1 and finding.case.graph.n > _FEW_NODES:
        length = (min(length, finding.case.graph.n) + 1) // 2
        # Nodes are named by their place before this pass, so the order holds as others go.
        start, order = finding, moves.depth_first(finding.case.graph)
        kept = set(order)
        for end in range(len(order), 0, -length):
            if search.seconds_left < 0:
                return finding
            search.tell(f"shrinking from {len(kept):,} nodes")
            rest = kept.difference(order[max(0, end - length) : end])
            if connected and rest:
                largest = max(start.case.graph.components(rest), key=len)
                rest = set(largest)
            if 0 < len(rest) < len(kept) and (
                found := _better(search, start.case.moved(moves.Move(sorted(rest))), finding)
            ):
                finding, kept = found, rest
    return finding


def _candidates(case: Case) -> Iterator[Case]:
    for move in moves.simplifications(case.graph):
        yield case.moved(move)
    if edited := case.edited_graph:
        before = {(u, v): (u, v, w) for u, v, w in case.graph.weighted_edges}
        for pair in case.edits:
            others = [edge for edge in edited.weighted_edges if edge[:2] != pair]
            undone = others + ([before[pair]] if pair in before else [])
            yield replace(case, edited_graph=edited.with_edges(undone))


def _tidied(search: Search, finding: Finding) -> Finding:
    """The case with its nodes and edges in order and no needless seed, unless that cures it."""
    case = finding.case
    tidier = [case.moved(move) for move in moves.tidyings(case.graph)]
    if case.seed is not None and not search.method.seeded:
        tidier = [*(replace(other, seed=None) for other in [*tidier, case]), *tidier]
    for candidate in tidier:
        found = search.judge(candidate).findings.get(finding.kind)
        if found and found.rank <= finding.rank:
            return found
    return finding
