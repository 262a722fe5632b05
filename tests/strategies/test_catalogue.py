"""The catalogue holds each graph once."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest

from graphaxioms.methods.graphs import codes
from graphaxioms.strategies import catalogue


def fingerprint(G):
    triangles = nx.triangles(G)
    around = (sorted((G.degree[u], triangles[u]) for u in G[v]) for v in G)
    return repr(sorted(around)), nx.number_connected_components(G)


def test_it_matches_the_atlas_up_to_isomorphism():
    atlas = {}
    for G in nx.graph_atlas_g()[1:]:
        atlas.setdefault(fingerprint(G), []).append(G)
    for n in range(1, 8):
        for code in catalogue.all_graphs(n).tolist():
            G = codes.decode_graph(n, code).to_networkx()
            alike = atlas[fingerprint(G)]
            alike.remove(next(H for H in alike if nx.is_isomorphic(G, H)))
    assert not any(atlas.values())


@pytest.mark.parametrize(("n", "count"), [(8, 12_346), (9, 274_668)])
def test_larger_sizes_have_the_known_counts_and_are_closed_under_complement(n, count):
    graphs = catalogue.all_graphs(n)
    edges = np.bitwise_count(graphs).tolist()
    assert len(set(graphs.tolist())) == count == catalogue.COUNTS[n]
    assert edges == sorted(edges)
    assert Counter(edges) == Counter(codes.pair_count(n) - m for m in edges)
