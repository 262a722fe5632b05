"""Clusterings share a call of a user's score only if it could not have told them apart."""

import math
import random
from fractions import Fraction
from functools import cache
from types import SimpleNamespace

import brute
import definitions
import networkx as nx
import pytest

from graphaxioms.methods import Graph, objective
from graphaxioms.methods.engines import signatures
from graphaxioms.methods.errors import OutsideDomain, TooLarge, Undefined
from graphaxioms.methods.graphs.clustering import all_clusterings


@cache
def plain_cluster(G, nodes):
    H, edges = definitions.linked(G, nodes), Fraction(brute.weight_inside(G, nodes))
    volume, connected = Fraction(brute.volume(G, nodes)), nx.is_connected(H)
    return SimpleNamespace(
        size=len(nodes),
        edges=edges,
        volume=volume,
        connected=connected,
        degrees=sorted(brute.volume(G.subgraph(nodes), {v}) for v in nodes),
        diameter=nx.diameter(H, weight="length") if connected else math.inf,
        cut=volume - 2 * edges,
        total_edges=Fraction(brute.weight_inside(G, G)),
        total_nodes=len(G),
    )


def plain_score(function, G, clustering):
    clusters = (plain_cluster(G, frozenset(nodes)) for nodes in clustering)
    try:
        return function(sorted(clusters, key=lambda c: list(vars(c).values()), reverse=True))
    except ZeroDivisionError:
        return math.nan


def by_place(fact):
    """A score that depends on where in the list each value comes."""
    return lambda clusters: sum((-2) ** i * fact(c) for i, c in enumerate(clusters)) % 5


SCORES = {
    "nothing": lambda clusters: -abs(len(clusters) - 3),
    "volume": by_place(lambda c: c.volume),
    "cut": by_place(lambda c: c.cut),
    "connected": by_place(lambda c: c.connected),
    "degrees": by_place(lambda c: c.degrees[-1]),
    "diameter": by_place(lambda c: min(c.diameter, 7)),
    "totals": lambda clusters: (clusters[0].total_edges + clusters[0].total_nodes) % len(clusters),
    "seldom read": lambda clusters: (
        clusters[-1].degrees[0] + 5
        if len(clusters) == 2 and clusters[1].edges > 1
        else len(clusters)
    ),
    "undefined": lambda clusters: clusters[0].edges / clusters[-1].cut,
    "forbidden": lambda clusters: -math.inf if clusters[0].size > 3 else -clusters[0].cut,
    "huge": lambda clusters: 10**400 + Fraction(clusters[-1].volume, 10**400),
}


def some_graphs():
    chance = random.Random(0)
    for weights in [None] * 5 + [(0, 1, 2), (Fraction(1, 2), 1), (Fraction(1, 10**9), 10**9)]:
        G = nx.gnm_random_graph(chance.choice((5, 6)), chance.randint(4, 8), chance)
        if weights:
            G.add_edge(2, 2)
            G.add_weighted_edges_from([(*edge, chance.choice(weights)) for edge in G.edges])
        yield G


GRAPHS = list(some_graphs())


@pytest.mark.parametrize("name", SCORES)
def test_the_optima_are_those_of_scoring_every_clustering(name):
    method = objective(SCORES[name]).remembering()
    for G in GRAPHS:
        scores = {c: plain_score(SCORES[name], G, c) for c in all_clusterings(len(G))}
        best = max(score for score in scores.values() if score == score)
        answers = method.solve(G).answers
        assert [a[:2] for a in answers] == [item for item in scores.items() if item[1] == best]
        for clustering, score in scores.items():
            try:
                assert (clustering in answers, score) == (score == best, score)
            except Undefined:
                assert score != score


@pytest.mark.parametrize("fact", ["size", "edges", "cut", "connected", "diameter", "total_edges"])
def test_a_score_of_each_cluster_is_shared_between_graphs_only_where_it_is_the_same(fact):
    def score(cluster):
        return min(getattr(cluster, fact), 10**10) * 7 % 3 if cluster.size > 1 else Fraction(1, 2)

    method = objective(score).remembering()
    for G in GRAPHS:
        best, expected = brute.optima(G, lambda G, nodes: score(plain_cluster(G, nodes)))
        assert method.solve(G).score == best
        assert set(map(brute.frozen, method.clusterings(G))) == expected


def test_each_signature_costs_one_call():
    calls = []
    method = objective(lambda clusters: calls.append(1) or clusters[0].size).remembering()
    method.solve(nx.path_graph(8))
    method.solve(nx.star_graph(7))
    assert len(calls) == 1 + 22  # one to see what is read, and the partitions of the number 8


def test_a_failure_on_one_signature_is_not_missed():
    def score(clusters):
        if [c.edges for c in clusters] == [3, 0, 1]:
            raise OutsideDomain("found")
        return 0

    with pytest.raises(OutsideDomain, match="found"):
        objective(score).solve(nx.path_graph(9))


def test_partitions_are_numbered_as_they_are_listed():
    for number, partition in enumerate(all_clusterings(6)):
        assert signatures.partition_at(6, number) == partition
        assert signatures.number_of(partition) == number


def test_a_score_of_the_whole_clustering_is_solved_on_12_nodes():
    """This is modularity, whose optimum on a ring of triangles is the triangles."""

    @objective
    def modularity(clusters):
        m = clusters[0].total_edges
        return sum(c.edges for c in clusters) / m - sum(c.volume**2 for c in clusters) / (4 * m * m)

    G = nx.cycle_graph(12)
    G.add_edges_from((v, v + 2) for v in range(0, 12, 3))
    solution = modularity.solve(G)
    assert (solution.score, solution.proven) == (Fraction(1, 2), True)
    assert list(solution.clusterings) == [[{v, v + 1, v + 2} for v in range(0, 12, 3)]]
    with pytest.raises(TooLarge, match="up to 12 nodes"):
        modularity.solve(Graph(13))
