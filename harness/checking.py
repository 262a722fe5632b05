"""`check`: methods against axioms, from what the caller asked for to a report."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ..methods import InputError, Method, get
from ..methods.method import Engine
from ..strategies import catalogue, families
from . import axioms as register
from . import corpus as store
from .axioms.axiom import Axiom
from .progress import Advance, silent
from .results import Counterexample, Report, Result
from .search.cell import Cell
from .search.plan import Plan, search
from .search.pool import open_pool
from .search.probe import prober_for

#: The rows of Willson and Warnow's Table 1.
TABLE_METHODS = ("components", "nodes", "cpm", "modularity", "ikc", "ikc-no-mod")
DEFAULT_EXHAUSTIVE = 7
DEFAULT_EXAMPLES = 200
#: Without a walk, drawing has the small graphs to cover as well.
DEFAULT_EXAMPLES_ALONE = 1000
#: The search time for each method, unless a size or a number of examples is asked for.
BUDGET_SECONDS = 60
#: A walk to fewer nodes is over before more processes have started.
_WORTH_PROCESSES = 9


def check(
    *methods: str | Method,
    axioms: Iterable[str] = (),
    require: Iterable[str] = (),
    exhaustive: int | None = None,
    examples: int | None = None,
    seed: int = 0,
    engine: Engine = "auto",
    reports: str | PathLike[str] | None = None,
    corpus: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Advance = silent,
) -> Report:
    """Search for cases on which the methods break axioms. With no method, compute Table 1.

    `axioms` narrows the search to some, and `require` adds to the methods' claims. Every graph of
    up to `exhaustive` nodes is tried, and then `examples` larger ones are drawn. Stored cases are
    replayed first unless `corpus` is false, and new ones are stored if a `reports` folder is given.
    The walk runs in `jobs` processes, or on the Dask cluster at `scheduler`.
    """
    catalogue.require_size(exhaustive or 0)
    if (examples or 0) < 0:
        raise InputError(f"examples cannot be negative, but is {examples}")
    subjects = [get(method, engine=engine) for method in methods or TABLE_METHODS]
    asked, required = _named(axioms), _named(require)
    folder = None if reports is None else Path(reports)
    known = store.load(folder)
    if not corpus:
        known = []
    plan = Plan(
        DEFAULT_EXHAUSTIVE if exhaustive is None else exhaustive,
        (DEFAULT_EXAMPLES_ALONE if exhaustive == 0 else DEFAULT_EXAMPLES)
        if examples is None
        else examples,
        seed,
        list(dict.fromkeys(found.case.graph for found in known)),
    )
    budget = math.inf if exhaustive or examples else BUDGET_SECONDS
    results: list[Result] = []
    if jobs is None and plan.exhaustive < _WORTH_PROCESSES:
        jobs = 1
    with open_pool(jobs, scheduler) as pool:
        plan = replace(plan, pool=pool, checkpoints=folder and folder / ".walks")
        for method in subjects:
            claims = {*_named(method.claims), *required}
            chosen = [*(asked or _default_axioms(method, bool(methods), claims)), *required]
            for cell in _cells(method, list(dict.fromkeys(chosen)), budget, progress):
                result = search(cell, plan, _of_cell(known, cell))
                for found in result.counterexamples:
                    prove_again(cell, found)
                    if folder:
                        keep(folder, cell, found)
                results.append(replace(result, claimed=cell.axiom in claims))
    return Report(tuple(results))


def keep(folder: Path, cell: Cell, found: Counterexample) -> bool:
    """Store a counterexample, unless one as good of the same fault is there and still fails."""
    kind = found.violation.kind
    for stored in _of_cell(store.load(folder, shipped=False), cell):
        if stored.violation.kind == kind and stored.rank <= found.rank:
            again = cell.within(math.inf).probe([stored.case]).findings.get(kind)
            if again and again.violation.verdict is stored.violation.verdict:
                return False
    store.store(folder, found)
    return True


def _named(names: Iterable[str]) -> list[Axiom]:
    return [register.named(name) for name in ([names] if isinstance(names, str) else names)]


def _default_axioms(method: Method, in_full: bool, claims: set[Axiom]) -> list[Axiom]:
    if not in_full:
        return [axiom for axiom in register.AXIOMS.values() if axiom.group == "graph"]
    return [a for a in register.AXIOMS.values() if a in claims or not a.why_not_applicable(method)]


def _of_cell(known: Iterable[Counterexample], cell: Cell) -> list[Counterexample]:
    return [c for c in known if (c.method, c.axiom) == (cell.method.name, cell.axiom.name)]


def _cells(
    method: Method, axioms: Sequence[Axiom], budget: float, progress: Advance
) -> Iterator[Cell]:
    """A cell for each axiom, with its share of the time that is left when its turn comes."""
    with prober_for(method) as prober:
        cells = [Cell(method, axiom, prober, advance=progress) for axiom in axioms]
        for cell in cells:  # what a first call imports and compiles is not search time
            if not cell.axiom.why_not_applicable(method):
                cell.tell("starting")
                cell.probe([families.path(3)])
        deadline = time.monotonic() + budget
        for position, cell in enumerate(cells):
            share = (deadline - time.monotonic()) / (len(cells) - position)
            yield cell.within(max(share, budget / len(cells) / 2))


def prove_again(cell: Cell, found: Counterexample) -> None:
    """Have MaxSAT confirm what another engine found."""
    if cell.method.exact and cell.method.engine != "maxsat":
        with prober_for(cell.method.on_engine("maxsat")) as prober:
            again = prober(cell.axiom, [found.case])
        verdicts = [finding.violation.verdict for finding in again.findings.values()]
        if verdicts != [found.violation.verdict]:
            raise AssertionError(f"the exact engines disagree, which is a bug: {found.to_json()}")
