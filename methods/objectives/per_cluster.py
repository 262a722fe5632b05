"""Objectives given as a score for each cluster, which is summed."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import cast

from ..clustering import Clustering, mask_of, members
from ..engines import cover, subsets
from ..errors import OutsideDomain, TooLarge
from ..graph import Graph
from ..method import Answer, Answers, Clock, Engine
from ..numbers import Exact, Integers, Score, common_scale, integer_array
from .objective import TOLERANCE, Objective

MAX_NODES = 18
_MEMO_SIZE = 100_000
#: Float scores are rounded to this many steps of their magnitude, and listed as ties within a few.
_FLOAT_STEPS, _FLOAT_SLACK = 2**40, 16


class Cluster:
    """What a score may read about one cluster. Weights count; a self-loop is one edge."""

    def __init__(self, graph: Graph, nodes: tuple[int, ...]) -> None:
        self._graph, self._nodes = graph, nodes
        #: Whether anything was read beyond the sums, in which case a score cannot be reused.
        self.was_opened = False

    @property
    def size(self) -> int:
        return len(self._nodes)

    @property
    def edges(self) -> Fraction:
        """The weight of the edges inside."""
        inside = set(self._nodes)
        edges = self._graph.weighted_edges
        return Fraction(sum(w for u, v, w in edges if u in inside and v in inside))

    @property
    def volume(self) -> Fraction:
        """The sum of its nodes' strengths."""
        return Fraction(sum(self._graph.strengths[node] for node in self._nodes))

    @property
    def cut(self) -> Fraction:
        """The weight of the edges that leave."""
        return self.volume - 2 * self.edges

    @property
    def total_edges(self) -> Fraction:
        return Fraction(self._graph.total_weight)

    @property
    def total_nodes(self) -> int:
        return self._graph.n

    @property
    def connected(self) -> bool:
        return len(self._subgraph().components()) == 1

    @property
    def degrees(self) -> list[Fraction]:
        """Its nodes' strengths inside the cluster, in rising order."""
        return sorted(map(Fraction, self._subgraph().strengths))

    def _subgraph(self) -> Graph:
        self.was_opened = True
        return self._graph.subgraph(self._nodes)

    def _open(self) -> tuple[Graph, tuple[int, ...]]:
        """The whole graph and the cluster's nodes in it, for scores that need more."""
        self.was_opened = True
        return self._graph, self._nodes


@dataclass(frozen=True, eq=False)
class ClusterObjective(Objective):
    of_cluster: Callable[[Cluster], Score]
    _memo: dict[Hashable, Score] = field(default_factory=dict, repr=False)

    def score(self, graph: Graph, clustering: Clustering) -> Score:
        return sum(defined(self.of_cluster, Cluster(graph, nodes)) for nodes in clustering)

    def optima(self, graph: Graph, engine: Engine, clock: Clock) -> Answers:
        if graph.n > MAX_NODES:
            raise TooLarge(
                f"a score per cluster is solved exactly up to {MAX_NODES} nodes, not {graph.n}"
            )
        return best_partitions(self._subset_scores(graph), engine)

    def _subset_scores(self, graph: Graph) -> list[Score]:
        """The score of each subset. Subsets with the same sums share one call where they can."""
        if len(self._memo) > _MEMO_SIZE:
            self._memo.clear()
        inside, volume, unit = _subset_sums(graph)
        whole = (graph.n, inside[-1], unit)
        scores: list[Score] = [0]
        for mask in range(1, 1 << graph.n):
            key = (mask.bit_count(), inside[mask], volume[mask], whole)
            if (score := self._memo.get(key)) is None:
                cluster = Cluster(graph, members(mask))
                score = defined(self.of_cluster, cluster)
                if not cluster.was_opened:
                    self._memo[key] = score
            scores.append(score)
        return scores


def defined(function: Callable[..., Score], argument: object) -> Score:
    """Call a score, taking a division by zero to mean that the graph is outside its domain."""
    try:
        return function(argument)
    except ZeroDivisionError:
        raise OutsideDomain("the score divides by zero on this graph") from None


def best_partitions(scores: Sequence[Score], engine: Engine) -> Answers:
    """Every partition with the highest sum, given a score for each subset by its bit mask."""
    n = len(scores).bit_length() - 1
    if any(isinstance(score, float) for score in scores):
        table, slack = _rounded(scores, n), _FLOAT_SLACK
        # Membership is looser than listing, so a tie never turns into a loss by rounding.
        allowance = round(TOLERANCE * _FLOAT_STEPS)
    else:
        table = integer_array(common_scale(cast(Sequence[Exact], scores))[0], 2 * n)
        slack = allowance = 0
    found = (cover if engine == "maxsat" else subsets).maximise(table, slack)

    def includes(clustering: Clustering) -> bool:
        return bool(sum(table[mask_of(c)] for c in clustering) >= found.value - allowance)

    scored = (Answer(c, sum(scores[mask_of(nodes)] for nodes in c)) for c in found.clusterings)
    answers = Answers(scored, proven=True, includes=includes)
    answers.bound = answers.first.score
    return answers


def _rounded(scores: Sequence[Score], n: int) -> Integers:
    """Float scores as integers. Those far below their nodes' own are clipped: they never win."""
    size = max(float(max(scores)), *(math.fabs(scores[1 << node]) for node in range(n))) or 1.0
    if math.isinf(size):
        raise OutsideDomain("the score is infinite for a single node, or has no upper limit")
    floor = -(n + 1) * size
    return integer_array([round(max(s, floor) / size * _FLOAT_STEPS) for s in scores], 2 * n)


def _subset_sums(graph: Graph) -> tuple[list[int], list[int], int]:
    """Each subset's internal weight and volume in whole units, and the units in a weight of 1."""
    weights, unit = common_scale([w for _, _, w in graph.weighted_edges])
    between = dict(zip(graph.edges, weights, strict=True))
    inside, volume = [0], [0]
    for v in range(graph.n):
        gain = [between.get((v, v), 0)]
        for u in range(v):
            weight = between.get((u, v), 0)
            gain += [total + weight for total in gain]
        strength = int(graph.strengths[v] * unit)
        inside += [old + new for old, new in zip(inside, gain, strict=True)]
        volume += [old + strength for old in volume]
    return inside, volume, unit
