"""The centre methods: p-median beside spopt on HiGHS, exact sum of squares, and the searches.

    pip install spopt pulp
    python benchmarks/centres.py FOLDER [pmed|exact|search]...

FOLDER holds OR-Library's pmed1.txt to pmed10.txt (Beasley, 1985). Times are CPU seconds.
"""

import sys
import time
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay

from graphaxioms.methods import get
from graphaxioms.methods.centres.network import Network
from graphaxioms.methods.files import read_network

PUBLISHED = (5819, 4093, 4250, 3034, 1355, 7824, 5631, 4445, 2734, 1255)
METHODS = ("p-median", "sum-of-squares", "pd-clustering", "fuzzy-c-means")


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def row(*cells):
    print(
        "|",
        " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def roads(n, seed=0):
    """Random junctions, joined by a spanning tree and half of the other short Delaunay edges."""
    chance = np.random.default_rng(seed)
    places = chance.random((n, 2)) * 10_000
    full = nx.Graph()
    for corners in Delaunay(places).simplices.tolist():
        for u, v in zip(corners, [*corners[1:], corners[0]], strict=True):
            full.add_edge(u, v, weight=float(np.linalg.norm(places[u] - places[v])))
    G = nx.minimum_spanning_tree(full)
    middle = np.median([length for *_, length in full.edges(data="weight")]) * 1.5
    G.add_edges_from(
        e for e in full.edges(data=True) if e[2]["weight"] < middle and chance.random() < 0.5
    )
    nx.set_node_attributes(G, dict(enumerate(chance.integers(1, 100, n).tolist())), "weight")
    return G


def pmed(folder):
    """We start from the graph. spopt is given the distances, and its two steps are timed apart."""
    import pulp
    from spopt.locate import PMedian

    header("instance", "nodes", "p", "optimum", "ours", "spopt, building", "spopt, solving")
    totals = np.zeros(3)
    for number, optimum in enumerate(PUBLISHED, 1):
        path = folder / f"pmed{number}.txt"
        p, graph = int(path.read_text().split()[2]), read_network(path, format="orlib").graph
        solution, ours = timed(get(f"p-median:p={p}").solve, graph)
        model, building = timed(
            PMedian.from_cost_matrix, Network(graph).floats, np.ones(graph.n), p
        )
        _, solving = timed(model.solve, pulp.HiGHS(msg=False), False)
        assert solution.proven
        assert solution.score == optimum == round(model.problem.objective.value())
        totals += ours, building, solving
        row(path.stem, graph.n, p, optimum, ours, building, solving)
    row("total", "", "", "", *totals)


def exact(_):
    sizes = (2, 3, 5, 7, 10)
    header("sum of squares, 14 nodes", *(f"p = {p}" for p in sizes))
    whole = roads(14)
    nx.set_edge_attributes(
        whole, {(u, v): round(w) for u, v, w in whole.edges(data="weight")}, "weight"
    )
    networks = {
        "roads, whole lengths": whole,
        "roads, float lengths": roads(14),
        "clique": nx.complete_graph(14),
    }
    for name, G in networks.items():
        runs = [timed(get(f"sum-of-squares:p={p}").solve, G) for p in sizes]
        assert all(solution.proven for solution, _ in runs)
        row(name, *(seconds for _, seconds in runs))


def search(_):
    G = roads(2000)
    header(f"{len(G)} nodes, {G.size()} edges", "p", "seconds", "cost", "lower bound")
    for name in METHODS:
        for p in (10, 50):
            solution, seconds = timed(get(f"{name}:p={p}").solve, G)
            row(name, p, seconds, f"{float(solution.score):.6g}", f"{float(solution.bound):.6g}")


if __name__ == "__main__":
    get("p-median", engine="maxsat").solve(roads(12))  # compile and import before timing
    get("sum-of-squares").solve(roads(15))
    for table in (pmed, exact, search):
        if table.__name__ in sys.argv[2:] or not sys.argv[2:]:
            table(Path(sys.argv[1]))
