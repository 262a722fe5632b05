"""Objectives that are any Python function, solved by scoring every cluster or every clustering.

Most of those look alike to the function, as it reads only a few facts. So it is called once for
each kind of cluster, or for each signature of a clustering, going by the facts that it has been
seen to read. When a call reads another, that call's score is dropped and the solve starts again
with the finer kinds. A score that is kept therefore holds for all that agree on the facts: on them,
the function would read the same values in the same order.

Between the function and the public methods, scores are gains: higher is better.
"""

import math
import sys
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, groupby
from typing import Any, ClassVar, Self, cast

import networkx as nx
import numpy as np

from ..answers import Answer, Answers, Clock, Engine
from ..engines import signatures
from ..errors import OutsideDomain, TooLarge, Undefined
from ..graphs.clustering import Clustering, members, singletons
from ..graphs.graph import Graph
from ..graphs.numbers import Floats, Score
from ..method import Batch, Objective, Watch, unwatched
from .by_shape import ShapeBatch
from .cluster import COLUMNS, SHAPE, ClusterTable, Fact, Row
from .kinds import Subsets
from .optimiser import TOLERANCE, beats, in_time, magnitude, usual_magnitude
from .scores import best_partitions, defined, is_candidate, is_rounded

_MEMO_SIZE = 400_000
#: Signatures go into a memo by these numbers of their kinds. None is ever used for a second kind.
_KIND_NUMBERS = count(1)


class _ReadMore(Exception):
    """The function has read a fact that the kinds leave out."""


@dataclass(frozen=True, eq=False)
class _FunctionObjective(Objective):
    function: Callable[..., Score]
    #: Whether the function also takes the networkx graph, and so can see names.
    named: bool = False
    minimise: bool = False
    connected: bool = False
    #: Only the copy that `remembering` makes has any.
    memos: dict[Hashable, dict[Any, Any]] | None = None

    max_nodes: ClassVar[int]
    description: ClassVar[str]

    @abstractmethod
    def _gain_of(self, graph: Graph, clustering: Clustering) -> Score: ...

    @abstractmethod
    def _optima(self, scorer: "_Scorer", engine: Engine, clock: Clock) -> Answers: ...

    def shown(self, graph: Graph, gain: Score) -> Score:
        """The score that users see."""
        return self.gain(Fraction(gain) if isinstance(gain, Fraction) else gain)

    def score(self, graph: Graph, clustering: Clustering) -> Score:
        if not self.allows(graph, clustering):
            raise Undefined(f"only a clustering with {self._allowed} has a score")
        return self.shown(graph, defined(self._gain_of(graph, clustering)))

    def optima(self, graph: Graph, engine: Engine, clock: Clock) -> Answers:
        best = self._highest_gains(graph, engine, clock)
        return Answers(
            (Answer(a.clustering, self.shown(graph, cast(Score, a.score))) for a in best.drain()),
            proven=True,
            bound=self.shown(graph, cast(Score, best.bound)),
            includes=lambda clustering: self.allows(graph, clustering) and clustering in best,
        )

    @property
    def _allowed(self) -> str:
        count = f"exactly {self.clusters} " if self.clusters else ""
        return f"{count}{'connected ' * self.connected}cluster{'s' * (self.clusters != 1)}"

    def _highest_gains(self, graph: Graph, engine: Engine, clock: Clock) -> Answers:
        if self.clusters:
            fewest = len(graph.components()) if self.connected else 1
            if not fewest <= self.clusters <= graph.n:
                raise OutsideDomain(f"the graph has no clustering with {self._allowed}")
        if graph.n > self.max_nodes:
            raise TooLarge(
                f"{self.description} is solved exactly up to {self.max_nodes} nodes, not {graph.n}"
            )
        subsets, read = Subsets(graph), self.memo("facts").setdefault("read", set())
        while True:
            try:
                return self._optima(_Scorer(self, subsets, read), engine, clock)
            except _ReadMore:
                continue

    def batch(self, watch: Watch = unwatched) -> Batch | None:
        return None if self.named else ShapeBatch(self, watch)

    def remembering(self) -> Self:
        return replace(self, memos={})

    def memo(self, name: Hashable) -> dict[Any, Any]:
        memo = {} if self.memos is None else self.memos.setdefault(name, {})
        if len(memo) > _MEMO_SIZE:
            memo.clear()
        return memo

    def on(self, graph: Graph) -> Callable[[object], Score]:
        """The gain as a function of the first argument alone. A division by zero gives NaN."""
        rest = [_network(graph)] if self.named else []

        def score(first: object) -> Score:
            try:
                return self.gain(self.function(first, *rest))
            except ZeroDivisionError:
                return math.nan

        return score


