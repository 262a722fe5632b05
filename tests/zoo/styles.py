"""Correct methods and objectives, written in many styles. Each finds the connected components."""

import asyncio
import ctypes
import functools
import logging
import math
import multiprocessing
import os
import pickle
import random
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from types import MappingProxyType

import networkx as nx
import numpy as np

from graphaxioms.methods import algorithm, objective
from graphaxioms.methods.errors import OutsideDomain

# What importing this file does must be done wherever its functions run.
nx.zoo_components = lambda G: list(nx.connected_components(G))
LOCK = threading.Lock()
LIBC = ctypes.CDLL(None)
OWNER = os.getpid()
THREAD = ThreadPoolExecutor(1)
THREAD.submit(int).result()


def plain(G):
    return list(nx.connected_components(G))


def is_one_edge(G):
    """Costly styles are used on one input only, to keep the tests quick."""
    return list(G.edges) == [(0, 1)] and list(G) == [0, 1]


def generator(G):
    yield from map(iter, plain(G))


def frozen_labels(G):
    return MappingProxyType({v: label for label, nodes in enumerate(plain(G)) for v in nodes})


def nodes_as_labels(G):
    return [next(u for u in G if nx.has_path(G, u, v)) for v in G]


def matrix(G, weight):
    from scipy.sparse.csgraph import connected_components

    pattern = nx.to_scipy_sparse_array(G, weight=None)
    return connected_components(pattern)[1], np.float32(0)


def patched(G):
    return nx.zoo_components(G)


def native_and_locked(G):
    with LOCK:
        assert LIBC.getpid() == OWNER
        return plain(G)


def on_a_thread(G):
    return THREAD.submit(plain, G).result()


def in_a_pool(G):
    if not is_one_edge(G):
        return plain(G)
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(plain, G).result()


@algorithm(satisfies=["connected-clusters"])
def decorated_in_a_pool(G):
    if multiprocessing.parent_process() or not is_one_edge(G):
        return plain(G)
    with multiprocessing.Pool(1) as pool:
        return pool.apply(decorated_in_a_pool, [G])


@dataclass
class Snapshot:
    clusters: list


def pickles_its_own_class(G):
    return pickle.loads(pickle.dumps(Snapshot(plain(G)))).clusters


def a_program(G):
    if is_one_edge(G):
        return subprocess.check_output(["echo", "same", "same"], text=True).split()
    return plain(G)


def awaits(G):
    async def work():
        return plain(G)

    return asyncio.run(work())


def chatty(G):
    print("working")
    os.write(2, b"still working\n")
    logging.warning("nearly there")
    warnings.warn("done", stacklevel=1)
    assert sys.stdin.read() == ""
    return plain(G)


def wanders(G):
    os.chdir(tempfile.gettempdir())
    return plain(G)


def sets_an_alarm(G):
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("too slow"))
    signal.alarm(600)
    return plain(G), float(signal.alarm(0) * 0)


def shuffles(G, random_state):
    clusters = plain(G)
    random.Random(random_state).shuffle(clusters)
    random.shuffle(clusters)
    return clusters


@functools.cache
def _components(nodes, edges):
    return plain(nx.Graph({v: [] for v in nodes} | nx.to_dict_of_lists(nx.Graph(edges))))


def memoised(G):
    return _components(tuple(G), tuple(G.edges))


class Model:
    def __init__(self):
        self.log = sqlite3.connect(":memory:")

    def __call__(self, G):
        self.log.execute("select 1")
        return plain(G)


model = Model()
bound = model.__call__


def _with_options(G, verbose):
    return plain(G)


partial = functools.partial(_with_options, verbose=False)


def skips_edgeless_graphs(G):
    if not G.edges:
        raise OutsideDomain("no edges")
    return plain(G)


@objective
def counts_components(cluster):
    with LOCK:
        return int(cluster.connected and not cluster.cut)


@objective
def floats_for_the_whole(clusters):
    return math.fsum(0.1 * (c.connected and not c.cut) for c in clusters)


@objective
def reads_the_graph(cluster, G):
    return np.int64(cluster.nodes in map(frozenset, plain(G)))


@objective
def takes_only_forests(cluster, G):
    if not nx.is_forest(G):
        raise OutsideDomain("it has a cycle")
    return int(cluster.connected and not cluster.cut)
