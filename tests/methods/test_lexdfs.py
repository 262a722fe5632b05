from fractions import Fraction
from random import Random

import brute
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphaxioms.methods import Graph, InputError, get
from graphaxioms.methods.algorithms.lexdfs import visit_times
from graphaxioms.methods.arcs import arcs_of
from graphaxioms.strategies import draws, weighted_graphs

SEEDS = st.integers(0, 2**32)


def order_by_definition(graph, shuffled):
    """Visit the greatest label, and put the step at the front of each neighbour's label."""
    label, order = {node: [] for node in shuffled}, []
    for step in range(1, graph.n + 1):
        order.append(node := max(label, key=lambda v: (label[v], shuffled.index(v))))
        del label[node]
        for other in graph.neighbours[node]:
            if other in label:
                label[other].insert(0, step)
    return order


def order_found(graph, shuffled):
    start, head, _ = arcs_of(graph.n, graph.ends)
    return np.argsort(visit_times(start, head.astype(np.int32), np.array(shuffled))).tolist()


@given(draws.graphs(1, 14) | draws.graphs(30, 60), SEEDS)
def test_the_order_is_that_of_the_definition(graph, seed):
    shuffled = Random(seed).sample(range(graph.n), graph.n)
    assert order_found(graph, shuffled) == order_by_definition(graph, shuffled)


@given(draws.graphs(1, 12), SEEDS)
def test_the_hierarchy_merges_along_edges_by_falling_mean_score(graph, seed):
    random = np.random.default_rng(seed)
    orders = [order_by_definition(graph, random.permutation(graph.n).tolist()) for _ in range(11)]

    def score(edge):
        u, v = edge
        return sum(1 - Fraction(abs(t.index(u) - t.index(v)), graph.n) for t in orders)

    merged = nx.empty_graph(graph.n)
    levels = [brute.frozen(nx.connected_components(merged))]
    for edge in sorted(graph.edges, key=score, reverse=True):
        if not nx.has_path(merged, *edge):
            merged.add_edge(*edge)
            levels.append(brute.frozen(nx.connected_components(merged)))
    assert list(map(brute.frozen, get("lexdfs").hierarchy(graph, seed=seed))) == levels


@pytest.mark.parametrize("quality", ["modularity", "compactness"])
@given(weighted_graphs(1, 9), SEEDS)
def test_the_answer_is_the_first_best_level(quality, G, seed):
    method = get(f"lexdfs:quality={quality}")
    levels = list(method.hierarchy(G, seed=seed))
    of_cluster = brute.modularity if quality == "modularity" else compactness
    scores = [sum(of_cluster(G, cluster) for cluster in level) for level in levels]
    best = scores.index(max(scores)) if max(scores) > 0 else 0
    solution = method.solve(G, seed=seed)
    assert (solution.clusterings[0], solution.score) == (levels[best], scores[best])


def compactness(G, cluster):
    def length(u, v, edge):
        return 1 / Fraction(edge["weight"]) if edge["weight"] else None

    rows = nx.all_pairs_dijkstra_path_length(G.subgraph(cluster), weight=length)
    longest = max(max(row.values()) for _, row in rows)
    return longest and brute.weight_inside(G, cluster) / longest


@pytest.mark.parametrize("seed", range(3))
def test_planted_clusters_are_recovered(seed):
    G = nx.planted_partition_graph(12, 15, 0.9, 0.002, seed=seed)
    found = get("lexdfs").solve(G, seed=seed).clusterings[0]
    cores = [max((group & cluster for cluster in found), key=len) for group in G.graph["partition"]]
    assert all(core in found for core in cores)
    assert sum(map(len, cores)) >= 0.97 * len(G)  # the end of a bridge may be left alone


def test_graphs_without_edges_give_singletons():
    assert get("lexdfs").clusterings(nx.empty_graph("ab")) == [[{"a"}, {"b"}]]
    assert get("lexdfs").clusterings(nx.Graph()) == [[]]


def test_limits_are_named():
    with pytest.raises(InputError, match="runs must be"):
        get("lexdfs:runs=0")
    with pytest.raises(InputError, match="up to 1,000 nodes"):
        get("lexdfs:quality=compactness").solve(Graph(1001))