class _Scorer:
    """Calls the function during one attempt at a graph, for as long as it reads only `facts`."""

    def __init__(self, objective: _FunctionObjective, subsets: Subsets, read: set[Fact]) -> None:
        self.graph, self.subsets, self.facts = subsets.graph, subsets, frozenset(read)
        self._objective, self._read, self._call = objective, read, objective.on(subsets.graph)
        #: Whether scores are kept for other graphs, of the same `context`.
        self.remembers = objective.memos is not None and not objective.named
        self.context = subsets.context(self.facts)

    def memo(self, name: str) -> dict[Any, Any]:
        """Weighted graphs share few scores, and are kept from pushing out those of the others."""
        return self._objective.memo((name, self.graph.weights is None)) if self.remembers else {}

    def score(self, clusters: Clustering, rows: list[Row], whole: bool) -> Score:
        named = self._objective.named
        shown = ClusterTable(self.graph, clusters, self._read, named, rows).clusters()
        score = self._call(shown if whole else shown[0])
        if len(self._read) > len(self.facts) and not named:
            raise _ReadMore
        return score


class ClusterObjective(_FunctionObjective):
    """A sum of scores of clusters."""

    max_nodes, description = 18, "a score per cluster"

    def _gain_of(self, graph: Graph, clustering: Clustering) -> Score:
        table, of_cluster = ClusterTable(graph, clustering, set(), self.named), self.on(graph)
        scores, sums, clusters = [], table.filled_to("cut"), table.clusters()
        for _, (first, *alike) in groupby(range(len(clustering)), sums.__getitem__):
            scores.append(of_cluster(clusters[first]))
            if self.named or table.read & SHAPE:
                scores += (of_cluster(clusters[row]) for row in alike)
            elif alike:
                scores[-1] *= 1 + len(alike)
        return sum(scores)

    def _optima(self, scorer: _Scorer, engine: Engine, clock: Clock) -> Answers:
        graph, subsets, memo = scorer.graph, scorer.subsets, scorer.memo("scores")
        masks = range(1 << graph.n)
        kinds = [None, *(masks if self.named else subsets.kinds(scorer.facts))[1:]]
        scores: dict[Hashable, Score] = {None: 0}
        if self.connected:
            allowed = subsets.connected.tolist()
            kinds = [kind if allowed[mask] else "barred" for mask, kind in enumerate(kinds)]
            scores["barred"] = -math.inf
        for kind, mask in dict(zip(kinds, masks, strict=True)).items():
            if kind in scores:
                continue
            if (score := memo.get(key := (scorer.context, kind))) is None:
                clock.check()
                row = subsets.row(subsets.packed[mask])
                score = memo[key] = scorer.score((members(mask),), [row], whole=False)
            scores[kind] = score
        size = None
        if is_rounded(scores.values()):
            size = max(magnitude(scores.values()), usual_magnitude(self, graph))
        answers = best_partitions(kinds, scores, engine, size)
        if is_candidate(cast(Score, answers.bound)):
            return answers
        return _without_candidates(graph, sum(scores[kinds[1 << v]] for v in range(graph.n)))


