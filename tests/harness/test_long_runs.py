"""Walks on many workers, on a real Dask cluster, and after a kill."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack

import psutil
import pytest
from processes import GRAPHAXIOMS, wait_until

from graphaxioms.harness import check
from graphaxioms.harness.axioms.axiom import Effort
from graphaxioms.harness.search import walk
from graphaxioms.harness.store import corpus
from graphaxioms.methods import InputError
from graphaxioms.strategies import catalogue
from graphaxioms.strategies.classes import listing

WALK = {"axioms": ["standard-consistency"], "examples": 0, "corpus": False}

HANGS = """
import networkx as nx

def cluster(G):
    while (len(G), G.number_of_edges()) == (4, 6):
        pass
    return list(nx.connected_components(G))
"""


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler's address and two worker processes, in a folder with none of the test's files."""
    distributed = pytest.importorskip("distributed")
    folder = tmp_path_factory.mktemp("cluster")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*words):
            command = [sys.executable, "-m", "dask", *words, *local]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", str(port))
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_a_cluster_gives_the_local_results_through_a_hang_and_a_lost_worker(cluster, tmp_path):
    address, workers = cluster
    (path := tmp_path / "mine.py").write_text(HANGS)
    hanging = WALK | {"axioms": ["terminates"], "exhaustive": 4, "timeout": 0.2}
    (local,) = check(f"{path}:cluster", **hanging)
    (remote,) = check(f"{path}:cluster", scheduler=address, **hanging)
    assert local.counterexample.case.size[:2] == (4, 6)
    assert (remote.verdict, remote.counterexample.id) == ("refuted", local.counterexample.id)

    def kill_one_midway(doing, done=None):
        if "9 nodes" in doing and done > 0.3:
            workers[0].kill()

    methods, settings = ("modularity", "cpm"), WALK | {"exhaustive": 9}
    remote = check(*methods, scheduler=address, progress=kill_one_midway, **settings)
    assert workers[0].poll() is not None
    assert remote == check(*methods, jobs=1, **settings)
    assert remote["cpm", "standard-consistency"].exhaustive_up_to == 9


def test_a_killed_walk_carries_on_and_leaves_no_worker(tmp_path):
    command = [GRAPHAXIOMS, "check", "cpm", "--axiom", "standard-consistency", "--json"]
    command += ["--exhaustive", "9", "--examples", "0", "--no-corpus", "--jobs", "2"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as run:
        wait_until(lambda: list(tmp_path.glob("reports/.walks/*/10")))
        family = psutil.Process(run.pid).children(recursive=True)
        run.kill()
    wait_until(lambda: not any(p.is_running() and p.status() != "zombie" for p in family))
    (resumed,) = json.loads(subprocess.check_output(command, cwd=tmp_path))["results"]
    (whole,) = check("cpm", exhaustive=9, jobs=1, **WALK)
    assert (resumed["cases"], resumed["exhaustive_up_to"]) == (whole.cases, 9)
    assert "earlier run" in resumed["notes"][0]
    assert not list(tmp_path.glob("reports/.walks/*/*"))


def test_a_stopped_walk_is_resumed_only_for_the_very_same_built_in_method(tmp_path, monkeypatch):
    monkeypatch.setattr(walk, "_CHECKPOINTED_FROM", 5)
    monkeypatch.setitem(walk._GRAPHS_AT_ONCE, Effort.SAMPLE, 8)
    (path := tmp_path / "mine.py").write_text("def cluster(G):\n    return [G]")
    settings = WALK | {"axioms": ["fixed-point"], "exhaustive": 5, "reports": tmp_path}

    def stop(doing, done=None):
        if "5 nodes" in doing and done > 0.5:
            raise KeyboardInterrupt

    def resumes(method, **change):
        with pytest.raises(KeyboardInterrupt):
            check(method, progress=stop, **settings)
        (result,) = check(method, **settings | change)
        return any("earlier run" in note for note in result.notes)

    assert resumes("cpm")
    assert not resumes("cpm", domain="connected")
    assert not resumes(f"{path}:cluster")


def test_a_size_with_graphs_missing_is_never_covered(monkeypatch):
    some = listing.Listing(catalogue.COUNTS, lambda n: catalogue.all_graphs(n)[:30])
    monkeypatch.setattr(listing.Listing, "shards", staticmethod(some.shards))
    with pytest.raises(InputError, match="30 graphs on 5 nodes were listed, not 34"):
        check("cpm", exhaustive=5, **WALK)


def test_runs_at_once_leave_a_whole_corpus(tmp_path):
    found, seen = corpus.load(None)[0], []

    def write():
        for _ in range(100):
            corpus.store(tmp_path, found)
            seen.extend(corpus.load(tmp_path, shipped=False))

    writers = [threading.Thread(target=write) for _ in range(3)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert seen == [found] * 300
