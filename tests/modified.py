"""CM and WCC over CPM by brute force, sharing no code with the package."""

import re
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import brute
import networkx as nx

IS_ABOVE = {
    "log10": lambda cut, n: 10**cut > n,
    "log2": lambda cut, n: 2**cut > n,
    "sqrt": lambda cut, n: cut**2 > n,
}


def modified(G, name):
    """Every outcome of a method such as `cm:f=sqrt:base=cpm:gamma=1/10`."""
    wrapper, f, gamma = re.fullmatch(r"(cm|wcc)(?::f=(\w+))?:base=cpm:gamma=(.+)", name).groups()
    is_above = IS_ABOVE[f or "log10"]

    def every(partitions, of_part):
        choices = (choice for p in partitions for choice in product(*map(of_part, p)))
        return {frozenset().union(*choice) for choice in choices}

    @cache
    def clustered(nodes):
        return every(cpm_optima(G, nodes, Fraction(gamma)), tested)

    @cache
    def tested(nodes):
        most = max(cut for cut in range(len(nodes) + 1) if not is_above(cut, len(nodes)))
        _, cuts = best_cuts(G, nodes, most)
        return every(cuts, clustered if wrapper == "cm" else tested) or {frozenset([nodes])}

    return clustered(frozenset(G))


def best_cuts(G, nodes, most):
    """The size of a connected cluster's minimum cut, up to `most`, and the most balanced ones."""
    edges = [edge for edge in G.edges if nodes.issuperset(edge)]
    if most == 1:  # the nodes may be too many for their subsets
        whole = nx.Graph(edges)
        views = (nx.restricted_view(whole, [], [edge]) for edge in edges)
        sides = [frozenset(next(nx.connected_components(view))) for view in views]
    else:
        sizes = range(1, len(nodes) // 2 + 1)
        sides = [frozenset(side) for size in sizes for side in combinations(nodes, size)]
    rank = {
        side: (sum((u in side) != (v in side) for u, v in edges), abs(len(nodes) - 2 * len(side)))
        for side in sides
        if side != nodes
    }
    best = min(rank.values(), default=(most + 1, 0))
    cuts = {brute.frozen([side, nodes - side]) for side in rank if rank[side] == best}
    return best[0], cuts if best[0] <= most else set()


def cpm_optima(G, nodes, gamma):
    """Every optimum, from every connected cluster of one node and every optimum of the rest.

    Only one thing is skipped. A cluster of k nodes with a bridge loses to the split at that bridge
    once γ(k − 1) > 1, and so does each connected cluster that grows from it, if G has that bridge.
    """
    around = {v: frozenset(G[v]) for v in G}
    bridges = list(map(frozenset, nx.bridges(G)))
    p, q = gamma.as_integer_ratio()

    def clusters(inside, score, allowed):
        if p * (len(inside) - 1) > q and any(bridge <= inside for bridge in bridges):
            return
        yield inside, score
        for v in [v for v in allowed if around[v] & inside]:
            allowed -= {v}
            gain = q * len(around[v] & inside) - p * len(inside)
            yield from clusters(inside | {v}, score + gain, allowed)

    @cache
    def best(nodes):
        if not nodes:
            return 0, [frozenset()]
        part = grown = frozenset([min(nodes)])
        while grown := nodes.intersection(v for u in grown for v in around[u]) - part:
            part |= grown
        if part != nodes:
            (a, some), (b, others) = best(part), best(nodes - part)
            return a + b, [one | other for one in some for other in others]
        first = max(nodes, key=lambda v: len(around[v] & nodes))
        options = clusters(frozenset([first]), 0, nodes - {first})
        totals = {cluster: score + best(nodes - cluster)[0] for cluster, score in options}
        top = max(totals.values())
        winners = [cluster for cluster, total in totals.items() if total == top]
        return top, [rest | {cluster} for cluster in winners for rest in best(nodes - cluster)[1]]

    return best(nodes)[1]
