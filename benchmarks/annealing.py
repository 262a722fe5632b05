"""`potts-annealing` against exact optima, and beside igraph's spinglass.

    python benchmarks/annealing.py FOLDER

FOLDER holds karate.gml, dolphins.gml, lesmis.gml, polbooks.gml and football.gml.
"""

import random
import sys
import time
from pathlib import Path

import igraph
import networkx as nx

from graphaxioms.methods import get
from graphaxioms.methods.files import read_network

#: The highest unweighted modularity of each, as `graphaxioms solve --unweighted` proves it.
OPTIMA = {
    "karate": 0.4197896,
    "dolphins": 0.5285194,
    "lesmis": 0.5600084,
    "polbooks": 0.5272366,
    "football": 0.6045696,
}
SEEDS = 100
ROUNDS = 3
annealing = get("potts-annealing")


def optima(folder):
    print(f"| network | seeds of {SEEDS} that reach the optimum | ms a seed |\n|---|---|---|")
    for name, optimum in OPTIMA.items():
        graph = read_network(folder / f"{name}.gml", unweighted=True).graph
        started = time.process_time()
        found = [annealing.answers(graph, seed).first.clustering for seed in range(SEEDS)]
        spent = (time.process_time() - started) / SEEDS
        scores = (get("modularity").objective.score(graph, clustering) for clustering in found)
        print(f"| {name} | {sum(q > optimum - 1e-7 for q in scores)} | {spent * 1000:.2g} |")


def measured(G, cluster):
    """Mean CPU seconds and mean modularity."""
    started = time.process_time()
    found = [cluster(seed) for seed in range(ROUNDS)]
    spent = time.process_time() - started
    return spent / ROUNDS, sum(nx.community.modularity(G, c) for c in found) / ROUNDS


def beside_spinglass(name, G):
    peer = igraph.Graph(len(G), list(G.edges))

    def spinglass(seed):
        random.seed(seed)
        return peer.community_spinglass()

    ours, our_q = measured(G, lambda seed: annealing.solve(G, seed=seed).clusterings[0])
    theirs, their_q = measured(G, spinglass)
    cells = f"{ours:.2f} | {our_q:.4f} | {theirs:.1f} | {their_q:.4f} | {theirs / ours:.0f}×"
    print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    annealing.solve(nx.path_graph(3))
    optima(Path(sys.argv[1]))
    print(
        "\n| 1,000 nodes | annealing, s | Q | spinglass, s | Q | faster |" + "\n" + "|---" * 6 + "|"
    )
    beside_spinglass("random", nx.gnm_random_graph(1000, 5000, seed=7))
    beside_spinglass("power law", nx.powerlaw_cluster_graph(1000, 4, 0.5, seed=7))
    beside_spinglass("planted", nx.planted_partition_graph(10, 100, 0.07, 0.005, seed=7))
    beside_spinglass("small world", nx.connected_watts_strogatz_graph(1000, 8, 0.2, seed=7))
