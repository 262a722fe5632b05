"""The `Axiom` that a function makes: its cases are answers and choices, and it is the judge."""

import reprlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from random import Random
from typing import Any, SupportsIndex

from hypothesis import strategies as st

from ....methods.errors import OutsideDomain, TooLarge
from ....methods.graphs.clustering import Clustering, renumbered, restricted
from ....methods.graphs.graph import Graph
from ....methods.method import Method, Origin
from ....methods.outside.origin import reduced_by_name
from ....strategies import draws
from ...execution.subject import Subject
from ...model.case import Case
from ...model.results import Panel, Violation
from ..axiom import Effort, Inputs
from ..graph.base import GraphAxiom, answers_to_try
from ..panels import answer_panel, unless_tied
from .calling import READS_LABELS, SMALL_NODES, StatementFault, renumberings
from .trial import Statement, Trial

#: The ways to choose that are gone through in order, for a proof and for a sample.
_MOST_WAYS = {Effort.ALL: 100_000, Effort.SAMPLE: 128}
#: Nor are more than this many choices made in all of them.
_MOST_CHOOSING = 1_000_000
#: Where a sample has more ways than that, it also gets this many at random, each this deep.
_DRAWN_WAYS, _DRAWN_CHOICES = 32, 200
#: On a small graph, freedom from labels is tested on this many of the answers. Else on one.
_TESTED_ANSWERS = 3
#: A walked graph is also tried with this many sets of weights from the palette.
_WEIGHINGS, _PALETTE = 3, (1, 1, 2, 3, 5, Fraction(1, 2))
_MOST_WEIGHED_NODES = 24
#: Of a run's calls of the method, the last this many are steps of the picture.
_MOST_STEPS = 6
#: A summary shows this many of the choices, and characters of the message.
_MOST_CHOICES, _LONGEST_MESSAGE = 12, 300


