"""Exact modularity and CPM, beside igraph's `community_optimal_modularity`.

    python benchmarks/exact.py small|generated|networks [FOLDER]

Each side gets its own graph type. We list every optimum; igraph finds one. FOLDER holds the files
named in NETWORKS. Times are CPU time, after compilation. It needs a Unix, to limit igraph's time.
"""

import multiprocessing
import resource
import statistics
import sys
import time
import timeit
from pathlib import Path

import igraph
import networkx as nx

from graphaxioms.methods import get
from graphaxioms.methods.files import read_network

NETWORKS = [
    "karate.gml",
    "chesapeake.mtx",
    "dolphins.gml",
    "lesmis.gml",
    "polbooks.gml",
    "football.gml",
    "jazz.net",
    "netscience_main.net",
    "netscience.gml",
]
#: igraph is stopped after this many seconds, and not started on more nodes than this.
PEER_SECONDS, PEER_NODES = 15, 200
SEED = 2027
FAMILIES = {
    "sparse": lambda n, seed: nx.gnm_random_graph(n, n + n // 4, seed),
    "random": lambda n, seed: nx.gnp_random_graph(n, 0.4, seed),
    "planted": lambda n, seed: nx.planted_partition_graph(n // 4, 4, 0.9, 0.1, seed),
}
modularity = get("modularity")
OTHERS = {
    "`maxsat` alone": get("modularity", engine="maxsat"),
    "CPM(1/2)": get("cpm:gamma=1/2"),
    "CPM(1/10)": get("cpm:gamma=1/10"),
}


def seconds(function, *arguments):
    """The least time of a call. Short calls are repeated."""
    timer = timeit.Timer(lambda: function(*arguments), timer=time.process_time)
    once = timer.timeit(1)
    number = int(0.002 / max(once, 1e-6)) + 1
    return once if once > 0.1 else min(timer.repeat(5, number)) / number


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))


def shown(duration):
    units = [(1, "s"), (1e-3, "ms"), (0, "µs")]
    size, unit = next(pair for pair in units if duration >= pair[0])
    return f"{duration / (size or 1e-6):.3g} {unit}"


def as_igraph(G):
    return igraph.Graph(len(G), list(nx.convert_node_labels_to_integers(G).edges))


def small():
    header("nodes", "graphs", "ours", "igraph", "`clusterings` faster", "`solve` faster")
    for n, count in {8: 30, 12: 20, 16: 8, 20: 4}.items():
        for family, make in FAMILIES.items():
            graphs = [make(n, SEED + i) for i in range(count)]
            times = [
                (
                    seconds(modularity.clusterings, G),
                    seconds(modularity.solve, G),
                    seconds(as_igraph(G).community_optimal_modularity),
                )
                for G in graphs
            ]
            ours, _, theirs = map(statistics.median, zip(*times, strict=True))
            listing = [peer / every for every, _, peer in times]
            solving = [peer / first for _, first, peer in times]
            ratios = (
                f"{statistics.geometric_mean(r):.1f}× ({min(r):.1f}×)" for r in (listing, solving)
            )
            row(n, f"{count} {family}", shown(ours), shown(theirs), *ratios)


def run_peer(G, results):
    peer = as_igraph(G)
    resource.setrlimit(resource.RLIMIT_CPU, (PEER_SECONDS, PEER_SECONDS))
    started = time.process_time()
    found = peer.community_optimal_modularity()
    results.put((time.process_time() - started, found.modularity))


def beside_peer(name, G):
    """Print a row, and return how many times faster we are at least, if igraph was run."""
    ours, solution = seconds(modularity.clusterings, G), modularity.solve(G)
    theirs, ratio, more = "not run", None, ""
    if len(G) <= PEER_NODES:
        context = multiprocessing.get_context("fork")
        results = context.SimpleQueue()
        process = context.Process(target=run_peer, args=(G, results))
        process.start()
        process.join()
        if results.empty():
            spent, more = PEER_SECONDS, "over "
            assert process.exitcode == -9, "igraph failed"
        else:
            spent, score = results.get()
            assert abs(score - solution.score) < 1e-6, "the optima differ"
        theirs, ratio = more + shown(spent), spent / ours
    faster = f"{more}{ratio:,.0f}×" if ratio else ""
    others = [timed_solve(method, G) for method in OTHERS.values()]
    row(name, len(G), f"{float(solution.score):.7f}", shown(ours), theirs, faster, *others)
    return ratio


def timed_solve(method, G):
    started = time.process_time()
    proven = method.solve(G, time_limit=PEER_SECONDS).proven
    return shown(time.process_time() - started) if proven else f"unproven at {PEER_SECONDS} s"


def compare(graphs):
    header("graph", "nodes", "modularity", "ours", "igraph", "faster", *OTHERS)
    ratios = [beside_peer(name, G) for name, G in graphs]
    print(f"\nGeometric mean: at least {statistics.geometric_mean(filter(None, ratios)):,.0f}×.")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB.")


def generated():
    for n, p in [(22, 0.3), (26, 0.2), (26, 0.5), (30, 0.3), (40, 0.2)]:
        yield f"random, p = {p}", nx.gnp_random_graph(n, p, SEED)
    for groups, size, inside, between in [
        (4, 10, 0.8, 0.03),
        (4, 10, 0.5, 0.1),
        (4, 15, 0.5, 0.05),
        (4, 20, 0.4, 0.05),
        (5, 20, 0.3, 0.05),
        (10, 10, 0.6, 0.04),
    ]:
        G = nx.planted_partition_graph(groups, size, inside, between, SEED)
        yield f"planted, {groups} × {size}, {inside} and {between}", G


def networks(folder):
    yield "davis", nx.davis_southern_women_graph()
    for name in NETWORKS:
        yield Path(name).stem, read_network(folder / name, unweighted=True).graph.to_networkx()


if __name__ == "__main__":
    for engine in ("subsets", "maxsat"):
        get("modularity", engine=engine).clusterings(nx.gnp_random_graph(24, 0.3, 1))
    if sys.argv[1] == "small":
        small()
    else:
        compare(generated() if sys.argv[1] == "generated" else networks(Path(sys.argv[2])))
