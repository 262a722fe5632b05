"""Edits of a `Graph` agree with networkx, and lose nothing."""

from dataclasses import replace
from fractions import Fraction

import networkx as nx
from hypothesis import example, given
from hypothesis import strategies as st

from graphaxioms.methods import Graph, get
from graphaxioms.strategies.draws import weighted_graphs

PAIRS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)))
HEAVY = Graph(2, ((0, 1),), (5,), ("a", "b"), node_weights=(Fraction(1, 2), 3))


@example([(0, 1)], [(1, 0)], 1)
@example([], [(1, 0), (0, 1)], 2)
@given(PAIRS, PAIRS, st.integers(1, 2))
def test_a_pair_is_the_same_pair_either_way_round(edges, pairs, weight):
    graph = Graph(4).with_edges((u, v, weight) for u, v in edges)
    assert sorted(graph.edges) == sorted(map(tuple, map(sorted, nx.Graph(edges).edges)))
    expected = set(map(frozenset, edges)) ^ set(map(frozenset, pairs))
    assert sorted(graph.toggled(pairs).edges) == sorted((min(e), max(e)) for e in expected)


def test_node_weights_survive_every_edit():
    half = Fraction(1, 2)
    assert HEAVY.beside(Graph(1)).node_weights == (half, 3, 1)
    assert Graph(1).beside(HEAVY) == Graph(3, ((1, 2),), (5,), node_weights=(1, half, 3))
    assert Graph(1).beside(Graph(1)).node_weights is None
    assert HEAVY.subgraph([1, 0]).node_weights == (3, half)
    assert HEAVY.toggled([(0, 1)]) == replace(HEAVY, edges=(), weights=None)


def test_a_networkx_copy_has_the_same_centre():
    median = get("p-median:p=1")
    assert median.solve(HEAVY.to_networkx()).score == median.solve(HEAVY).score == Fraction(5, 2)


def test_a_function_is_not_given_the_node_weights_that_it_is_said_to_ignore():
    def by_weight(G):
        return {node: G.nodes[node].get("weight", 0) for node in G}

    assert get(by_weight).clusterings(HEAVY) == [[{"a", "b"}]]


@given(weighted_graphs(), st.randoms())
def test_the_networkx_copy_is_what_adding_each_edge_would_give(graph, random):
    edges = random.sample(graph.weighted_edges, len(graph.edges))
    graph = replace(graph.with_edges(edges), labels=tuple(random.sample(range(50), graph.n)))
    expected = nx.empty_graph(graph.labels)
    for u, v, weight in edges:
        data = {"weight": float(weight)} if graph.weights else {}
        expected.add_edge(graph.labels[u], graph.labels[v], **data)
    copy = graph.to_networkx()
    assert nx.utils.graphs_equal(copy, expected)
    assert [(v, list(copy[v])) for v in copy] == [(v, list(expected[v])) for v in expected]
    assert all(copy[u][v] is copy[v][u] for u, v in copy.edges)