class OwnAxiom(GraphAxiom):
    """What `axiom` makes. It can still be called as the function was."""

    group = "further"
    by_default = False
    #: Gives any further reason why it does not apply to a method.
    unless: Callable[[Method], str | None] | None = None

    def __init__(
        self,
        function: Callable[..., object],
        name: str,
        origin: Origin | None,
        tools: tuple[str, ...],
        label_free: bool,
        weighted: bool,
    ) -> None:
        #: A built-in axiom has no `origin`. That of any other says where its function lives.
        self.name, self.origin, self.__doc__ = name, origin, function.__doc__
        self.__wrapped__: Callable[..., object] | None = function
        self._file = origin.source.rpartition("/")[2] if origin else None
        self.tools, self._label_free, self._weighted = tools, label_free, weighted

    def __call__(self, *arguments: Any, **keywords: Any) -> object:
        assert self.__wrapped__
        return self.__wrapped__(*arguments, **keywords)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return reduced_by_name(self, self.__wrapped__) or super().__reduce_ex__(protocol)

    def renamed(self, name: str) -> "OwnAxiom":
        return self._with(name=name)

    def split(self) -> tuple["OwnAxiom", object]:
        return (self._with(__wrapped__=None), self.__wrapped__) if self.origin else (self, None)

    def _with(self, **changes: object) -> "OwnAxiom":
        other = object.__new__(OwnAxiom)
        vars(other).update(vars(self), **changes)
        return other

    def why_not_applicable(self, method: Method) -> str | None:
        if self._weighted and not method.weighted:
            return "it ignores weights"
        if "score" in self.tools and not (method.aim or method.objective):
            return "no --objective is named"
        return self.unless(method) if self.unless else None

    def inputs(self, method: Method) -> Inputs:
        simple = super().inputs(method)
        return replace(simple, draws=_weighted_graphs, simple=False) if self._weighted else simple

    def covers(self, method: Method, n: int) -> bool:
        return super().covers(method, n) and self._label_free and self._can_test_labels(method)

    def admits(self, graph: Graph) -> bool:
        return graph == self._admitted(graph)

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        for varied in self._weighings(self._admitted(graph)):
            for position, (clustering, seed) in enumerate(_answers(subject, varied, effort)):
                if position < (_TESTED_ANSWERS if graph.n <= SMALL_NODES else 1):
                    self._test_labels(subject, varied, clustering, seed)
                for trial in self._trials(subject, varied, clustering, seed, effort):
                    if not trial.void:
                        yield self._case(subject.method, varied, clustering, trial)

    def nearby(self, subject: Subject, case: Case) -> Iterator[Case]:
        """The first ways to choose come first, so that the choices shrink with the graph."""
        yield from self.cases(subject, graph := case.graph, Effort.SAMPLE)
        if (clustering := case.clustering) and self.admits(graph):
            for seed in subject.seeds:
                if clustering in subject.answers(graph, seed):
                    trial = self._plainest(subject, graph, clustering, seed, _picks_of(case))
                    yield self._case(subject.method, graph, clustering, trial)
                    return

    def judge_seed(self, subject: Subject, case: Case, seed: int) -> Violation | None:
        graph, clustering, picks = case.graph, case.clustering, _picks_of(case)
        self._require_context(subject.method, case)
        if not (clustering and self.admits(graph)):
            return None
        if clustering not in (answers := subject.answers(graph, seed)):
            if picks or not any(clustering in subject.answers(graph, s) for s in subject.seeds):
                return None
            clustering = answers.first.clustering  # which is this seed's, where it chooses nothing
        trial = _trial(self, subject, graph, clustering, seed, picks)
        if trial.error:
            raise trial.error.with_traceback(None)
        if not trial.broken:
            return None
        tied = answers.tied and not _every_answer_breaks(self, subject, graph, seed)
        first = answer_panel(subject, "graph", graph, seed, shown=clustering)
        source = f"{self.origin.source}:{self.origin.function}" if self.origin else None
        return Violation(
            unless_tied(tied),
            self._summary(trial) + " Every tied answer breaks it." * (answers.tied and not tied),
            (first, *_steps(subject, graph, trial, seed)),
            axiom_source=source,
        )

    def run(
        self,
        subject: Subject,
        graph: Graph,
        clustering: Clustering,
        seed: int,
        picks: Sequence[int],
    ) -> Trial:
        function = self.__wrapped__ or subject.method.companions[self.name]
        statement = Statement(f"the axiom {self.name}", function, self.tools, self._weighted)
        return Trial(statement, subject, graph, clustering, seed, picks)

    def objective_for(self, method: Method) -> str | None:
        """The name of what `score` scores by, unless that is the method's own objective."""
        return method.aim.name if method.aim and "score" in self.tools else None

    def _case(self, method: Method, graph: Graph, clustering: Clustering, trial: Trial) -> Case:
        """It names all else that its verdict rests on, as two files may use one name."""
        details = {
            "axiom": self._file,
            "choices": " ".join(map(str, trial.picks)),
            "objective": self.objective_for(method),
        }
        return Case(graph, clustering, details=tuple((k, v) for k, v in details.items() if v))

    def _require_context(self, method: Method, case: Case) -> None:
        """A stored case of another file's axiom, or under another objective, decides nothing."""
        if (file := case.detail("axiom")) not in (None, self._file):
            raise TooLarge(f"a stored case is of the axiom {self.name} in {file}")
        stored = case.detail("objective")
        if stored != self.objective_for(method) and (stored or method.objective):
            raise TooLarge(
                f"a stored case needs {f'--objective {stored}' if stored else 'no --objective'}"
            )

    def _trials(
        self, subject: Subject, graph: Graph, clustering: Clustering, seed: int, effort: Effort
    ) -> Iterator[Trial]:
        """One for each way to choose, in order. Where they are too many, also some at random."""
        picks: tuple[int, ...] | None = ()
        choices_left = _MOST_CHOOSING
        for _ in range(_MOST_WAYS[effort]):
            assert picks is not None
            yield (trial := _trial(self, subject, graph, clustering, seed, picks))
            if (picks := _next_way(trial)) is None:
                return
            if (choices_left := choices_left - len(trial.picks)) < 0:  # ways may grow without end
                break
        if effort is Effort.ALL:
            raise TooLarge("a graph has too many ways to choose for all to be tried")
        random = Random(hash((graph.edges, clustering)))
        for _ in range(_DRAWN_WAYS):
            drawn = [random.getrandbits(32) for _ in range(_DRAWN_CHOICES)]
            yield self._plainest(subject, graph, clustering, seed, drawn)

    def _plainest(
        self,
        subject: Subject,
        graph: Graph,
        clustering: Clustering,
        seed: int,
        picks: Sequence[int],
    ) -> Trial:
        """The run with these picks. If it is broken, each pick is lowered while it stays so."""
        trial = self.run(subject, graph, clustering, seed, picks)
        for position in range(len(trial.picks) if trial.broken else 0):
            while position < len(picks := trial.picks) and (pick := picks[position]):
                for lower in dict.fromkeys([0, pick // 2, pick - 1]):
                    tried = [*picks[:position], lower, *picks[position + 1 :]]
                    if (other := self.run(subject, graph, clustering, seed, tried)).broken:
                        trial = other
                        break
                else:
                    break
        return trial

    def _test_labels(
        self, subject: Subject, graph: Graph, clustering: Clustering, seed: int
    ) -> None:
        """Raise if it is broken here and not on a renumbered copy, or the other way round."""

        def is_broken(graph: Graph, clustering: Clustering) -> bool | None:
            """None if some way to choose is not decided, or not tried."""
            most = _MOST_WAYS[Effort.SAMPLE]
            every = self._trials(subject, graph, clustering, seed, Effort.SAMPLE)
            trials = list(islice(every, most))
            if any(trial.broken for trial in trials):
                return True
            is_open = _next_way(trials[-1]) is not None or len(trials) == most
            return None if is_open or any(trial.error for trial in trials) else False

        if not (self._label_free and self._can_test_labels(subject.method)):
            return
        here = is_broken(graph, clustering)
        for order, moved in renumberings(graph):
            if {here, is_broken(moved, restricted(clustering, order))} == {True, False}:
                did = f"is declared label_free, but {READS_LABELS}"
                more = (
                    f": with the clusters {list(map(set, clustering))} it "
                    f"{'fails' if here else 'holds'}, and not once the nodes {list(order)} are "
                    "numbered in that order"
                )
                raise StatementFault.on(graph, f"the axiom {self.name}", did, more)

    def _can_test_labels(self, method: Method) -> bool:
        """Not if what it asks of the method may itself depend on labels."""
        if "method" in self.tools and (method.seeded or not method.label_free):
            return False
        return "score" not in self.tools or (method.aim or method).label_free

    def _admitted(self, graph: Graph) -> Graph:
        """Without labels, self-loops, edges of weight 0 or, unless it takes them, weights."""
        plain = graph.weights is graph.labels is graph.node_weights is None
        if plain and all(u != v for u, v in graph.edges):
            return graph
        edges = ((u, v, w) for u, v, w in graph.weighted_edges if w and u != v)
        return Graph(graph.n).with_edges((u, v, w if self._weighted else 1) for u, v, w in edges)

    def _weighings(self, graph: Graph) -> Sequence[Graph]:
        if not self._weighted or graph.weights or graph.n > _MOST_WEIGHED_NODES:
            return [graph]
        random = Random(hash(graph.edges))
        weighed = (
            graph.with_edges((u, v, random.choice(_PALETTE)) for u, v in graph.edges)
            for _ in range(_WEIGHINGS)
        )
        return list(dict.fromkeys([graph, *weighed]))

    def _summary(self, trial: Trial) -> str:
        chosen = [*map(reprlib.repr, trial.chosen[:_MOST_CHOICES])]
        chosen += ["..."] * (len(trial.chosen) > _MOST_CHOICES)
        words = "choices" if chosen[1:] else "choice of"
        start = f"With the {words} {', '.join(chosen)}, this" if chosen else "This"
        said = f"{start} is false: {self.statement}" if self.statement else f"{start} breaks it."
        message = " ".join(trial.message.split())[:_LONGEST_MESSAGE]
        return f"{said} ({message})" if message else said


@lru_cache(maxsize=512)
def _trial(
    axiom: OwnAxiom,
    subject: Subject,
    graph: Graph,
    clustering: Clustering,
    seed: int,
    picks: tuple[int, ...],
) -> Trial:
    """Only a run shows which choices there are, so the judge finds the run that made its case."""
    trimmed = picks and picks[: max((i + 1 for i, pick in enumerate(picks) if pick), default=0)]
    needed = seed if "method" in axiom.tools else 0
    if (trimmed, needed) != (picks, seed):
        return _trial(axiom, subject, graph, clustering, needed, trimmed)
    return axiom.run(subject, graph, clustering, seed, picks)


@lru_cache(maxsize=8)
def _every_answer_breaks(axiom: OwnAxiom, subject: Subject, graph: Graph, seed: int) -> bool:
    """With no choice made, as the choices for one answer say nothing of another."""
    trials = (_trial(axiom, subject, graph, c, seed, ()) for c in subject.clusterings(graph, seed))
    return all(trial.broken and not trial.picks for trial in trials)


def _next_way(trial: Trial) -> tuple[int, ...] | None:
    """As an odometer turns: the last choice that has another option takes that."""
    for position in reversed(range(len(trial.picks))):
        if trial.picks[position] + 1 < trial.widths[position]:
            return (*trial.picks[:position], trial.picks[position] + 1)
    return None


def _picks_of(case: Case) -> tuple[int, ...]:
    words = (case.detail("choices") or "").split()
    if not all(word.isdecimal() and len(word) < 10 for word in words):
        raise OutsideDomain("a stored case has choices that are no numbers")
    return tuple(map(int, words))


def _answers(subject: Subject, graph: Graph, effort: Effort) -> Iterator[tuple[Clustering, int]]:
    """Each with the first seed that gives it."""
    for clustering in answers_to_try(subject, graph, effort):
        yield clustering, next(s for s in subject.seeds if clustering in subject.answers(graph, s))


def _steps(subject: Subject, graph: Graph, trial: Trial, seed: int) -> Iterator[Panel]:
    """A panel for each call. A node that the case's graph lacks gets a number after its own."""
    calls = trial.asked[-_MOST_STEPS:]
    numbers: dict[Hashable, int] = {node: node for node in range(graph.n)}
    for _, names in calls:
        for name in names:
            numbers.setdefault(name, len(numbers))
    added = tuple(reprlib.repr(name) for name in islice(numbers, graph.n, None))
    for position, (asked, names) in enumerate(calls, len(trial.asked) - len(calls) + 1):
        new = [numbers[name] for name in names]
        title = "then" if len(trial.asked) == 1 else f"call {position}"
        panel = answer_panel(subject, title, asked, seed)
        yield replace(
            panel,
            clustering=renumbered(panel.clustering or (), new),
            edges=tuple((new[u], new[v], str(w)) for u, v, w in asked.weighted_edges),
            added=added,
        )


def _weighted_graphs(method: Method, least: int, most: int) -> st.SearchStrategy[Graph]:
    connected = method.domain == "connected"
    return draws.weighted_graphs(least, most, connected=connected, loops=False, zeros=False)
