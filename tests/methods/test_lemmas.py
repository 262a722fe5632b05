"""Willson and Warnow's lemmas, checked against every optimum."""

import math
from fractions import Fraction

import brute
import networkx as nx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from graphaxioms.methods import get
from graphaxioms.strategies import graphs

gammas = st.fractions(Fraction(1, 40), Fraction(39, 40), max_denominator=40)
on_both_engines = pytest.mark.parametrize("engine", ["subsets", "maxsat"])


def optima(method, G, engine="auto"):
    return set(map(brute.frozen, get(method, engine=engine).clusterings(G)))


def bridged_cliques_beside(k, other):
    return nx.disjoint_union(nx.barbell_graph(k, 0), other)


def apart(k):
    return brute.frozen([range(k), range(k, 2 * k)])


def together(k):
    return brute.frozen([range(2 * k)])


def fates(k, clusterings):
    """How these clusterings divide the pair of k-cliques."""
    return {frozenset(c for c in clustering if min(c) < 2 * k) for clustering in clusterings}


@given(graphs(max_nodes=10), gammas)
def test_lemma_5_cpm_clusters_have_a_large_minimum_cut(G, gamma):
    for cluster in set().union(*optima(f"cpm:gamma={gamma}", G)):
        if len(cluster) > 1:
            cut = nx.edge_connectivity(G.subgraph(cluster))
            assert cut >= math.ceil(gamma * (len(cluster) - 1))


@given(gammas, st.integers(0, 12), graphs(max_nodes=6))
def test_lemma_6_cpm_splits_large_enough_cliques(gamma, extra, other):
    k = extra + next(k for k in range(2, 9) if gamma * k * k > 1)
    assert fates(k, optima(f"cpm:gamma={gamma}", bridged_cliques_beside(k, other))) == {apart(k)}


@on_both_engines
def test_lemma_7_modularity_never_splits_a_clique(engine):
    """Only the number of edges elsewhere matters, and the pair stays whole from 450 on."""
    seen = set()
    for edges in [*range(0, 440, 20), *range(440, 460)]:
        G = bridged_cliques_beside(6, nx.star_graph(edges))
        seen |= fates(6, optima("modularity", G, engine))
    assert seen == {apart(6), together(6)}


@on_both_engines
def test_lemma_8_and_corollary_1_filling_in_a_star_merges_the_cliques(engine):
    star, clique = (
        bridged_cliques_beside(5, H) for H in (nx.star_graph(20), nx.complete_graph(21))
    )
    rest = brute.frozen([range(10, 31)])
    assert len(star) == len(clique) == 31
    assert optima("modularity", star, engine) == {apart(5) | rest}
    assert optima("modularity", clique, engine) == {together(5) | rest}


@on_both_engines
def test_lemma_9_removing_an_edge_between_clusters_splits_another_cluster(engine):
    sides = nx.barbell_graph(15, 0)
    sides.remove_edges_from((2 * i, 2 * i + 1) for i in range(5))
    sides.remove_edges_from((16 + 2 * i, 17 + 2 * i) for i in range(6))
    G, halves = bridged_cliques_beside(5, sides), brute.frozen([range(10, 25), range(25, 40)])
    assert (len(G), len(sides.edges)) == (40, 2 * 10**2)
    assert optima("modularity", G, engine) == {together(5) | halves}
    G.remove_edge(24, 25)
    assert optima("modularity", G, engine) == {apart(5) | halves}


@given(graphs(max_nodes=14), st.data())
def test_lemma_10_a_small_gamma_keeps_a_component_whole(G, data):
    component = data.draw(st.sampled_from(list(nx.connected_components(G))))
    gamma = Fraction(1, math.comb(len(component), 2) + data.draw(st.integers(1, 5)))
    assume(len(component) > 1)
    assert all(frozenset(component) in optimum for optimum in optima(f"cpm:gamma={gamma}", G))
