"""A user's score of the whole clustering, the map equation, beside another checkout.

    python benchmarks/objectives.py [FOLDER]

FOLDER is put on PYTHONPATH, and so holds that checkout as `graphaxioms`. Each side runs in a
process of its own, and times are CPU seconds after compiling. Both must give the same optima.
"""

import json
import os
import subprocess
import sys
import time
from math import log2
from zlib import crc32

import networkx as nx

from graphaxioms.methods import Graph, objective
from graphaxioms.methods.errors import TooLarge


def plogp(x):
    return x * log2(x) if x > 0 else 0.0


@objective
def map_equation(clusters):
    """Minus the code length, less the entropy of the nodes."""
    w = 2 * clusters[0].total_edges
    return -(
        plogp(sum(c.cut for c in clusters) / w)
        - 2 * sum(plogp(c.cut / w) for c in clusters)
        + sum(plogp((c.cut + c.volume) / w) for c in clusters)
    )


def timed(method, graphs):
    """Milliseconds a graph, and a checksum of all the optima."""
    start = time.process_time()
    try:
        optima = [sorted(a.clustering for a in method.solve(graph).answers) for graph in graphs]
    except TooLarge:
        return None
    return 1000 * (time.process_time() - start) / len(graphs), crc32(repr(optima).encode())


def measure():
    seven = [Graph.from_networkx(G) for G in nx.graph_atlas_g() if len(G) == 7 and G.edges]
    nine, twelve = ([nx.gnm_random_graph(n, 2 * n, seed) for seed in range(3)] for n in (9, 12))
    map_equation.solve(nx.path_graph(3))
    # An older checkout has no copy that keeps scores from one graph to the next.
    as_in_a_check = getattr(map_equation, "remembering", lambda: map_equation)()
    return {
        "all 1,043 graphs of 7 nodes with an edge, as in a check": timed(as_in_a_check, seven),
        "every tenth of those, each a `solve` of its own": timed(map_equation, seven[::10]),
        "`solve`, 9 nodes and 18 edges": timed(map_equation, nine),
        "`solve`, 12 nodes and 24 edges": timed(map_equation, twelve),
    }


def measured_in(folder):
    command, env = [sys.executable, __file__, "--json"], {**os.environ, "PYTHONPATH": folder}
    return json.loads(subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE).stdout)


def main():
    if sys.argv[1:] == ["--json"]:
        print(json.dumps(measure()))
        return
    other = measured_in(sys.argv[1]) if sys.argv[1:] else {}
    print("| Work | ms a graph | The other checkout | Ratio |\n|---|--:|--:|--:|")
    for work, (ours, optima) in measure().items():
        beside = "refused | " if other else " | "
        if theirs := other.get(work):
            assert theirs[1] == optima, f"the optima differ: {work}"
            beside = f"{theirs[0]:,.1f} | {theirs[0] / ours:.1f}"
        print(f"| {work} | {ours:,.2f} | {beside} |")


if __name__ == "__main__":
    main()
