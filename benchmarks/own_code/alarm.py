"""The peer for finding a hang: every graph of the atlas, with five seeds and an alarm of 2 s."""

import signal
import sys

import networkx as nx

signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"hangs on {G.edges} with the seed {seed}"))
for G in nx.graph_atlas_g()[1:]:
    for seed in range(5):
        signal.alarm(2)
        nx.community.louvain_communities(G, seed=seed)
signal.alarm(0)
