"""Slow, plain definitions that share no code with the package."""

from fractions import Fraction
from itertools import combinations

import networkx as nx


def partitions(nodes):
    nodes = list(nodes)
    if not nodes:
        yield frozenset()
        return
    first, rest = nodes[0], nodes[1:]
    for size in range(len(rest) + 1):
        for mates in combinations(rest, size):
            for others in partitions(v for v in rest if v not in mates):
                yield others | {frozenset((first, *mates))}


def frozen(clusters):
    return frozenset(map(frozenset, clusters))


def weight_inside(G, cluster):
    edges = G.edges(data="weight", default=1)
    return sum(Fraction(str(w)) for u, v, w in edges if u in cluster and v in cluster)


def volume(G, cluster):
    edges = G.edges(data="weight", default=1)
    return sum(Fraction(str(w)) * ((u in cluster) + (v in cluster)) for u, v, w in edges)


def cpm(gamma):
    return lambda G, c: weight_inside(G, c) - gamma * len(c) * (len(c) - 1) / Fraction(2)


def modularity(G, cluster):
    """A cluster's share of modularity, or None if the cluster is not connected."""
    linked = nx.Graph((u, v) for u, v, w in G.edges(data="weight", default=1) if w)
    linked.add_nodes_from(G)
    if not nx.is_connected(linked.subgraph(cluster)):
        return None
    m = weight_inside(G, G)
    return weight_inside(G, cluster) / m - (volume(G, cluster) / (2 * m)) ** 2 if m else 0


def optima(G, of_cluster):
    """The best sum of cluster scores, and every partition that reaches it."""
    subsets = (frozenset(c) for size in range(1, len(G) + 1) for c in combinations(G, size))
    score = {cluster: of_cluster(G, cluster) for cluster in subsets}
    allowed = (p for p in partitions(G) if all(score[c] is not None for c in p))
    totals = {p: sum(score[c] for c in p) for p in allowed}
    best = max(totals.values())
    return best, {p for p, total in totals.items() if total == best}
