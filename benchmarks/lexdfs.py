"""LexDFS beside networkx's Louvain on planted clusters, and how it grows with the graph.

    python benchmarks/lexdfs.py [--no-peer]

Each graph has clusters of 50 nodes, a mean degree of 20, and a tenth of its edges between clusters.
Times are CPU seconds, on a `Graph` and then from a networkx graph to sets of nodes. Memory is the
peak that a call adds, by tracemalloc. In brackets is the growth from the row above.
"""

import gc
import sys
import time
import tracemalloc

import networkx as nx
import numpy as np

from graphaxioms.methods import Graph, get

SIZE, DEGREE, MIXING = 50, 20, 0.1


def planted(m, seed=0):
    """A graph with m edges, its nodes in no useful order, and its clusters."""
    random, n = np.random.default_rng(seed), 2 * m // DEGREE
    name = random.permutation(n)
    G = nx.empty_graph(n)
    while missing := m - G.number_of_edges():
        u = random.integers(n, size=missing)
        mate = u - u % SIZE + random.integers(SIZE, size=missing)
        v = np.where(random.random(missing) < MIXING, random.integers(n, size=missing), mate)
        G.add_edges_from(zip(name[u[u != v]].tolist(), name[v[u != v]].tolist(), strict=True))
    return G, [set(group) for group in name.reshape(-1, SIZE).tolist()]


def timed(call, repeats):
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        result = call()
        times.append(time.process_time() - start)
    return min(times), result


def peak_megabytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure(m, with_peer):
    G, truth = planted(m)
    graph, lexdfs = Graph.from_networkx(G), get("lexdfs")
    whole, found = timed(lambda: lexdfs.clusterings(G)[0], 5)
    costs = {
        "LexDFS, s": timed(lambda: lexdfs.solve(graph), 5)[0],
        "MB": peak_megabytes(lambda: lexdfs.solve(graph)),
        "from networkx, s": whole,
        "from networkx, MB": peak_megabytes(lambda: lexdfs.clusterings(G)),
    }
    rest = {
        "planted Q": f"{nx.community.modularity(G, truth):.3f}",
        "LexDFS Q": f"{nx.community.modularity(G, found):.3f}",
    }
    if with_peer:
        theirs, found = timed(lambda: nx.community.louvain_communities(G, seed=0), 1)
        rest["Louvain Q"] = f"{nx.community.modularity(G, found):.3f}"
        rest["Louvain, s"] = f"{theirs:.3g}"
        rest["speed-up from networkx"] = f"{theirs / whole:.0f}×"
    return costs, rest


def main():
    get("lexdfs").clusterings(planted(1000)[0])  # compile first
    before = {}
    for m in (10_000, 100_000, 1_000_000):
        costs, rest = measure(m, with_peer="--no-peer" not in sys.argv)
        if not before:
            head = ["edges", *costs, *rest]
            print(f"| {' | '.join(head)} |\n|{'---:|' * len(head)}")
        grown = [
            f"{cost:.3g}" + (f" ({cost / before[name]:.1f}×)" if before else "")
            for name, cost in costs.items()
        ]
        print(f"| {' | '.join([f'{m:,}', *grown, *rest.values()])} |", flush=True)
        before = costs


if __name__ == "__main__":
    main()
