"""One method against its axioms: replay, walk, draw, shrink, confirm and conclude.

`check`, `fuzz`, `replay`, pytest and the audit's probes all come through `Pipeline.run`. They
differ only in their `Plan`, and in who listens to the events.
"""

import math
import time
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, takewhile

from ...methods.graphs.graph import Graph
from ...methods.method import Method
from ...strategies import catalogue, classes, families
from ..axioms import PROMISES
from ..axioms.axiom import Axiom, Inputs
from ..axioms.implementation.base import Check
from ..axioms.implementation.faults import FaultCheck, NoCrash, Terminates
from ..axioms.implementation.invariance import LabelInvariance
from ..axioms.implementation.purity import Deterministic
from ..execution.crew import Crew
from ..execution.executor import Executor, Unloadable
from ..execution.limits import Patience
from ..execution.subject import Call
from ..model.case import Case
from ..model.events import Listener, silent
from ..model.results import Note, Result, Topic
from . import probe
from .cell import Cell
from .conclude import conclude
from .confirm import WrongState
from .draw import draw
from .findings import Findings
from .hangs import end_vigil, prober_for
from .plan import Plan, Row, stored_for
from .probe import Coded, Start
from .prober import Search
from .tally import Tally
from .walk import Walk

#: A method that fails everywhere shows it on these.
_FIRST_GRAPHS = (
    Graph(1),
    families.path(3),
    families.clique(4),
    families.cycle(5),
    families.pair_of_cliques(4),
    families.ring_of_cliques(3, 4),
)
#: An outside score's freedom from labels is tested on every graph up to this size.
_LABEL_TEST_NODES = 4
#: By default a class is walked while it has at most this many times the usual graphs on one size.
_AS_FEW = 2
#: A claim gets this many times the time of another axiom.
_CLAIMED_SHARE = 5
#: Most groups of axioms need little, so any one may take this share of the time that is left.
_LEAST_SHARE = 1 / 4
#: A method that is not exact is tried on the corpus's graphs up to this size.
_MOST_CORPUS_NODES = 100


def run(row: Row, plan: Plan, listener: Listener = silent) -> list[Result]:
    """A result for each of the row's axioms, and for each other check that was seen to break."""
    executor: Executor = Crew(row.target, plan.workers)
    while True:
        cells = [Cell(axiom, axiom in row.claims) for axiom in row.axioms]
        try:
            with executor:
                cells = Pipeline(executor, cells, plan, listener).run()
            return [conclude(row.target.method, cell) for cell in cells]
        except WrongState as wrong:
            executor = wrong.executor
        except Unloadable:
            if not (isinstance(executor, Crew) and executor.has_hurried):
                raise
            executor = Executor(row.target)  # a method may refuse to be loaded many times at once


def together(
    method: Method, cells: Iterable[Cell], claims_apart: bool = False
) -> list[tuple[Axiom, ...]]:
    """The axioms that are searched side by side, on the same inputs and at the same pace.

    The checks come first, since until a hang is known every search would wait for it. They share
    their calls, so claims among them go apart only on request, or if an outside objective might
    starve them.
    """
    claims_apart |= bool(method.aim and method.aim.outside)
    groups = defaultdict[tuple[Inputs, bool], list[Axiom]](list)
    for cell in sorted(cells, key=lambda c: (not isinstance(c.axiom, Check), not c.claimed)):
        if cell.asked and not cell.axiom.excuse(method):
            shares = isinstance(cell.axiom, Check) and not claims_apart
            groups[cell.axiom.inputs(method), cell.claimed or shares].append(cell.axiom)
    return list(map(tuple, groups.values()))


