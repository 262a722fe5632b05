"""The peer for the five checks: a plain loop in one process, over the same kinds of inputs.

It prints how many it took. It varies no hash seed, and one crash in compiled code would end it.
"""

import random
import signal
import sys

import networkx as nx

from graphaxioms.methods.graphs import codes
from graphaxioms.strategies import catalogue
from methods import lpa


def inputs(n, edges):
    for seed in range(5):
        yield range(n), edges, seed
    letters, pairs = list("abcdefghijklmnop"), [divmod(k, 3) for k in range(n + 3)]
    for pool in range(n), range(n), range(1, 3 * n + 10), letters, pairs:
        labels = random.sample(pool, n)
        shuffled = [(labels[u], labels[v]) for u, v in random.sample(edges, len(edges))]
        yield labels, shuffled, random.randrange(100)


def built(nodes, edges):
    G = nx.Graph()
    G.add_nodes_from(nodes)
    G.add_edges_from(edges)
    return G


def contents(G):
    return list(G.nodes(data=True)), list(G.edges(data=True)), dict(G.graph)


count = 0
for n in range(1, int(sys.argv[1]) + 1):
    for code in catalogue.all_graphs(n).tolist():
        for nodes, edges, seed in inputs(n, codes.decode(code)):
            G = built(nodes, edges)
            before = contents(G)
            signal.alarm(2)
            clusters = lpa(G, seed)
            assert contents(G) == before
            assert all(clusters)
            assert sum(map(len, clusters)) == n
            assert set().union(*clusters) == set(G)
            again = lpa(built(nodes, edges), seed)
            assert set(map(frozenset, again)) == set(map(frozenset, clusters))
            count += 1
signal.alarm(0)
print(count)
