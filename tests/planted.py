"""Clustering functions that break an axiom on some small graphs, and keep it on others."""

from itertools import count

import networkx as nx

from graphaxioms.methods import algorithm
from graphaxioms.methods.errors import MethodFault, OutsideDomain

_calls = count()


def components(G):
    return list(nx.connected_components(G))


def by_edge_count(G):
    """Components, single nodes or one cluster, as the number of edges decides."""
    return [components(G), [{v} for v in G], [set(G)]][G.size() % 3]


def by_degree(G):
    return [degree // 2 for _, degree in G.degree]


def by_strength(G, weight):
    return [strength // 2 for _, strength in G.degree(weight=weight)]


def by_position(G):
    return [position // 2 for position in range(len(G))]


def heavy_edges(G, weight):
    return components(nx.restricted_view(G, [], [e for e in G.edges if G.edges[e][weight] < 1]))


@algorithm(objective="cpm:gamma=1/3")
def counts_edges(G):
    """Its score is right only if no cluster has a pair of nodes."""
    return components(G), G.size()


def hangs(G):
    """It raises the fault that stands for a hang, so that no test has to wait."""
    if G.size() % 2:
        raise MethodFault("terminates", "hang", "it gave no answer")
    return components(G)


def crashes(G):
    return components(G) if G.size() % 2 == 0 else G.nodes["none"]


def drops_a_cluster(G):
    return components(G)[G.size() % 2 :]


def alternates(G):
    return components(G) if next(_calls) % 2 else [{v} for v in G]


def removes_edges(G):
    G.clear_edges()
    return components(G)


def by_density(G):
    """It halves a dense graph by its numbers, and keeps a sparse one whole if it has a hub."""
    if G.size() > 17_000:
        raise OutsideDomain("too slow")
    if G.size() > 1.2 * len(G):
        return [2 * v < len(G) for v in G]
    return components(G) if max(dict(G.degree).values()) > 2 else [{v} for v in G]
