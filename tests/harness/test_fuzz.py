"""Fuzzing stores what it finds as it goes, and fails only on what is new."""

import math
import subprocess
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest
from processes import GRAPHAXIOMS

from graphaxioms.harness import Report, check
from graphaxioms.harness.axioms import named
from graphaxioms.harness.execution.pool import Pool
from graphaxioms.harness.fuzzing import campaign as fuzzing
from graphaxioms.harness.fuzzing.campaign import Campaign, what_is_new
from graphaxioms.harness.fuzzing.parameters import variant
from graphaxioms.harness.model.events import Found, silent, telling
from graphaxioms.harness.search import draw, pipeline
from graphaxioms.harness.search.plan import Plan, rows
from graphaxioms.harness.search.steering import margin
from graphaxioms.harness.store import corpus
from graphaxioms.harness.store.recorder import Recorder
from graphaxioms.methods import Graph, algorithm, get
from graphaxioms.methods.algorithms.procedure import Procedure
from graphaxioms.strategies import families

#: Its fault is past the sizes that `check` draws for the graph axioms.
LARGE_BUG = """
import networkx as nx

def cluster(G):
    print("noise")
    if len(G) > 14:
        raise KeyError("too big")
    return list(nx.connected_components(G))
"""


class Enough(Exception):
    pass


class CountedPool(Pool):
    """Runs rounds here and now, and stops the campaign after so many, whatever the clock says."""

    def __init__(self, rounds):
        super().__init__()
        self.__dict__.update(rounds=rounds, seen=[])

    def submit(self, task, executor, item):
        if len(self.seen) == self.rounds:
            raise Enough
        cells, plan = item
        self.seen.append((executor.target.method.name, [c.axiom.name for c in cells if c.asked]))
        return super().submit(task, executor, (cells, replace(plan, budget=math.inf)))


@pytest.fixture
def campaign(tmp_path, monkeypatch):
    monkeypatch.setattr(fuzzing, "_EXAMPLES", 40)

    def run(methods, names, rounds, chosen=()):
        events, pool = [], CountedPool(rounds)
        listener = telling(silent, Recorder(tmp_path), events.append)
        table, chosen = rows(methods, names, ()), list(map(named, chosen))
        with pytest.raises(Enough):
            Campaign(table, corpus.load(tmp_path), 0, listener, chosen).run(pool, 1e9)
        return [event for event in events if isinstance(event, Found)], pool.seen

    return run


