"""Centres on networks by brute force, sharing no code with the package."""

from fractions import Fraction
from itertools import combinations_with_replacement, product

import networkx as nx
import numpy as np
from brute import frozen, partitions


def network(*edges, weights=()):
    G = nx.Graph()
    G.add_nodes_from(sorted({end for edge in edges for end in edge[:2]}))
    G.add_weighted_edges_from(edge if len(edge) == 3 else (*edge, 1) for edge in edges)
    nx.set_node_attributes(G, dict(enumerate(weights)), "weight")
    return G


def exactly(graph):
    """A `Graph` in networkx, with its fractions kept."""
    G = network(*graph.weighted_edges, weights=graph.node_weights or ())
    G.add_nodes_from(range(graph.n))
    return G


def weights(G):
    return [weight for _, weight in G.nodes(data="weight", default=1)]


def distances(G, point):
    """From a point (u, v, offset), by making it a vertex."""
    u, v, offset = point
    if u != v:
        G, length = G.copy(), G[u][v].get("weight", 1)
        G.add_weighted_edges_from([(u, "x", offset), ("x", v, length - offset)])
    found = nx.single_source_dijkstra_path_length(G, u if u == v else "x")
    return [found[node] for node in G if node != "x"]


def hard(power):
    return lambda ds: min(ds) ** power


def soft(power):
    return lambda ds: min(ds) and 1 / sum(1 / Fraction(d) ** power for d in ds)


PAYS = {
    "p-median": hard(1),
    "sum-of-squares": hard(2),
    "pd-clustering": soft(1),
    "fuzzy-c-means": soft(2),
}


def cost(G, name, points):
    columns = zip(*(distances(G, point) for point in points), strict=True)
    return sum(h * PAYS[name](ds) for h, ds in zip(weights(G), columns, strict=True))


def vertex_optima(G, name, p):
    """The least cost on vertices, and each clustering by nearest centre that reaches it."""
    rows, found = [distances(G, (v, v, 0)) for v in G], {}
    for chosen in combinations_with_replacement(rows, p):
        columns = list(zip(*chosen, strict=True))
        total = sum(h * PAYS[name](ds) for h, ds in zip(weights(G), columns, strict=True))
        found.setdefault(total, []).append(columns)
    clusterings = {
        frozen({v for v in G if joined[v] == k} for k in set(joined))
        for columns in found[min(found)]
        for joined in product(*([k for k, d in enumerate(ds) if d == min(ds)] for ds in columns))
    }
    return min(found), clusterings


def sum_of_squares_optima(G, p):
    """Tries every partition, every edge, and every choice of an end for each node to come by."""
    h, d, known = weights(G), dict(nx.all_pairs_dijkstra_path_length(G)), {}

    def on_edge(cluster, u, v, length):
        for anchors in product(*((-d[u][i], length + d[v][i]) for i in cluster)):
            pairs = [(h[i], anchor) for i, anchor in zip(cluster, anchors, strict=True)]
            mean = Fraction(sum(w * a for w, a in pairs)) / sum(w for w, _ in pairs)
            yield sum(w * (min(max(mean, 0), length) - a) ** 2 for w, a in pairs)

    def of_cluster(cluster):
        if cluster not in known:
            costs = (c for edge in G.edges(data="weight") for c in on_edge(cluster, *edge))
            known[cluster] = min(costs, default=0)
        return known[cluster]

    totals = {parts: sum(map(of_cluster, parts)) for parts in partitions(G) if len(parts) <= p}
    least = min(totals.values())
    return least, {parts for parts, total in totals.items() if total == least}


def least_on_grid(G, p, power, m, steps):
    """The least cost, in floats, of p centres on a grid with this many steps along each edge."""
    d = np.array([distances(G, (v, v, 0)) for v in G], float)
    t = np.linspace(0, 1, steps + 1)[:, None]
    edges = ((u, v, float(length)) for u, v, length in G.edges(data="weight"))
    grid = np.vstack([np.minimum(d[u] + t * w, d[v] + (1 - t) * w) for u, v, w in edges]) ** power
    chosen = grid[list(combinations_with_replacement(range(len(grid)), p))]
    with np.errstate(divide="ignore"):
        paid = chosen.min(axis=1) if m == 1 else (chosen ** (1 / (1 - m))).sum(axis=1) ** (1 - m)
    return (paid @ np.array(weights(G), float)).min()
