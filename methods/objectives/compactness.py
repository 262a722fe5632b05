"""Compactness, from "A LexDFS-based approach on finding compact communities": Σ e/diameter.

The sum runs over clusters, each with internal weight e. Distances stay inside the cluster, and an
edge's length is 1/weight. A single node and a disconnected cluster score 0.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain

import numpy as np

from ..answers import Answer, Answers, Clock, Engine
from ..engines import maxsat, subsets
from ..errors import TooLarge
from ..graphs.clustering import Clustering, all_clusterings, from_clusters, members, renumbered
from ..graphs.graph import Graph
from ..graphs.numbers import Integers
from ..graphs.pieces import induced, lazy_product
from ..jit import kernel
from ..method import QUALITY, Method, Objective
from .cluster import diameter
from .optimiser import Optimiser, in_time
from .scores import best_partitions

#: The most nodes in a component, without weights and with them.
MAX_NODES, MAX_WEIGHTED_NODES = 20, 14


def compactness() -> Method:
    """Every clustering of highest compactness: internal weight over diameter, summed."""
    return Optimiser(
        objective=Compactness(),
        claims=QUALITY | {"pair-of-cliques"},
        # A cluster that holds the bridge is either that edge alone or has a diameter of 2 or more.
        first_split=2,
        quick_up_to=8,
    )


def compactness_of(cluster: Graph) -> Fraction:
    """The score of one cluster, given as the subgraph that it induces."""
    if cluster.n == 1 or len(cluster.components()) > 1:
        return Fraction(0)
    return cluster.total_weight / diameter(cluster)


class Compactness(Objective):
    def score(self, graph: Graph, clustering: Clustering) -> Fraction:
        scores = map(compactness_of, induced(graph, clustering))
        return sum(scores, Fraction(0))

    def optima(self, graph: Graph, engine: Engine, clock: Clock) -> Answers:
        """Components are solved apart, with connected clusters.

        No two of the nodes that an optimum leaves alone are adjacent, or joining them would gain.
        So the other optima are just those that group such nodes, in any way, at a score of 0.
        """
        components = graph.components()
        # Sizes come first, as even the score of a large component would outlast a time limit.
        pieces = list(map(_small_enough, induced(graph, components)))
        parts = [_connected_optima(piece, engine, clock) for piece in in_time(pieces, clock)]
        best = sum(part.bound or 0 for part in parts)

        def listed() -> Iterator[Answer]:
            for choice in lazy_product(parts):
                chosen = (answer.clustering for answer in choice)
                clusters = list(chain.from_iterable(map(renumbered, chosen, components)))
                joined = [cluster for cluster in clusters if len(cluster) > 1]
                yield Answer(from_clusters(clusters), best)
                alone = [cluster[0] for cluster in clusters if len(cluster) == 1]
                for groups in _groupings(alone):
                    yield Answer(from_clusters(chain(joined, groups)), best)

        return Answers(
            listed(), proven=True, bound=best, includes=lambda c: self.score(graph, c) == best
        )


def _groupings(nodes: Sequence[int]) -> Iterator[Clustering]:
    """Every clustering of these nodes but the one into singletons."""
    for last in range(1, len(nodes)):  # the last node that is not alone
        rest = tuple((node,) for node in nodes[last + 1 :])
        for groups in all_clusterings(last + 1):
            if groups[-1] != (last,):
                yield renumbered(groups, nodes) + rest


def _is_plain(graph: Graph) -> bool:
    return graph.weights is None and all(u != v for u, v in graph.edges)


def _small_enough(graph: Graph) -> Graph:
    most, kind = (MAX_NODES, "") if _is_plain(graph) else (MAX_WEIGHTED_NODES, "weighted ")
    if graph.n > most:
        raise TooLarge(
            f"compactness is solved exactly on {kind}components of up to {most} nodes, "
            f"not {graph.n}"
        )
    return graph


def _connected_optima(graph: Graph, engine: Engine, clock: Clock) -> Answers:
    """The optima of a connected graph whose clusters are all connected."""
    if not _is_plain(graph):
        parts = (graph.subgraph(members(mask)) for mask in in_time(range(1, 1 << graph.n), clock))
        scores = [compactness_of(part) or 1 - len(part.components()) for part in parts]
        return best_partitions(range(1 << graph.n), dict(enumerate([0, *scores])), engine)
    unit = math.lcm(*range(1, graph.n))
    table = _subset_scores(graph.n, graph.ends, unit)
    found = (maxsat if engine == "maxsat" else subsets).maximise(table)
    best = Fraction(found.value, unit)
    return Answers((Answer(c, best) for c in found.clusterings), proven=True, bound=best)


@kernel
def _subset_scores(n: int, ends: Integers, unit: int) -> Integers:
    """Each subset's compactness in units, without weights, and −1 if it is disconnected."""
    around, edges = np.zeros(1 << n, np.int64), np.zeros(1 << n, np.int64)
    table = np.zeros(1 << n, np.int64)
    for index in range(len(ends)):
        u, v = 1 << ends[index, 0], 1 << ends[index, 1]
        around[u] |= v
        around[v] |= u
    for subset in range(1, 1 << n):
        low = subset & -subset
        around[subset] = around[low] | around[subset ^ low]
        edges[subset], links = edges[subset ^ low], around[low] & subset
        while links:
            edges[subset] += 1
            links &= links - 1
        longest, sources = 0, subset
        while sources and longest < n:
            reached, hops = sources & -sources, 0
            sources ^= reached
            while reached != subset and hops < n:
                further = reached | around[reached] & subset
                reached, hops = further, hops + 1 if further != reached else n
            longest = max(longest, hops)
        if longest:
            table[subset] = edges[subset] * unit // longest if longest < n else -1
    return table
