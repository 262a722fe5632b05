"""A fuzzing run: short runs of the pipeline in a pool, until the time is up."""

import time
from collections import deque
from collections.abc import Container, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from copy import deepcopy
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from ..axioms.axiom import Axiom
from ..axioms.implementation.faults import IN_ORDER, Terminates
from ..execution.executor import Executor
from ..execution.pool import Pool
from ..execution.shipping import Target
from ..model.events import Listener, Progress, silent
from ..model.results import Counterexample, Note, Report, Result, Verdict
from ..search.cell import Cell
from ..search.conclude import FEWEST_CASES, conclude, news
from ..search.pipeline import Pipeline, together
from ..search.plan import Plan, Row, stored_for
from ..search.tally import Tally
from . import parameters

#: Graphs are this much larger than those of `check`.
_EXTRA_NODES = 4
#: More than fit into a round, which the clock ends.
_EXAMPLES = 2_000
_SHORTEST_ROUND, _LONGEST_ROUND = 0.1, 2.0
#: The share of rounds that are steered, and of those that are run at drawn parameters.
_STEERED, _VARIED = 1 / 3, 1 / 4
#: The share of time for a cell that has a counterexample, beside 1 for one that has none.
_SHARE_ONCE_FOUND = 0.1
#: This last share of the time is for the running rounds to report.
_GRACE = 0.02


@dataclass(eq=False)
class _Table:
    """One method's cells, as all rounds so far have left them."""

    executor: Executor
    stored: Sequence[Counterexample]
    cells: dict[Axiom, Cell]
    #: The axioms whose stored cases and listed inputs have been tried.
    opened: set[Axiom] = field(default_factory=set)
    #: For each axiom, the cases that were judged at other values of the method's parameters.
    varied: dict[Axiom, int] = field(default_factory=dict)


class _Round(NamedTuple):
    table: _Table
    axioms: tuple[Axiom, ...]
    plan: Plan
    #: The table that this one stands in for, if its method has drawn parameters.
    original: _Table | None = None


