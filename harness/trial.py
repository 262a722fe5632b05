"""One method against its axioms: sharing out the time, and accounting for each fault met."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path

from ..methods import Method
from ..methods.graph import Graph
from ..strategies import families
from . import axioms as register
from . import corpus as store
from .axioms.axiom import Axiom, Effort
from .axioms.implementation.faults import IN_ORDER
from .case import Case
from .progress import Advance
from .results import Counterexample, Result, Verdict
from .search.cell import Cell
from .search.plan import Plan, follow_up, search
from .search.probe import Prober, Start, prober_for
from .search.tally import Tally

#: A method that fails on all of these is not searched at length.
_FIRST_GRAPHS = (
    Graph(1),
    families.path(3),
    families.clique(4),
    families.cycle(5),
    families.pair_of_cliques(4),
    families.ring_of_cliques(3, 4),
)
_HOPELESS = "the method failed on every one of the first graphs"
_HOPELESS_SECONDS = 1
_UNASKED = "found while judging another axiom"
#: A claim gets at least this share of the time.
_CLAIMED_SHARE = 3


def trial(
    method: Method,
    axioms: Sequence[Axiom],
    claims: set[Axiom],
    plan: Plan,
    known: Sequence[Counterexample],
    budget: float,
    folder: Path | None,
    progress: Advance,
) -> list[Result]:
    """A result for each axiom, and for each other check that the method was seen to break."""
    with ExitStack() as stack:
        prober = _Witness(stack.enter_context(prober_for(method)))
        second = (
            stack.enter_context(prober_for(method.on_engine("maxsat"))) if method.exact else None
        )
        results: dict[Axiom, Result] = {}

        def record(cell: Cell, result: Result) -> None:
            earlier = results[cell.axiom].counterexamples if cell.axiom in results else ()
            for found in result.counterexamples:
                if found not in earlier:
                    prove_again(cell, found, second)
                    if folder:
                        keep(folder, cell, found)
            results[cell.axiom] = replace(result, claimed=cell.axiom in claims)

        cells = [Cell(method, axiom, prober, advance=progress) for axiom in axioms]
        cells.sort(key=lambda cell: cell.axiom.group != "implementation")
        first = Cell(method, register.named(IN_ORDER[0]), prober, advance=progress)
        if method.outside and _fails_everywhere(first):
            plan = replace(plan, exhaustive=min(plan.exhaustive, 3), examples=0, graphs=())
            for cell in cells:
                stored = of_cell(known, cell)
                record(cell, _search_hopeless(cell.within(_HOPELESS_SECONDS), plan, stored))
        else:
            for cell in _timed(cells, claims, budget):
                record(cell, search(cell, plan, of_cell(known, cell)))
        for axiom in map(register.named, IN_ORDER):
            cell = Cell(method, axiom, prober, advance=progress)
            unasked = Result(method.name, axiom.name, Verdict.INCONCLUSIVE, notes=(_UNASKED,))
            if leads := [
                case for (name, _), case in prober.seen.faults.items() if name == axiom.name
            ]:
                result = follow_up(cell, results.get(axiom, unasked), leads)
                if result.counterexamples:
                    record(cell, result)
    return [results[axiom] for axiom in dict.fromkeys([*axioms, *results])]


def keep(folder: Path, cell: Cell, found: Counterexample) -> bool:
    """Store a counterexample, unless one as good of the same fault is there and still fails."""
    kind = found.violation.kind
    for stored in of_cell(store.load(folder, shipped=False), cell):
        if stored.violation.kind == kind and stored.rank <= found.rank:
            if (stored.case, stored.violation.verdict) == (found.case, found.violation.verdict):
                return False
            again = cell.within(math.inf).probe([stored.case]).findings.get(kind)
            if again and again.violation.verdict is stored.violation.verdict:
                return False
    store.store(folder, replace(found, origin=cell.method.origin))
    return True


def prove_again(cell: Cell, found: Counterexample, prober: Prober | None = None) -> None:
    """Have MaxSAT confirm what another engine found, with this prober if one is open already."""
    about_code = cell.axiom.group in {"implementation", "trait"}  # and not about the optima
    if cell.method.exact and cell.method.engine != "maxsat" and not about_code:
        with nullcontext(prober) if prober else prober_for(cell.method.on_engine("maxsat")) as use:
            again = use(cell.axiom, [found.case])
        verdicts = [finding.violation.verdict for finding in again.findings.values()]
        if verdicts != [found.violation.verdict]:
            raise AssertionError(f"the exact engines disagree, which is a bug: {found.to_json()}")


def of_cell(known: Iterable[Counterexample], cell: Cell) -> list[Counterexample]:
    return [c for c in known if (c.method, c.axiom) == (cell.method.name, cell.axiom.name)]


class _Witness:
    """A prober that remembers the faults that any probe ran into."""

    def __init__(self, prober: Prober) -> None:
        self._prober, self.seen = prober, Tally()

    def __call__(
        self,
        axiom: Axiom,
        starts: Sequence[Start],
        effort: Effort = Effort.SAMPLE,
        seconds: float = math.inf,
    ) -> Tally:
        tally = self._prober(axiom, starts, effort, seconds)
        self.seen.add(Tally(faults=tally.faults))
        return tally


def _fails_everywhere(cell: Cell) -> bool:
    cell.tell("starting")
    failures = 0
    for graph in _FIRST_GRAPHS:
        tally = cell.probe([Case(graph, seed=0 if cell.method.seeded else None)])
        if tally.judged and not tally.faults:
            return False
        failures += bool(tally.faults)
    return failures > len(_FIRST_GRAPHS) / 2


def _search_hopeless(cell: Cell, plan: Plan, stored: Sequence[Counterexample]) -> Result:
    if cell.axiom.name in IN_ORDER or cell.axiom.why_not_applicable(cell.method):
        return search(cell, plan, stored)
    return Result(cell.method.name, cell.axiom.name, Verdict.INCONCLUSIVE, notes=(_HOPELESS,))


def _timed(cells: Sequence[Cell], claims: set[Axiom], budget: float) -> Iterator[Cell]:
    """Each cell with its share of the time that is left when its turn comes.

    Starting up, shrinking and confirming a hang are not taken from the others' time.
    """
    shares = [
        max(cell.axiom.share, _CLAIMED_SHARE * (cell.axiom in claims)) if cell.method.outside else 1
        for cell in cells
    ]
    for position, cell in enumerate(cells):
        if not cell.axiom.why_not_applicable(cell.method):
            cell.tell("starting")
            cell.probe([families.path(3)])
        seconds, began = budget * shares[position] / sum(shares[position:]), time.monotonic()
        yield cell.within(seconds)
        budget -= min(seconds, time.monotonic() - began)
