"""Limit axioms, which no single graph can refute unless the method states its own bound.

Without a bound, the evidence is a series of graphs that still fails when they are large. Its size k
doubles for as long as time allows. An objective is solved exactly only on the smallest members. On
the others, the best of the series' rival clusterings stands in for its optimum. If that would have
hidden the flaw of a member that was solved, the rivals cannot clear the series.
"""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from itertools import count, pairwise
from typing import ClassVar, NamedTuple

from ....methods.errors import OutsideDomain, TooLarge, Undefined
from ....methods.graphs.clustering import Clustering
from ....methods.graphs.graph import Graph
from ....methods.graphs.numbers import Score
from ....methods.method import Method
from ....methods.objectives.optimiser import Optimiser, beats
from ...execution.subject import Subject
from ...model.case import Case
from ...model.results import Panel, Verdict, Violation
from ..axiom import Inputs
from ..panels import answer_panel, unless_tied
from ..quality.base import order
from .base import GraphAxiom
from .pace import Pace
from .series import FIRST_K, NUMBERINGS, PADDINGS, Member, Series

#: A series is not cleared on a member with fewer nodes and edges than this, counted together.
LARGE = 1000
#: The nodes or edges to which a series that fails is followed. Outside functions go further, as
#: they often change course at some size, and so does a series that is still open.
_FAR, _FAR_FOR_FUNCTIONS, _FARTHEST = (8000, 16_000), (16_000, 250_000), (60_000, 250_000)
_MOST_TIES = 100
#: A stated bound is also tested on walked and drawn graphs, so it needs only small members.
_SIZES_WITH_BOUND, _NODES_WITH_BOUND = (4, 5, 6, 8), 100


class Step(NamedTuple):
    """What a method made of one member."""

    member: Member
    #: The answer with the least flaw, and that flaw.
    clustering: Clustering
    flaw: int
    #: For an objective that was not solved: how many rivals were scored, and by how much this one
    #: beats the best of those with less of a flaw.
    rivals: int = 0
    lead: Score = 0
    #: For a padding that outgrows the family, the flaw at the same k without it.
    flaw_alone: int = 0
    #: Whether it was solved and has a flaw, while the best of the rivals has none.
    hidden: bool = False


class Trend(Enum):
    """What the steps so far say of a series."""

    PASSES = auto()
    FAILS = auto()
    #: Larger members may tell.
    OPEN = auto()
    #: No member that is within reach would tell.
    HOPELESS = auto()