class Campaign:
    """The listener hears only of findings for claims, and for the axioms that the user `named`.

    It stores what it hears of, and a corpus should not fill with failures that nobody minds.
    """

    def __init__(
        self,
        rows: Sequence[Row],
        stored: Sequence[Counterexample],
        seed: int,
        listener: Listener,
        named: Container[Axiom] = (),
    ) -> None:
        self._named = named
        self._stored, self._random, self._listener = stored, Random(seed), listener
        self._asked = list(map(self._table, rows))
        self._variants: list[_Table] = []

    def run(self, pool: Pool, deadline: float) -> Report:
        whole = deadline - time.monotonic()
        rounds = self._rounds(whole)
        running: dict[Future[list[Cell]], _Round] = {}
        try:
            for table in self._asked:
                table.executor.find_out_how_to_load()
            while (left := deadline - time.monotonic()) > 0:
                while left > _GRACE * whole and len(running) <= pool.size and (due := next(rounds)):
                    task = _cells_for(due), replace(due.plan, limit=left - _GRACE * whole)
                    running[pool.submit(_search, due.table.executor, task)] = due
                    left = deadline - time.monotonic()
                if not running:
                    break
                judged = (cell.tally.judged for t in self._asked for cell in t.cells.values())
                self._listener(
                    Progress(f"fuzzing: {sum(judged):,} cases", 1 - max(0, left) / whole)
                )
                for future in wait(running, max(0, min(1, left)), FIRST_COMPLETED).done:
                    self._take(running.pop(future), future.result())
        finally:
            for future in running:
                future.cancel()
            for table in self._asked:
                table.executor.close()
        return Report(tuple(self._results()))

    def _table(self, row: Row) -> _Table:
        cells = {axiom: Cell(axiom, axiom in row.claims) for axiom in row.axioms}
        return _Table(Executor(row.target), stored_for(row.target.method, self._stored), cells)

    def _rounds(self, whole: float) -> Iterator[_Round | None]:
        """Each group's replay, then drawing without end. None while there is nothing to start.

        A replay can take much of a short run, so claims are drawn for before the others' replays.
        """
        groups = [
            (table, group)
            for table in self._asked
            for group in together(
                table.executor.target.method, table.cells.values(), claims_apart=True
            )
        ]
        replays = [_Round(table, group, Plan(table.stored, replay=True)) for table, group in groups]
        unclaimed = deque(due for due in replays if not due.table.cells[due.axioms[0]].claimed)
        yield from [due for due in replays if due not in unclaimed]
        head_start = len(groups)
        seconds = min(_LONGEST_ROUND, max(_SHORTEST_ROUND, whole / (4 * len(groups) + 1)))
        turns: dict[tuple[_Table, tuple[Axiom, ...]], float] = {}
        while True:
            shares = {
                (table, axioms): share
                for table, group in groups
                for axioms, share in _shares(table, group)
            }
            if unclaimed and (head_start <= 0 or not shares):
                yield unclaimed.popleft()
                continue
            if not shares:
                yield None
                continue
            head_start -= 1
            now = min((turns[key] for key in shares if key in turns), default=0)
            table, axioms = due = min(shares, key=lambda key: turns.setdefault(key, now))
            turns[due] += 1 / shares[due]
            variant = self._variant(table, axioms)
            plan = self._drawing(variant or table, axioms, seconds)
            yield _Round(variant or table, axioms, plan, table if variant else None)

    def _drawing(self, table: _Table, axioms: tuple[Axiom, ...], seconds: float) -> Plan:
        method, random, tally = (
            table.executor.target.method,
            self._random,
            table.cells[axioms[0]].tally,
        )
        most = method.quick_up_to + _EXTRA_NODES * (not axioms[0].inputs(method).every_case)
        if tally.settles(axioms[0]):
            most = min(most, tally.firm[0].case.graph.n - 1)
        most = random.randint((most + 1) // 2, most)
        return Plan(
            table.stored,
            listed=False,
            examples=_EXAMPLES,
            nodes=((most + 1) // 2, most),
            seed=random.getrandbits(64),
            steered=bool(method.exact and method.objective) and random.random() < _STEERED,
            budget=seconds,
        )

    def _variant(self, table: _Table, axioms: tuple[Axiom, ...]) -> _Table | None:
        """Now and then, the method at other parameters. Only its own claims are tested there."""
        target, names = table.executor.target, [axiom.name for axiom in axioms]
        if self._random.random() > _VARIED or target.method.companions or target.method.among:
            return None
        # One fault for a family is enough, or the corpus would gain a folder for each value.
        faulty = [(found.method, found.axiom) for found in self._stored] + [
            (other.executor.target.method.name, axiom.name)
            for other in (table, *self._variants)
            for axiom, cell in other.cells.items()
            if cell.confirmed
        ]
        family = parameters.family(target.method.name)
        if any(parameters.family(name) == family and axiom in names for name, axiom in faulty):
            return None
        if (method := parameters.variant(target.method, self._random)) is None:
            return None
        row = Row.of(Target.of(method, target.timeout)._replace(by_name=True), names)
        if not set(axioms) <= set(row.claims) & set(Row.of(target).claims):
            return None
        return self._table(row)

    def _take(self, done: _Round, cells: list[Cell]) -> None:
        table, method = done.table, done.table.executor.target.method
        table.opened.update(done.axioms)
        if done.original:
            table.executor.close()
        for cell in cells:
            if done.plan.examples:  # the clock ends every round
                cell.tally.cut_short = False
            own = table.cells.setdefault(cell.axiom, Cell(cell.axiom, cell.claimed, asked=False))
            own.absorb(cell)
            for found in news(method, own):
                if (own.claimed or own.axiom in self._named) and not found.equalled_by:
                    self._listener(found)
            if done.original:
                varied = done.original.varied
                varied[cell.axiom] = varied.get(cell.axiom, 0) + cell.tally.judged
        if done.original and any(cell.confirmed for cell in cells):
            self._variants.append(table)

    def _results(self) -> Iterator[Result]:
        for table in self._asked:
            method = table.executor.target.method
            for axiom, cell in table.cells.items():
                # The clock matters only where it left too few cases to go by.
                tally, drawn = cell.tally, axiom.inputs(method).draws and not cell.confirmed
                starved = drawn and max(tally.judged, tally.graphs) < FEWEST_CASES
                tally.cut_short |= bool(starved) or (cell.asked and axiom not in table.opened)
                if varied := table.varied.get(axiom):
                    cell.notes.append(Note(f"{varied:,} more cases at drawn parameters"))
                if cell.asked or cell.confirmed:
                    yield conclude(method, cell)
        for table in self._variants:
            method = table.executor.target.method
            yield from (conclude(method, cell) for cell in table.cells.values() if cell.confirmed)


def _shares(table: _Table, group: tuple[Axiom, ...]) -> Iterator[tuple[tuple[Axiom, ...], float]]:
    """The axioms of a group that are drawn for together, and their share of the time."""
    method = table.executor.target.method
    if not (table.opened.issuperset(group) and group[0].inputs(method).draws):
        return
    if unsettled := tuple(a for a in group if not table.cells[a].tally.settles(a)):
        yield (
            unsettled,
            sum(_SHARE_ONCE_FOUND if table.cells[a].tally.firm else 1 for a in unsettled),
        )
    for axiom in group:
        cell = table.cells[axiom]
        smallest = not method.outside and any(
            (stored.minimal, stored.among) == ("proven", method.among)
            and now.verdict is Verdict.REFUTED
            for stored, now in cell.known
        )
        if (
            axiom not in (*unsettled, Terminates())
            and not smallest
            and cell.tally.firm[0].case.graph.n > 1
        ):
            yield (axiom,), _SHARE_ONCE_FOUND


def _cells_for(due: _Round) -> list[Cell]:
    """Copies that have all that was found, so that none of it is shrunk again, and no counts."""
    return [
        replace(
            deepcopy(cell), asked=axiom in due.axioms, tally=Tally(findings=dict(cell.confirmed))
        )
        for axiom, cell in due.table.cells.items()
    ]


def _search(executor: Executor, task: tuple[list[Cell], Plan]) -> list[Cell]:
    return Pipeline(executor, *task, silent).run()


def what_is_new(report: Report) -> Report:
    """What can fail a run: not a known fault, nor what a method's failed calls left undecided."""
    failing = {r.method for r in report if r.axiom in IN_ORDER and r.counterexample}

    def is_known(result: Result) -> bool:
        if result.verdict is Verdict.INCONCLUSIVE:
            return result.method in failing
        return bool(result.counterexample and not result.new_faults)

    return Report(tuple(result for result in report if not is_known(result)))
