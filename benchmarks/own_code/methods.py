"""The methods that own_code.py times."""

import hashlib
import os
import subprocess
import time
from functools import cache

import networkx as nx

#: Label propagation in awk: each node takes the least label among its neighbours', twice over.
AWK = """{ u[NR] = $1; v[NR] = $2; label[$1] = $1; label[$2] = $2 }
END { for (k = 0; k < 2 * NR; k++) { a = u[k % NR + 1]; b = v[k % NR + 1]
        if (label[a] < label[b]) label[b] = label[a]; else label[a] = label[b] }
      for (node in label) print node, label[node] }"""


def louvain(G, seed):
    return nx.community.louvain_communities(G, seed=seed)


def lpa(G, seed):
    return list(nx.community.asyn_lpa_communities(G, seed=seed))


def nothing(G, seed):
    return [set(G)]


def native(G):
    import igraph

    number = {node: k for k, node in enumerate(G)}
    graph = igraph.Graph(len(G), [(number[u], number[v]) for u, v in G.edges])
    return graph.community_fastgreedy().as_clustering().membership


def slow(G):
    """It computes for 10 ms."""
    end = time.process_time() + 0.01
    while time.process_time() < end:
        pass
    return nx.connected_components(G)


def program(G):
    number = {node: k for k, node in enumerate(G)}
    edges = "".join(f"{number[u]} {number[v]}\n" for u, v in G.edges)
    run = subprocess.run(["awk", AWK], input=edges, capture_output=True, text=True, check=True)
    label = dict(map(int, line.split()) for line in run.stdout.splitlines())
    return [label.get(k, k) for k in range(len(G))]


def logged_lpa(G, seed):
    return _logged(lpa, G, seed)


def logged_nothing(G, seed):
    return _logged(nothing, G, seed)


def _logged(method, G, seed):
    """Leave a line with a digest of the input, and the seconds that the call took."""
    given = repr([[(v, list(around)) for v, around in G.adjacency()], seed])
    began = time.process_time()
    answer = method(G, seed)
    seconds = time.process_time() - began
    os.write(_log(), f"{hashlib.sha256(given.encode()).hexdigest()[:16]} {seconds}\n".encode())
    return answer


@cache
def _log():
    return os.open("calls", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