class LimitAxiom(GraphAxiom):
    #: The names of the families to follow.
    families: ClassVar[Sequence[str]]

    @abstractmethod
    def has_bound(self, method: Method) -> bool: ...

    @abstractmethod
    def against_bound(self, method: Method, graph: Graph, clustering: Clustering) -> str | None:
        """How this answer breaks the method's own bound, if it does."""

    @abstractmethod
    def flaw(self, member: Member, clustering: Clustering) -> int:
        """How badly this answer fails on a member of a series: 0 for not at all."""

    @abstractmethod
    def trend(self, steps: Sequence[Step]) -> Trend: ...

    @abstractmethod
    def failure(self, steps: Sequence[Step]) -> str:
        """What goes wrong in these steps, as a clause."""

    def inputs(self, method: Method) -> Inputs:
        if self.has_bound(method):
            return replace(super().inputs(method), always=self.own_cases)
        scope = "growing families only, as the method states no bound"
        if isinstance(method, Optimiser):
            scope += f"; past {method.quick_up_to} nodes, only the best of a few rival clusterings"
        return Inputs(None, self.own_cases, simple=True, every_case=True, scope=scope)

    def own_cases(self, method: Method) -> Iterator[Case | Graph]:
        """A case for each series, smallest first, or to test a bound their first few members."""
        paddings = ["alone"] if method.domain == "connected" else PADDINGS
        numberings = ["plain"] if method.label_free else NUMBERINGS
        every = [Series(family, padding) for family in self.families for padding in paddings]
        every += [Series(family, "alone", way) for family in self.families for way in numberings]
        if not self.has_bound(method):
            return iter(sorted(map(Series.case, dict.fromkeys(every)), key=lambda case: case.size))
        members = (series.member(k).graph for series in every for k in _SIZES_WITH_BOUND)
        most = method.quick_up_to if method.exact else _NODES_WITH_BOUND
        return (graph for graph in dict.fromkeys(members) if graph.n <= most)

    def judge_seed(self, subject: Subject, case: Case, seed: int) -> Violation | None:
        """The judge for a method that states a bound."""
        answers = subject.clusterings(case.graph, seed)
        faults = {c: self.against_bound(subject.method, case.graph, c) for c in answers}
        for clustering, fault in faults.items():
            if fault:
                panel = answer_panel(subject, "graph", case.graph, seed, shown=clustering)
                return Violation(unless_tied(not all(faults.values())), fault, (panel,))
        return None

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        if self.has_bound(subject.method):
            return super().judge(subject, case)
        if not (series := Series.of(case)) or series.family not in self.families:
            return None
        seed, *other_seeds = subject.seeds
        if not (steps := self._failing_steps(subject, series, seed, far=True)):
            return None
        first, last, title = steps[0], steps[-1], f"k = {FIRST_K}"
        largest = last.member.graph.n
        summary = f"On {series}, {self.failure(steps)}. The largest graph has {largest:,} nodes."
        if last.rivals:
            summary += f" There this is no proven optimum, but the best of {last.rivals} rivals."
        again = [self._failing_steps(subject, series, other, far=False) for other in other_seeds]
        if failing := [other[-1].member.graph.n for other in again if other]:
            summary += f" That is seed {seed}, and {len(failing)} of {len(again)} others fail too,"
            summary += f" on {min(failing):,} nodes or more."
        elif again:
            summary += f" That is seed {seed}, and {len(again)} others pass."
        panel = (
            Panel(title, first.clustering, f"best of {first.rivals} rivals")
            if first.rivals
            else answer_panel(subject, title, case.graph, seed, shown=first.clustering)
        )
        verdict = Verdict.PERSISTENT if all(again) else Verdict.TIE_DEPENDENT
        return Violation(verdict, summary, (panel,), largest=largest)

    def _failing_steps(self, subject: Subject, series: Series, seed: int, far: bool) -> list[Step]:
        """The steps of a series that fails, none if it passes, and `TooLarge` if that is open.

        Unless it is followed `far`, it is left as soon as it is seen to fail.
        """
        far_nodes, far_edges = _FAR_FOR_FUNCTIONS if _is_function(subject.method) else _FAR
        # For each trend, the nodes or edges at which the series is left.
        enough = {
            Trend.PASSES: (LARGE, far_edges) if series == Series(series.family) else (0, 0),
            Trend.FAILS: (far_nodes, far_edges) if far else (0, 0),
            Trend.OPEN: _FARTHEST,
            Trend.HOPELESS: (0, 0),
        }
        steps: list[Step] = []
        trend, reason = Trend.OPEN, "nothing within reach would tell"
        try:
            for step in self._climb(subject, series, seed):
                steps.append(step)
                graph, (nodes, edges) = step.member.graph, enough[trend := self._trend(steps)]
                if graph.n >= nodes or len(graph.edges) >= edges:
                    break
        except (TooLarge, OutsideDomain) as error:
            if not steps:
                raise
            reason = str(error)
        if trend in (Trend.OPEN, Trend.HOPELESS):
            nodes = steps[-1].member.graph.n
            raise TooLarge(f"{series}: the evidence stops at {nodes:,} nodes, and {reason}")
        return steps if trend is Trend.FAILS else []

    def _trend(self, steps: Sequence[Step]) -> Trend:
        trend, graph = self.trend(steps), steps[-1].member.graph
        if trend is Trend.PASSES and steps[-1].rivals and any(step.hidden for step in steps):
            return Trend.HOPELESS
        too_soon = trend is Trend.PASSES and graph.n + len(graph.edges) < LARGE
        return Trend.OPEN if too_soon or (trend is Trend.FAILS and _is_closing(steps)) else trend

    def _climb(self, subject: Subject, series: Series, seed: int) -> Iterator[Step]:
        pace, sizes = Pace(subject, seed), set[int]()
        for k in (FIRST_K * 2**doublings for doublings in count()):
            member = series.member(k)
            if _is_function(subject.method):
                pace.approach(member.graph)
            take = partial(self._step, subject, seed, sizes)
            step = pace.run(member.graph.n, partial(take, series, member))
            if step.flaw and PADDINGS[series.padding].outgrows:
                alone = Series(series.family)
                step = step._replace(flaw_alone=take(alone, alone.member(k)).flaw)
            yield step

    def _step(
        self, subject: Subject, seed: int, sizes: set[int], series: Series, member: Member
    ) -> Step:
        """`sizes` gains those of an optimum's clusters, if no rival was as good."""

        def answered() -> Step:
            answers = subject.fresh_answers(member.graph, seed)
            return self._least_flawed(member, (answer.clustering for answer in answers))

        def rivalled() -> Step:
            return self._best_rival(subject, member, series.rivals(member, sorted(sizes)))

        if not isinstance(subject.method, Optimiser):
            return answered()
        if member.graph.n > subject.method.quick_up_to:
            return rivalled()
        try:
            step = answered()
        except TooLarge:
            return rivalled()
        with suppress(OutsideDomain):
            if step.flaw and not rivalled().flaw:
                sizes.update(map(len, step.clustering))
                return step._replace(hidden=not rivalled().flaw)
        return step

    def _best_rival(self, subject: Subject, member: Member, rivals: Iterable[Clustering]) -> Step:
        assert subject.method.objective
        graph, scored, gain = member.graph, [], subject.method.objective.gain
        for rival in dict.fromkeys(rivals):
            with suppress(Undefined):
                scored.append((subject.score(graph, rival), rival))
        scored.sort(key=lambda pair: gain(pair[0]), reverse=True)
        if not scored or abs(top := scored[0][0]) == math.inf:
            raise OutsideDomain("no natural clustering has a finite best score")
        best = [rival for score, rival in scored if order(subject, (top, score), graph) != 1]
        step = self._least_flawed(member, best)._replace(rivals=len(scored))
        for score, rival in scored[len(best) :] if step.flaw else ():
            if self.flaw(member, rival) < step.flaw:
                return step._replace(lead=gain(top - score))
        return step

    def _least_flawed(self, member: Member, tied: Iterable[Clustering]) -> Step:
        """A tie never counts against a method."""
        steps = []
        for clustering in tied:
            steps.append(Step(member, clustering, self.flaw(member, clustering)))
            if not steps[-1].flaw:
                break
            if len(steps) > _MOST_TIES:
                raise TooLarge(f"{member.graph.n:,} nodes have too many tied answers")
        return min(steps, key=lambda step: step.flaw)


def _is_function(method: Method) -> bool:
    return method.origin is not None and not isinstance(method, Optimiser)


def _is_closing(steps: Sequence[Step]) -> bool:
    """Whether an objective's flawed choice keeps losing its lead so steadily that it may not last.

    The constant Potts model keeps a star whole up to 1/γ leaves, however small γ is. With a
    penalty of log n for each node, the lead loses the same each time that the star doubles.
    """
    leads = [step.lead for step in steps[-4:]]
    losses = [before - after if beats(before, after) else 0 for before, after in pairwise(leads)]
    return any(5 * later > 4 * earlier > 0 for earlier, later in pairwise(losses))
