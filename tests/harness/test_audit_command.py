import json
import re
from itertools import product
from pathlib import Path

import networkx as nx
import pytest
from click.testing import CliRunner

from graphaxioms.harness import audit
from graphaxioms.harness.cli import main


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nx.write_edgelist(nx.ring_of_cliques(6, 5), "ring.txt", data=False)
    rows = (f"{node},{max(1, node // 5)}\n" for node in range(29))
    Path("found.csv").write_text("node,cluster\n" + "".join(rows))


def run(arguments):
    return CliRunner().invoke(main, ["audit", "ring.txt", "--rewirings=19", *arguments.split()])


def test_json_has_each_cluster_and_how_the_p_value_was_found():
    result = run("--clustering found.csv --json --seed 4 --gamma 0.5 --sweep")
    found = json.loads(result.stdout)
    rows = [(c["size"], c["min_cut"], c["well_connected"]) for c in found["clusters"]]
    assert rows == [(10, 1, False), *[(5, 4, True)] * 3, (4, 3, True), (1, None, True)]
    assert [found[key] for key in ("p_value", "left_out", "seed", "gamma")] == [0.05, 1, 4, "1/2"]
    assert (len(found["significance"]["rewired"]), len(found["sweep"])) == (19, 8)
    assert result.exit_code == 0


def test_text_and_plots():
    result = run("--clustering found.csv --plot both.svg --html page.html")
    assert result.stdout.startswith("Use this clustering with care.")
    assert "1 poorly connected" in Path("both.svg").read_text()
    assert Path("page.html").read_text().count("<svg") == 2


def test_a_flagged_cluster_and_its_neighbour_can_be_found_in_the_file():
    rows = (f"{node},{70 + min(node // 5, 4)}\n" for node in range(30))
    Path("found.csv").write_text("".join(rows))
    (row,) = (line for line in run("--clustering found.csv").stdout.split("\n") if "POORLY" in line)
    flagged, neighbour = map(int, re.findall(r"node (\d+)", row))
    assert (flagged // 5, neighbour // 5) in product((4, 5), (0, 3))


def test_the_plots_show_the_audit_s_own_figures():
    result = audit(nx.barbell_graph(6, 0), [range(12)], rewirings=7)
    chance, cuts = result.plot().axes
    assert sum(bar.get_height() for bar in chance.patches) == 7
    assert chance.lines[0].get_xdata()[0] == result.significance.clustering
    assert cuts.collections[0].get_offsets().tolist() == [[12, 1]]


def test_labels_stay_text():
    G = nx.relabel_nodes(nx.complete_graph(3), {0: "<script>\x1b[2J"})
    result = audit(G, [set(G)], rewirings=1)
    assert "<script>\\x1b[2J" in repr(result)
    assert "&lt;script&gt;" in result._repr_html_()
    assert "<script>" not in result._repr_html_()


def test_a_broken_claim_or_a_crash_exits_with_1():
    Path("mine.py").write_text(
        "from graphaxioms.methods import algorithm\n"
        "@algorithm(satisfies=['fixed-point'])\n"
        "def halves(G):\n"
        "    return [2 * i < len(G) for i in range(len(G))]\n"
        "def crash(G):\n"
        "    return 1 / 0\n"
    )
    broken, crashed = run("--method mine.py:halves --time-limit 3"), run("--method mine.py:crash")
    assert (broken.exit_code, crashed.exit_code) == (1, 1)
    assert "fixed-point, which the method claims, fails here" in broken.stdout
    assert "ZeroDivisionError" in crashed.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "either"),
        ("--method cpm --clustering found.csv", "either"),
        ("--clustering strangers.csv", "'x'"),
        ("--clustering found.csv --plot both.gif", ".svg"),
        ("--clustering found.csv --html found.csv", "named twice"),
        ("--clustering found.csv --html ring.txt", "named twice"),
        ("--clustering found.csv --html nowhere/page.html", "folder"),
    ],
)
def test_wrong_calls_exit_with_2(arguments, message):
    Path("strangers.csv").write_text("0,1\nx,1\n")
    result = run(arguments)
    assert result.exit_code == 2
    assert message in result.stderr
