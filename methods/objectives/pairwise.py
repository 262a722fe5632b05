"""Objectives given as pair weights: an edge's weight less what a null model expects there.

To maximise their sum inside clusters is the clique partitioning problem, which the engines solve.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, compress
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..answers import Answer, Answers, Clock, Engine
from ..engines import clique_partitioning, subsets
from ..errors import Undefined
from ..graphs import codes
from ..graphs.clustering import Clustering, membership
from ..graphs.graph import Graph
from ..graphs.numbers import INT64_ROOM, Exact, Integers, common_scale
from ..jit import kernel, suited_to
from ..method import Batch, Objective, Watch, unwatched

#: An empty array of weights stands for a weight of 1 on every edge.
_ALL_ONE = np.zeros(0, np.int64)


class Terms(NamedTuple):
    """The coefficients of (edge·E − pair·Σ sᵢsⱼ − node·Σ sᵢ²) / over.

    E is the weight inside clusters, the first sum runs over pairs i < j that share a cluster, and
    the second over all nodes. They are integers when the graph's total weight is.
    """

    edge: Exact
    pair: Exact
    node: Exact
    over: Exact


@dataclass(frozen=True)
class PairObjective(Objective):
    #: The coefficients for a graph with this many nodes and this total weight.
    terms: Callable[[int, Exact], Terms]
    #: Whether a node's mass s is its strength, and not 1. A node of no strength could then join
    #: any cluster for free; the optima leave it alone, so that their clusters are connected.
    by_degree: bool

    def masses(self, graph: Graph) -> tuple[Exact, ...]:
        return graph.strengths if self.by_degree else (1,) * graph.n

    def score(self, graph: Graph, clustering: Clustering) -> Fraction:
        edge, pair, node, over = self.terms(graph.n, graph.total_weight)
        if not over:
            raise Undefined("the score divides by zero on a graph with no weight")
        home, masses = membership(clustering), self.masses(graph)
        within = [home[u] == home[v] for u, v in graph.edges]
        inside = sum(compress(graph.weights, within)) if graph.weights else sum(within)
        totals: list[Exact] = [0] * len(clustering)
        for cluster, mass in zip(home, masses, strict=True):
            totals[cluster] += mass
        squares, volumes = (sum(map(mul, values, values)) for values in (masses, totals))
        return (edge * inside - pair * Fraction(volumes - squares, 2) - node * squares) / over

    def optima(self, graph: Graph, engine: Engine, clock: Clock) -> Answers:
        matrix, score_of = self.pair_weights(graph)
        tell = clock.report
        report = (lambda value, bound: tell(score_of(value), score_of(bound))) if tell else None
        found = clique_partitioning.maximise(matrix, engine, clock, report)
        score = score_of(found.value)

        def includes(clustering: Clustering) -> bool:
            inside = (matrix[pair] for cluster in clustering for pair in combinations(cluster, 2))
            return bool(sum(inside) == found.value)

        proven = found.bound == found.value
        return Answers(
            (Answer(clustering, score) for clustering in found.clusterings),
            proven=proven,
            bound=score if proven else score_of(found.bound),
            includes=includes if proven else None,
        )

    def best_clusterings(self, graph: Graph, engine: Engine) -> Iterator[Clustering]:
        return clique_partitioning.maximise(self.pair_weights(graph)[0], engine).clusterings

    def pair_weights(self, graph: Graph) -> tuple[Integers, Callable[[int], Fraction]]:
        """A symmetric integer matrix, and the map from its sum inside clusters to the score."""
        clique_partitioning.require_size(graph.n, len(graph.edges))
        total = graph.total_weight
        edge, pair, node, over = self.terms(graph.n, total)
        weights: Sequence[int] = ()
        if graph.weights is not None:
            # Count weight in whole units, then clear the denominators of the coefficients.
            weights, unit = common_scale(graph.weights)
            mass, total = unit**2 if self.by_degree else 1, sum(weights)
            per_unit = [Fraction(edge, unit), Fraction(pair, mass), Fraction(node, mass), over]
            (edge, pair, node, over), _ = common_scale(per_unit)
        n, largest = graph.n, 2 * total + graph.n
        if (edge + (pair + node) * largest) * (largest + 1) < INT64_ROOM:
            matrix, fill = np.zeros((n, n), np.int64), _fill_pair_weights
            units = np.array(weights, np.int64) if weights else _ALL_ONE
        else:
            matrix, units = np.zeros((n, n), object), np.array(weights, object)
            fill = suited_to(matrix, _fill_pair_weights)
        constant = fill(matrix, graph.ends, units, int(edge), int(pair), int(node), self.by_degree)
        # With no weight at all, every node is alone and the score is taken as 0.
        return matrix, lambda value: Fraction(value + constant, over or 1)

    def batch(self, watch: Watch = unwatched) -> Batch | None:
        batch = _PairBatch(self)
        return batch if batch.fits_lanes() else None


@kernel
def _fill_pair_weights(
    matrix: Integers,
    ends: Integers,
    weights: Integers,
    edge: int,
    pair: int,
    node: int,
    by_degree: bool,
) -> int:
    """Fill in a zero matrix, and return the part of the score that no clustering changes."""
    n = len(matrix)
    mass = np.zeros(n, matrix.dtype)
    constant = 0
    for index in range(len(ends)):
        u, v = ends[index, 0], ends[index, 1]
        weight = weights[index] if len(weights) else 1
        mass[u] += weight
        mass[v] += weight
        if u == v:
            constant += edge * weight
        else:
            matrix[u, v] = matrix[v, u] = edge * weight
    for u in range(n):
        if not by_degree:
            mass[u] = 1
        constant -= node * mass[u] * mass[u]
        for v in range(u):
            product = mass[u] * mass[v]
            matrix[u, v] = matrix[v, u] = matrix[u, v] - pair * product if product else -1
    return constant


class _PairBatch:
    def __init__(self, objective: PairObjective) -> None:
        self._by_degree = objective.by_degree
        #: For each number of nodes, the edge and pair coefficients at each number of edges.
        self._terms = [
            np.array([objective.terms(n, m)[:2] for m in range(codes.pair_count(n) + 1)])
            for n in range(codes.MAX_NODES + 1)
        ]

    def fits_lanes(self) -> bool:
        most = max(int(terms.max()) for terms in self._terms)
        return most * codes.pair_count(codes.MAX_NODES) * codes.MAX_NODES**2 < subsets.LANE_ROOM

    def answers(self, n: int, graphs: Integers) -> tuple[Integers, Integers]:
        return subsets.all_optima(n, graphs, self._terms[n], self._by_degree, codes.pairs_inside(n))

    def includes(self, n: int, graphs: Integers, clusterings: Integers) -> NDArray[np.bool_]:
        return subsets.are_optimal(n, graphs, clusterings, self._terms[n], self._by_degree)