class Pipeline:
    def __init__(
        self, executor: Executor, cells: Sequence[Cell], plan: Plan, listener: Listener
    ) -> None:
        self._method, self._plan = executor.target.method, plan
        self._search = Search(prober_for(executor), (), listener)
        self._groups = together(self._method, cells)
        self._findings = Findings(self._search, cells, stored_for(self._method, plan.stored), plan)

    def run(self) -> list[Cell]:
        """The cells that were asked for, and then the others that turned out to be broken."""
        try:
            return self._run()
        finally:
            if vigil := self._search.prober.vigil:
                vigil.close()

    def _run(self) -> list[Cell]:
        plan, findings, executor = self._plan, self._findings, self._search.prober.executor
        executor.deadline = time.monotonic() + plan.limit
        if self._method.outside and plan.listed and self._groups:
            self._try_first_graphs()
        axioms = [axiom for group in self._groups for axiom in group]
        for position, axiom in enumerate(axioms):
            if plan.replay:
                findings.replay(axiom)
            if plan.given:
                self._try_given(self._search.of(axiom), plan.given, len(axioms) - position)
        for search in self._in_turn():
            inputs = search.axioms[0].inputs(self._method)
            if inputs.draws:
                self._walk(search.within(search.seconds_left / 2))
            self._try_listed(search, inputs)
            if inputs.draws and self._plan.examples:
                self._draw(search)
            findings.settle(search.axioms)
        findings.settle(axioms)
        while self._search.prober.vigil:
            self._search.of(Terminates()).tell("confirming")
            end_vigil(self._search.prober)
            findings.settle(axioms)
        if executor.copied and (cell := findings.cells.get(Deterministic())):
            said = "it runs only in a copy of this process, so PYTHONHASHSEED was not varied"
            cell.notes.append(Note(said, Topic.SCOPE))
        return [cell for cell in findings.cells.values() if cell.asked or cell.confirmed]

    def _try_first_graphs(self) -> None:
        """Cut the search short if the method fails on everything, and test what it declares."""
        search, seed = self._search.of(NoCrash()), 0 if self._method.seeded else None
        search.tell("starting")
        executor, failures = search.prober.executor, 0
        executor.get_ready(probe.__name__, twin=Deterministic() in self._findings.cells)
        for graph in _FIRST_GRAPHS:
            tallies = search.probe([Case(graph, seed=seed)])
            if any(tally.findings for tally in tallies.values()):
                failures += 1
            elif tallies[NoCrash()].judged:
                # The first two calls get the long limit, which a stored hang would wait out.
                search.probe([Case(families.path(3), seed=seed)])
                if isinstance(executor, Crew):
                    executor.hurry()
                executor.history.control, executor.suspect = Call(graph), search.suspect_hang
                break
        else:
            if failures > len(_FIRST_GRAPHS) / 2:
                self._give_up("the method failed on every one of the first graphs")
        if self._method.label_free and self._plan.exhaustive:
            tiny = [Coded(n, catalogue.all_graphs(n)) for n in range(1, _LABEL_TEST_NODES + 1)]
            plain = [Case(graph) for coded in tiny for graph in coded.decoded()]
            self._findings.add(search.of(LabelInvariance()).probe(tiny), counted=False)
            self._findings.add(search.of(Deterministic()).probe(plain), counted=False)

    def _give_up(self, doubt: str) -> None:
        """Search only for the faults themselves, and briefly."""
        for cell in self._findings.cells.values():
            if not isinstance(cell.axiom, FaultCheck):
                cell.tally.doubt = doubt
        faults = tuple(a for group in self._groups for a in group if isinstance(a, FaultCheck))
        self._groups = [faults] if faults else []
        exhaustive = max(1, min(self._plan.exhaustive, 3))
        self._plan = replace(self._plan, exhaustive=exhaustive, further=False, examples=0, budget=2)

    def _try_given(self, search: Search, graph: Graph, axioms_left: int) -> None:
        (axiom,) = search.axioms
        inputs, cell = axiom.inputs(self._method), self._findings.cells[axiom]
        if not inputs.draws:
            return
        if graph.n > self._method.quick_up_to and not (inputs.large or self._plan.limit < math.inf):
            cell.given = Tally(outside=1, reason=f"{graph.n:,} nodes are too many for this axiom")
            return
        search.tell("judging your graph")
        patience = None if search.prober.hang else Patience.LONG
        search = replace(search, patience=patience).within(search.seconds_left / axioms_left)
        tallies = search.probe([_suited(graph, inputs)])
        cell.given = tallies[axiom]
        if self._method.among and cell.given == Tally():
            cell.given = Tally(outside=1, reason="it is not in the class")
        if cell.given.undecided and axiom in PROMISES:
            cell.given.doubt = "it was not decided on your graph"
        self._findings.add(tallies)

    def _in_turn(self) -> Iterator[Search]:
        """Each group of axioms, with its share of the budget that is left when its turn comes."""
        cells, budget = self._findings.cells, self._plan.budget
        shares = [sum(_CLAIMED_SHARE if cells[a].claimed else 1 for a in g) for g in self._groups]
        for position, group in enumerate(self._groups):
            search = self._search.of(*group)
            if budget < math.inf and self._plan.exhaustive:
                search.tell("starting")
                search.probe([families.path(3)])  # compiling is no search
            share = max(_LEAST_SHARE, shares[position] / sum(shares[position:]))
            seconds, began = budget * share, search.prober.now()
            yield search.within(seconds)
            # What shrinking and confirming took beyond that is not taken from the others.
            budget -= min(seconds, search.prober.now() - began) if budget < math.inf else 0

    def _walk(self, search: Search) -> None:
        walk = Walk(search, self._plan.pool, self._plan.checkpoints)
        walk.go(most := self._size_of_walk(search.axioms[0]))
        if self._plan.further:
            walk.go_on_if_cheap(most + 1)
        for axiom in search.axioms:
            self._findings.cells[axiom].coverage = walk.coverage[axiom]
        self._findings.add(walk.tallies)

    def _size_of_walk(self, axiom: Axiom) -> int:
        method, usual = self._method, self._plan.exhaustive
        if not self._plan.further:
            return usual
        if method.exact and method.quick_up_to <= usual and isinstance(axiom, Check):
            return usual - 1  # each set of weights is solved from nothing, which here is slow
        among, few = classes.named(method.among or "all"), _AS_FEW * classes.ALL.count(usual)
        sizes = range(usual, min(among.most_nodes, method.quick_up_to) + 1)
        return max([usual, *takewhile(lambda n: among.count(n) <= few, sizes)])

    def _try_listed(self, search: Search, inputs: Inputs) -> None:
        """The axioms' own inputs, and the graphs of the corpus."""
        method, plan = self._method, self._plan
        if not (plan.listed and (axioms := self._findings.unsettled(search.axioms))):
            return
        starts: list[Start] = list(inputs.always(method))
        if inputs.draws:
            starts += islice(inputs.rare(method), 2 * plan.examples)
            most = _MOST_CORPUS_NODES if inputs.large and not method.exact else method.quick_up_to
            cases = [found.case for found in plan.stored] if plan.replay else []
            graphs = (g for case in cases for g in (case.graph, case.edited_graph) if g)
            fitting = dict.fromkeys(_suited(g, inputs) for g in graphs if 0 < g.n <= most)
            starts += sorted(fitting, key=lambda graph: graph.n)
        if starts:
            search.tell("trying listed graphs")
            seconds = search.seconds_left / (2 if inputs.draws and plan.examples else 1)
            self._findings.add(search.of(*axioms).within(seconds).probe(starts))

    def _draw(self, search: Search) -> None:
        """Draw until nothing new comes: other faults, and then the same on fewer nodes."""
        plan, findings, cells = self._plan, self._findings, self._findings.cells
        least = 1 + min(cells[axiom].coverage.cleared_up_to for axiom in search.axioms)
        least, most = plan.nodes or (least, max(least, self._method.quick_up_to))
        seeds = count(plan.seed)

        def has_found(
            axioms: Sequence[Axiom],
            nodes: tuple[int, int],
            known: Container[tuple[Axiom, str]] = (),
        ) -> bool:
            before = [cells[axiom].tally.firm for axiom in axioms]
            findings.add(
                draw(search.of(*axioms), nodes, plan.examples, next(seeds), known, plan.steered)
            )
            return before != [cells[axiom].tally.firm for axiom in axioms]

        while axioms := findings.unsettled(search.axioms):
            known = {(axiom, f.kind) for axiom in axioms for f in cells[axiom].tally.firm}
            if not has_found(axioms, (least, most), known):
                break
        findings.shrink()  # only now, so that it takes no time from the search for other faults
        for axiom in search.axioms:
            cell = cells[axiom]
            while cell.tally.settles(axiom) and axiom != Terminates():
                fewest = max(least, cell.coverage.tried_up_to + 1)
                fewer = min(most, cell.tally.firm[0].case.graph.n - 1)
                if fewer < fewest or not has_found([axiom], (fewest, fewer)):
                    break
                findings.shrink()


def _suited(graph: Graph, inputs: Inputs) -> Graph:
    if not inputs.simple:
        return graph
    return Graph(graph.n, tuple((u, v) for u, v, w in graph.weighted_edges if u != v and w))
