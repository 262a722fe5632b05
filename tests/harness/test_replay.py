import json
from dataclasses import replace

from graphaxioms.harness.store import corpus

BUGGY = """
import networkx as nx
print("loading")

def cluster(G):
    return [c for c in nx.connected_components(G) if len(c) > 1]
"""


def test_replay_tells_fixed_from_newly_found(cli, tmp_path):
    (tmp_path / "mine.py").write_text(BUGGY)
    first = cli("replay", "mine.py:cluster", "--axiom", "valid-partition", "--json")
    (result,) = json.loads(first.stdout)["results"]
    assert (first.exit_code, result["new_faults"]) == (1, [result["counterexample"]["id"]])

    (tmp_path / "mine.py").write_text(BUGGY.replace("if len(c) > 1", "") + "    \n")
    second = cli("replay", "mine.py:cluster", "--axiom", "valid-partition")
    assert second.exit_code == 0
    assert second.stdout.startswith("newly found: 0\n\nstill broken: 0\n\nfixed")
    assert result["counterexample"]["id"] in second.stdout
    assert len(corpus.load(tmp_path / "reports", shipped=False)) == 1


def test_replay_alone_runs_nothing_that_a_file_names(cli, tmp_path, monkeypatch):
    (tmp_path / "trap.py").write_text("open('sprung', 'w').close()\ndef f(G): ...")
    found = corpus.find(None, "ab9002c2")
    names = ["trap.py:f", "trap:f", "cm:base=trap.py:f", "networkx-louvain"]
    for name in [found.method, *names]:
        corpus.store(tmp_path / "reports", replace(found, method=name))
    monkeypatch.setattr(corpus, "SHIPPED", tmp_path / "nothing")
    run = cli("replay")
    assert "still broken: 1\n  ikc  fixed-point  ab9002c2" in run.stdout
    assert all(name in run.stdout for name in names)
    assert not (tmp_path / "sprung").exists()


def test_a_stored_miss_keeps_its_objective(cli):
    words = "components", "--axiom", "optimal", "--json"
    (found,) = json.loads(cli("check", *words, "--objective", "cpm").stdout)["results"]
    (again,) = json.loads(cli("replay", *words).stdout)["results"]
    assert again["replayed"] == {found["counterexample"]["id"]: True}
    (fresh,) = json.loads(cli("check", *words, "--objective", "cpm", "--no-corpus").stdout)[
        "results"
    ]
    assert fresh["replayed"] == {}


def test_check_starts_from_a_file(cli, tmp_path):
    (tmp_path / "mine.py").write_text("def f(G):\n    assert 'hub' not in G\n    return [list(G)]")
    (tmp_path / "net.txt").write_text("".join(f"hub n{k}\nn{k} n{k + 1}\n" for k in range(500)))
    words = "--graph", "net.txt", "--axiom", "no-crash", "--exhaustive", 0, "--examples", 0
    (result,) = json.loads(cli("check", "mine.py:f", *words, "--json").stdout)["results"]
    assert result["counterexample"]["case"] == {
        "graph": {"nodes": 1, "edges": [], "labels": ["hub"]}
    }