@dataclass(frozen=True, eq=False)
class WholeObjective(_FunctionObjective):
    """A score of the whole list of clusters at once, such as Surprise."""

    clusters: int | None = None

    max_nodes = signatures.MAX_NODES
    description = "a score of the whole clustering, or of a fixed number of clusters,"

    def _gain_of(self, graph: Graph, clustering: Clustering) -> Score:
        table = ClusterTable(graph, clustering, set(), self.named)
        return self.on(graph)(table.clusters())

    def _optima(self, scorer: _Scorer, engine: Engine, clock: Clock) -> Answers:
        graph, (of_partition, scores) = scorer.graph, self._scores(scorer, clock)
        rough = _as_floats(scores)
        if (top := np.fmax.reduce(rough)) == math.inf:
            raise OutsideDomain("a clustering's score is infinitely good")
        if not top > -math.inf:
            return _without_candidates(graph, scores[of_partition[-1]])
        best = max(scores[signature] for signature in np.flatnonzero(rough == top).tolist())
        size = usual_magnitude(self, graph) if (rounded := is_rounded(scores)) else 0

        def is_listed(score: Score) -> bool:
            # Listing is stricter than membership, so a tie never turns into a loss by rounding.
            return not beats(best, best - 64 * (best - score), size) if rounded else score == best

        listed = rough >= top - rounded * TOLERANCE * max(size, abs(top))
        listed[listed] = [is_listed(scores[near]) for near in np.flatnonzero(listed).tolist()]

        def answers() -> Iterator[Answer]:
            for number in np.flatnonzero(listed[of_partition]).tolist():
                yield Answer(signatures.partition_at(graph.n, number), scores[of_partition[number]])

        def includes(clustering: Clustering) -> bool:
            score = scores[of_partition[signatures.number_of(clustering)]]
            return not beats(best, defined(score), size)

        return Answers(answers(), proven=True, bound=best, includes=includes)

    def _scores(self, scorer: _Scorer, clock: Clock) -> tuple[Any, list[Score]]:
        """Each partition's signature and each signature's score. The last score is `BARRED`'s."""
        ranks, kinds, row_of = self._ranked(scorer, clock)
        numbers = scorer.memo("kinds")
        number = {
            kind: numbers.setdefault((scorer.context, kind), next(_KIND_NUMBERS))
            for kind in set(kinds[1:])
        }
        numbered = np.array([0, *map(number.__getitem__, kinds[1:])], np.int64)
        ranked = np.array(ranks, np.int64)
        if self.connected:
            ranked[~scorer.subsets.connected] = signatures.BARRED
        of_partition, examples = signatures.group(ranked, numbered, self.clusters)
        memo, keys = scorer.memo("scores"), cast(list[bytes], [])
        if scorer.remembers and examples.size and len(examples) < _MEMO_SIZE:
            keys = numbered[examples].view(f"S{8 * scorer.graph.n}").ravel().tolist()
        scores: list[Any] = list(map(memo.get, keys)) or [None] * len(examples)
        rows: dict[int, Row] = {}
        for signature in in_time([s for s, score in enumerate(scores) if score is None], clock):
            masks = list(filter(None, examples[signature].tolist()))
            known = [rows.get(mask) or rows.setdefault(mask, row_of(mask)) for mask in masks]
            scores[signature] = scorer.score(tuple(map(members, masks)), known, whole=True)
            if keys:
                memo[keys[signature]] = scores[signature]
        return of_partition, [*scores, -math.inf]

    def _ranked(
        self, scorer: _Scorer, clock: Clock
    ) -> tuple[list[int], Sequence[Hashable], Callable[[int], Row]]:
        """Each subset's place in the list of clusters, its kind, and a way to get its row.

        The function sees that order, so it goes by every column up to the last that is read.
        """
        subsets, masks = scorer.subsets, range(1 << scorer.graph.n)

        def sums(mask: int) -> Row:
            return subsets.row(subsets.packed[mask])

        if self.named:
            return [mask & -mask for mask in masks], masks, sums
        order: Sequence[Any] = subsets.packed
        kinds: Sequence[Hashable] = subsets.seen_sums(scorer.facts)
        shapes: list[Row] = [()] * len(masks)
        if scorer.facts & SHAPE:
            shapes = _shape_columns(
                scorer, max(scorer.facts & SHAPE, key=COLUMNS.__getitem__), clock
            )
            order, kinds = (list(zip(some, shapes, strict=True)) for some in (order, kinds))
        rank = {key: place for place, key in enumerate(sorted(set(order), reverse=True))}
        return list(map(rank.__getitem__, order)), kinds, lambda mask: sums(mask) + shapes[mask]


def _shape_columns(scorer: _Scorer, last: Fact, clock: Clock) -> list[Row]:
    """For each subset, the columns from `connected` to `last`."""
    subsets, memo = scorer.subsets, scorer.memo(last)
    if last == "connected":
        return list(zip(subsets.connected.tolist()))
    columns: list[Row] = [()]
    for mask, shape in in_time(enumerate(subsets.shapes[1:], 1), clock):
        if shape not in memo:
            sums = subsets.row(subsets.packed[mask])
            table = ClusterTable(subsets.graph, (members(mask),), set(), False, [sums])
            memo[shape] = table.filled_to(last)[0][len(sums) :]
        columns.append(memo[shape])
    return columns


def _as_floats(scores: Sequence[Score]) -> Floats:
    """The nearest floats. They keep the order of the scores, but for making some of them equal."""
    try:
        return np.array(scores, float)
    except OverflowError:
        most = sys.float_info.max
        return np.array(
            [s if type(s) is float else max(-most, min(s, most)) for s in scores], float
        )


def _network(graph: Graph) -> Any:
    """The graph with an exact `weight` on every edge. An edge of weight 0 is no edge."""
    network, names = nx.Graph(), graph.names
    network.add_nodes_from(names)
    network.add_weighted_edges_from(
        (names[u], names[v], Fraction(w)) for u, v, w in graph.weighted_edges if w
    )
    return nx.freeze(network)


def _without_candidates(graph: Graph, of_singletons: Score) -> Answers:
    """Singletons, where it is for want of any edge that scores are undefined, as modularity is."""
    if graph.total_weight or of_singletons == -math.inf:
        raise OutsideDomain("every clustering divides by zero, is NaN or is forbidden")
    answer = Answer(singletons(graph.n), 0)
    return Answers([answer], proven=True, bound=0, includes=lambda _: bool(defined(math.nan)))
