"""More scores, and LexDFS, by their definitions. They share no code with the package."""

import math
from fractions import Fraction
from itertools import combinations

import brute
import networkx as nx
import numpy as np


def linked(G, cluster):
    H = nx.empty_graph(cluster)
    for u, v, w in G.subgraph(cluster).edges(data="weight", default=1):
        if w:
            H.add_edge(u, v, length=1 / Fraction(w))
    return H


def compactness(G, cluster):
    H = linked(G, cluster)
    if len(H) == 1 or not nx.is_connected(H):
        return 0
    return brute.weight_inside(G, cluster) / nx.diameter(H, weight="length")


def adaptive_scale(M, gamma):
    def of_cluster(G, cluster):
        v = Fraction(brute.volume(G, cluster))
        return 2 * brute.weight_inside(G, cluster) / (M + gamma * v) - (v / (M + gamma * v)) ** 2

    return of_cluster


def components_score(G, cluster):
    return int(cluster in map(frozenset, nx.connected_components(linked(G, G))))


def potts_density(gamma):
    def of_cluster(G, cluster):
        density = brute.weight_inside(G, G) / Fraction(max(1, math.comb(len(G), 2)))
        return brute.weight_inside(G, cluster) - gamma * density * math.comb(len(cluster), 2)

    return of_cluster


def connected_only(of_cluster):
    return lambda G, c: of_cluster(G, c) if nx.is_connected(linked(G, c)) else None


def raw_modularity(G, cluster):
    m = Fraction(brute.weight_inside(G, G))
    return brute.weight_inside(G, cluster) / m - (brute.volume(G, cluster) / (2 * m)) ** 2


def potts_degree(G, cluster):
    m = Fraction(brute.weight_inside(G, G) or 1)
    pairs = sum(brute.volume(G, {u}) * brute.volume(G, {v}) for u, v in combinations(cluster, 2))
    return brute.weight_inside(G, cluster) - pairs / (2 * m)


def lexdfs_order(G, shuffled):
    """Visit the greatest label, and put the step at the front of each neighbour's label."""
    label, order = {node: [] for node in shuffled}, []
    for step in range(1, len(G) + 1):
        order.append(node := max(label, key=lambda v: (label[v], shuffled.index(v))))
        del label[node]
        for other in G[node]:
            if other in label:
                label[other].insert(0, step)
    return order


def lexdfs_levels(nodes, edges, seed):
    """The hierarchy after 11 runs. Edges of equal score are merged in the order given."""
    G, merged, random = nx.empty_graph(nodes), nx.empty_graph(nodes), np.random.default_rng(seed)
    G.add_edges_from(edges)
    orders = [lexdfs_order(G, [nodes[i] for i in random.permutation(len(G))]) for _ in range(11)]

    def score(edge):
        u, v = edge
        return sum(1 - Fraction(abs(t.index(u) - t.index(v)), len(G)) for t in orders)

    levels = [brute.frozen(nx.connected_components(merged))]
    for edge in sorted(edges, key=score, reverse=True):
        if not nx.has_path(merged, *edge):
            merged.add_edge(*edge)
            levels.append(brute.frozen(nx.connected_components(merged)))
    return levels
