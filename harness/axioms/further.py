"""Axioms that are checked only when named or claimed. Each is written as a user would write it.

The first four are Definitions 5, 6, 9 and 10 in the supplement of Traag, Waltman and van Eck, "From
Louvain to Leiden: guaranteeing well-connected communities", Scientific Reports 9, 5233 (2019). The
resolution γ is that of the objective which `score` uses.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any, TypeAlias

import networkx as nx

from ...methods.errors import TooLarge, Undefined
from ...methods.graphs.numbers import Score
from ...methods.method import Method
from ...methods.objectives.optimiser import beats
from .own.decorator import axiom
from .own.judging import OwnAxiom

Nodes: TypeAlias = frozenset[int]
Clusters: TypeAlias = list[set[int]]
Tool: TypeAlias = Callable[..., Any]

#: A graph is skipped once the scores taken, times its nodes and edges, come to more than this.
_MOST_SCORING = 150_000
#: Kleinberg's consistency is skipped on a graph with more nodes and edges than this.
_MOST_ITEMS = 1000


def _unless(excuse: Callable[[Method], str | None]) -> Callable[[OwnAxiom], OwnAxiom]:
    """Makes an axiom `not-applicable` to each method for which this gives a reason."""

    def decorate(made: OwnAxiom) -> OwnAxiom:
        made.unless = excuse
        return made

    return decorate


def _fixed_count(method: Method) -> str | None:
    objective = (method.aim or method).objective
    return (
        "its objective fixes the number of clusters" if objective and objective.clusters else None
    )


def _takes_no_copy(method: Method) -> str | None:
    if method.fixed_clusters:
        return "it always gives the same number of clusters"
    return "it takes only connected graphs" if method.domain == "connected" else None


@_unless(_fixed_count)
@axiom(label_free=True)
def gamma_separation(G: Any, clustering: Clusters, score: Tool) -> None:
    """No merge of two clusters scores more."""
    score_with = _regrouping(G, clustering, score)
    for one, other in combinations(map(frozenset, clustering), 2):
        merged = score_with(one | other)
        assert not beats(merged, score_with()), f"merge {_shown(one)} with {_shown(other)}"


@_unless(_fixed_count)
@axiom(label_free=True)
def gamma_connectivity(G: Any, clustering: Clusters, score: Tool) -> None:
    """Each cluster can be built from single nodes by merges that never lower the score."""
    score_with = _regrouping(G, clustering, score, shatter=True)

    @cache
    def can_be_built(nodes: Nodes) -> bool:
        halves = ((nodes - part, part) for part in _subsets(nodes - {min(nodes)}))
        return len(nodes) == 1 or any(
            not beats(score_with(*two), score_with(nodes)) and all(map(can_be_built, two))
            for two in halves
        )

    for cluster in map(frozenset, clustering):
        assert can_be_built(cluster), f"no such merges make {_shown(cluster)}"


@_unless(_fixed_count)
@axiom(label_free=True)
def uniform_gamma_density(G: Any, clustering: Clusters, score: Tool) -> None:
    """No split of a cluster in two scores more."""
    score_with = _regrouping(G, clustering, score)
    for cluster in clustering:
        for part in _subsets(cluster - {min(cluster)}):
            assert not beats(score_with(part), score_with()), f"split off {_shown(part)}"


@_unless(_fixed_count)
@axiom(label_free=True)
def subset_optimality(G: Any, clustering: Clusters, score: Tool) -> None:
    """No move of some of a cluster's nodes, to another cluster or a new one, scores more."""
    score_with = _regrouping(G, clustering, score)
    for cluster in clustering:
        for part in _subsets(cluster):
            for home in [set(), *(other for other in clustering if other != cluster)]:
                moved = score_with(part | home)
                assert not beats(moved, score_with()), f"move {_shown(part)} to {_shown(home)}"


@axiom(weighted=True)
def kleinberg_consistency(
    G: Any, clustering: Clusters, method: Tool, choose: Tool, lengths: bool
) -> bool:
    """An answer survives weights that draw its clusters together and move them apart."""
    if len(G) + len(G.edges) > _MOST_ITEMS:
        raise TooLarge(f"{len(G):,} nodes are too many for this axiom")
    home = {v: cluster for cluster in clustering for v in cluster}
    edges, factor = choose([*([edge] for edge in G.edges), list(G.edges)]), choose([2, 10])
    H = G.copy()
    for u, v in edges:
        H[u][v]["weight"] *= Fraction(1, factor) if (v in home[u]) == lengths else factor
    if lengths:  # one edge lies on many paths, and Kleinberg's premise is about every distance
        old, new = (dict(nx.all_pairs_dijkstra_path_length(graph)) for graph in (G, H))
        if any((new[u][v] - old[u][v]) * (1 if v in home[u] else -1) > 0 for u in G for v in G):
            choose([])
    return clustering in method(H)


@_unless(_takes_no_copy)
@axiom(label_free=True)
def disjoint_copy_invariance(G: Any, clustering: Clusters, method: Tool) -> bool:
    """An answer, taken twice, is an answer on two disjoint copies of its graph."""
    copied = [{v + len(G) for v in cluster} for cluster in clustering]
    return clustering + copied in method(nx.disjoint_union(G, G))


FURTHER = (
    gamma_separation,
    gamma_connectivity,
    uniform_gamma_density,
    subset_optimality,
    kleinberg_consistency,
    disjoint_copy_invariance,
)


def _regrouping(
    G: Any, clustering: Clusters, score: Tool, shatter: bool = False
) -> Callable[..., Score]:
    """A function that scores the clustering once some sets of nodes are made clusters of their own.

    What they leave of an old cluster stays together or, with `shatter`, falls into single nodes.
    A clustering that the objective does not allow scores −∞.
    """
    present, most = score(G, clustering), _MOST_SCORING / (len(G) + len(G.edges))

    @cache
    def score_with(*parts: Nodes) -> Any:
        if score_with.cache_info().misses > most:
            raise TooLarge(f"a graph of {len(G):,} nodes has too many rival clusterings to score")
        if not (taken := frozenset().union(*parts)):
            return present
        rival: list[Iterable[int]] = list(parts)
        for cluster in clustering:
            rest = cluster - taken
            rival += ([v] for v in rest) if shatter and rest != cluster else [rest]
        try:
            return score(G, rival)
        except Undefined:
            return -math.inf

    return score_with


def _subsets(nodes: Iterable[int]) -> Iterator[Nodes]:
    """All but the empty one, smallest first."""
    listed = sorted(nodes)
    for size in range(1, len(listed) + 1):
        yield from map(frozenset, combinations(listed, size))


def _shown(nodes: Iterable[int]) -> str:
    return f"{{{' '.join(map(str, sorted(nodes)))}}}" if nodes else "a new cluster"
