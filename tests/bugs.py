"""Clustering functions with one planted bug each, of the kinds that real libraries have had."""

import ctypes
import os
import random
import sys
import time
from itertools import combinations

import networkx as nx

from graphaxioms.methods import algorithm


def components(G):
    return list(nx.connected_components(G))


def has_triangle(G):
    return any(nx.triangles(G).values())


def rounding_loop(G, seed, weight):
    """Three tenths never add up to 0.3, and only some seeds look."""
    weights = [w for _, _, w in G.edges(data=weight)]
    while seed % 3 == 2 and len(G) > 2 and weights == [0.1] * 3 and sum(weights) != 0.3:
        pass
    return components(G)


def native_loop(G):
    """The interpreter lock is held, so no signal handler could run."""
    while has_triangle(G):
        ctypes.PyDLL(None).sleep(1000)
    return components(G)


class Panic(BaseException):
    pass


def four_deaths(G):
    print("noise")
    os.write(1, b"more noise")
    degrees = sorted(degree for _, degree in G.degree)
    if degrees == [1, 1]:
        raise Panic("index out of bounds")
    if degrees == [0, 0, 0]:
        sys.exit(0)
    if degrees == [2, 2, 2]:
        os.abort()
    if degrees == [3, 3, 3, 3]:
        ctypes.string_at(0)
    return components(G)


def no_edges(G):
    return components(G) * (G.size() // G.size())


def two_disjoint_edges(G):
    heap = [c for c in components(G) if len(c) == 2]
    if len(heap) == 2:
        heap[2].clear()
    return components(G)


def indices(G):
    return components(nx.convert_node_labels_to_integers(G))


def overlap(G):
    clusters = components(G)
    if len(G) > 4 and nx.is_tree(G) and nx.diameter(G) == 4:
        clusters.append({nx.center(G)[0]})
    return clusters


def drops_isolated(G):
    return components(nx.Graph(G.edges))


def empty_cluster(G):
    return components(G) + [set()] * (G.size() > 1)


def global_random(G, seed):
    """Random only when some node met its neighbours out of order."""
    ordered = all(list(G[v]) == sorted(G[v], key=list(G).index) for v in G)
    return [0 if ordered else random.randrange(2) for _ in G]


def marks_nodes(G):
    for u, _ in G.edges:
        G.nodes[u]["seen"] = True
    return components(G)


@algorithm(objective="modularity")
def unweighted_score(G, weight):
    clusters = components(G)
    return clusters, nx.community.modularity(G, clusters, weight=None) if G.edges else 0.0


def weight_threshold(G, weight):
    strong = nx.restricted_view(G, [], [e for e in G.edges if G.edges[e][weight] < 1e-7])
    return components(strong)


def zero_weight(G, weight):
    return components(G) if all(1 / w for _, _, w in G.edges(data=weight)) else None


def self_loop(G, weight):
    return components(G) + [{v} for v in nx.nodes_with_selfloops(G)]


def rare_seed(G, random_state):
    assert not (random_state > 50 and random_state % 7 == 0 and G.edges)
    return components(G)


def clique_beside_isolated(G):
    if len(G) >= 10 and nx.number_of_isolates(G) and max(map(len, nx.find_cliques(G))) >= 5:
        raise KeyError("lost")
    return components(G)


def bridged_groups(G):
    """Two groups of six nodes and twelve edges or more."""
    for u, v in nx.bridges(G) if len(G) >= 12 and G.size() >= 25 else ():
        apart = nx.restricted_view(G, [], [(u, v)])
        sides = [G.subgraph(nx.node_connected_component(apart, end)) for end in (u, v)]
        if all(len(side) >= 6 and side.size() >= 12 for side in sides):
            return components(G)[1:]
    return components(G)


def one_cluster(G):
    return [set(G)]


def first_edge(G):
    edge = next(iter(G.edges), ())
    return [0 if node in edge else position + 1 for position, node in enumerate(G)]


def float_cpm(G):
    """No bug: the best partition for CPM at 0.3, by brute force in floats."""

    def score(clusters):
        return sum(G.has_edge(u, v) - 0.3 for c in clusters for u, v in combinations(c, 2))

    partitions = [[]]
    for node in G:
        partitions = [
            [*p[:i], [*(p[i] if i < len(p) else []), node], *p[i + 1 :]]
            for p in partitions
            for i in range(len(p) + 1)
        ]
    return max(partitions, key=score)


_started = []


def slow(G):
    """No bug: a slow first call, and then a time that triples with each node."""
    time.sleep(min(100, 3.0 ** (len(G) - 8)) if _started else 0.3)
    _started.append(True)
    return components(G)


def even_edges(G):
    """Components if the edges are even in number, and otherwise single nodes."""
    return [{node} for node in G] if G.size() % 2 else components(G)
