"""Reading a large network: graphaxioms beside networkx, each in a fresh process.

Usage: python benchmarks/files.py [EDGES]
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np

from graphaxioms.methods.files import read_network


def write_files(folder, count):
    """Random edges among a tenth as many nodes. The slow formats get a tenth of the edges."""
    random, n = np.random.default_rng(0), count // 10
    pairs = np.unique(np.sort(random.integers(1, n + 1, (count, 2))), axis=0)
    pairs = random.permutation(pairs).tolist()
    (folder / "plain.tsv").write_text("".join(f"{u}\t{v}\n" for u, v in pairs))
    weights = random.random(len(pairs)).tolist()
    rows = (f"n{u},n{v},{w}\n" for (u, v), w in zip(pairs, weights, strict=True))
    (folder / "weighted.csv").write_text("".join(rows))
    small = nx.Graph(pairs[: count // 10])
    nx.write_pajek(small, folder / "tenth.net")
    nx.write_gml(small, folder / "tenth.gml")
    nx.write_graphml(small, folder / "tenth.graphml")


PEERS = {
    "plain.tsv": nx.read_edgelist,
    "weighted.csv": partial(nx.read_weighted_edgelist, delimiter=","),
    "tenth.net": nx.read_pajek,
    "tenth.gml": nx.read_gml,
    "tenth.graphml": nx.read_graphml,
}


def measure(read, path):
    start = time.process_time()
    read(path)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{time.process_time() - start:.1f} s, {megabytes:.0f} MB"


def main(count=1_000_000):
    with (
        tempfile.TemporaryDirectory() as name,
        ProcessPoolExecutor(1, max_tasks_per_child=1) as pool,
    ):
        pool.submit(write_files, Path(name), int(count)).result()
        print("| File | Size | graphaxioms | networkx |\n|---|---|---|---|")
        for file, peer in PEERS.items():
            path = Path(name, file)
            ours, theirs = (pool.submit(measure, r, path).result() for r in (read_network, peer))
            print(f"| {file} | {path.stat().st_size / 1e6:.0f} MB | {ours} | {theirs} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