def test_a_new_fault_on_large_graphs_is_stored_before_a_kill(tmp_path):
    (tmp_path / "mine.py").write_text(LARGE_BUG)
    command = [GRAPHAXIOMS, "fuzz", "mine.py:cluster", "--axiom", "no-crash", "--jobs", "1"]
    command += ["--for", "5m", "--seed", "1"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as run:
        assert run.stderr.readline().startswith(b"seed ")
        assert run.stderr.readline().startswith(b"new: mine.py:cluster breaks no-crash")
        run.kill()
    stored = corpus.load(tmp_path / "reports", shipped=False)
    assert min(found.case.size[:2] for found in stored) == (15, 0)


def test_only_a_fault_that_the_corpus_lacks_fails_the_run(cli):
    """These runs end by themselves: a family or a proven smallest case leaves nothing to draw."""

    def fuzz(method, axiom):
        run = cli("fuzz", method, "--axiom", axiom, "--require", axiom, "--for", "1h", "--jobs", 1)
        return run.exit_code, "new:" in run.stderr, run.stderr.splitlines()[0]

    runs = [fuzz("ikc", "fixed-point"), *(fuzz("ikc:k0=2", "pair-of-cliques") for _ in range(2))]
    assert [run[:2] for run in runs] == [(0, False), (3, True), (0, False)]
    assert len({seed for _, _, seed in runs}) == 3


def test_a_smaller_case_is_kept_and_announced(campaign, tmp_path):
    method, axiom = "ikc:k0=1", "fixed-point"
    found = check(method, axioms=[axiom], corpus=False)[method, axiom].counterexample
    case = found.case
    padded = replace(case, graph=case.graph.beside(Graph(1)), clustering=(*case.clustering, (4,)))
    corpus.store(tmp_path, replace(found, case=padded, minimal="local"))
    news, _ = campaign([method], [axiom], rounds=12, chosen=[axiom])
    assert [found.is_new for found in news] == [False]
    assert sorted(c.case.graph.n for c in corpus.load(tmp_path, shipped=False)) == [4, 5]


def crashing(graph):
    assert len(graph.edges) < 3
    return graph.components()


def test_only_findings_for_claims_and_named_axioms_are_stored(campaign, tmp_path):
    def whole(graph):
        assert len(graph.edges) < 3
        return [range(graph.n)]

    def stored_after(**chosen):
        method, names = Procedure(name="planted", cluster=whole), ["no-crash", "connected-clusters"]
        news, _ = campaign([method], names, rounds=8, **chosen)
        stored = corpus.load(tmp_path, shipped=False)
        return {new.counterexample.axiom for new in news}, {found.axiom for found in stored}

    assert stored_after() == ({"no-crash"}, {"no-crash"})
    assert stored_after() == (set(), {"no-crash"})
    assert stored_after(chosen=["connected-clusters"])[1] == {"no-crash", "connected-clusters"}


def test_a_known_fault_of_a_check_that_was_left_out_is_not_new(campaign, tmp_path):
    method = Procedure(name="planted", cluster=crashing)
    check(method, axioms=["no-crash"], examples=0, reports=tmp_path)
    news, _ = campaign([method], ["fixed-point"], rounds=4)
    assert (news, len(corpus.load(tmp_path, shipped=False))) == ([], 1)


def test_a_method_that_always_crashes_fails_only_its_first_run():
    method = algorithm(lambda G: 1 / 0)
    first = check(method, axioms=["no-crash", "deterministic"], examples=0)
    again = Report(tuple(replace(result, new_faults=()) for result in first))
    assert [result.verdict for result in first] == ["refuted", "inconclusive"]
    assert (what_is_new(first).ok, what_is_new(again).ok) == (False, True)
    assert not what_is_new(Report(first.results[1:])).ok


def test_hangs_are_looked_for_before_anything_waits_on_them(campaign):
    _, seen = campaign(["nodes"], ["connectivity", "terminates"], rounds=2)
    assert [axioms for _, axioms in seen] == [["terminates"], ["connectivity"]]


def test_claims_are_drawn_for_before_the_last_of_the_other_replays(campaign):
    _, seen = campaign(["nodes"], ["connected-clusters", "richness", "no-crash"], rounds=3)
    assert [axioms for _, axioms in seen] == [["no-crash"], ["connected-clusters"], ["no-crash"]]


def test_time_goes_where_nothing_is_found_and_parameters_are_drawn(campaign):
    news, seen = campaign(["cpm", "modularity"], ["standard-consistency"], rounds=22)
    names = [name for name, _ in seen[2:]]
    assert not news
    assert all(name.startswith("cpm") for name in names)
    assert len(set(names)) > 2


def test_parameters_that_were_set_stay():
    random = Random(0)
    assert {variant(get("cpm:gamma=1/3"), random) for _ in range(20)} == {None}


def test_the_margin_is_the_least_loss():
    score = get("cpm:gamma=1/3").objective.score
    assert margin(score, families.path(3), ((0, 1, 2),)) == pytest.approx(Fraction(1, 3))


def test_steering_reports_margins_to_hypothesis(monkeypatch):
    targets = []
    monkeypatch.setattr(draw.hypothesis, "target", targets.append)
    (row,) = rows(["modularity"], ["richness"], ())
    pipeline.run(row, Plan(examples=30, nodes=(4, 8), steered=True))
    assert len(set(targets)) > 5
    assert max(targets) < 0


@pytest.mark.parametrize("text", ["30", "soon", "0s", "5ms", "-1m"])
def test_a_bad_time_is_refused(cli, text):
    run = cli("fuzz", "--for", text)
    assert (run.exit_code, "90s" in run.stderr) == (2, True)
