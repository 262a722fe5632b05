"""Several workers, and a hang that is confirmed beside the search, change no verdict."""

import os
import time
from pathlib import Path

import bugs
import networkx as nx
import pytest

from graphaxioms.harness import check
from graphaxioms.harness.search import hangs, parts

PROMISES = ["terminates", "no-crash", "valid-partition", "deterministic", "input-unchanged"]
QUICK = {"examples": 0, "corpus": False, "jobs": 2}


@pytest.fixture(autouse=True)
def _mates_at_once(monkeypatch, tmp_path):
    monkeypatch.setattr(parts, "_WORTH_MATES_SECONDS", -1)
    monkeypatch.chdir(tmp_path)


def logged(function):
    """The function, which now leaves a line with its process and its input for each call."""

    def method(G, seed):
        with Path("calls").open("a") as log:
            print(os.getpid(), list(G), list(G.edges), seed, file=log)
        return function(G)

    return method


def calls():
    lines = [line.split(maxsplit=1) for line in Path("calls").read_text().splitlines()]
    Path("calls").unlink()
    return {process for process, _ in lines}, [given for _, given in lines]


def test_two_workers_give_the_results_of_one_from_the_same_inputs():
    method, axioms = logged(bugs.even_edges), ["no-crash", "fixed-point", "standard-consistency"]
    alone = check(method, axioms=axioms, exhaustive=5, **QUICK | {"jobs": 1})
    few, inputs = calls()
    shared = check(method, axioms=axioms, exhaustive=5, **QUICK)
    more, shared_inputs = calls()
    assert len(more) == len(few) + 1
    assert set(inputs) <= set(shared_inputs)
    assert [r.counterexamples for r in shared] == [r.counterexamples for r in alone]
    assert shared[method, "no-crash"] == alone[method, "no-crash"]


def test_the_five_checks_make_two_calls_an_input():
    """One more goes to a process with another hash seed, if the labels are strings."""
    report = check(logged(bugs.components), axioms=PROMISES, exhaustive=6, **QUICK)
    assert report.ok
    _, inputs = calls()
    large = [given for given in inputs if given.startswith("[0, 1, 2, 3, 4, 5]")]
    assert len(large) == 2 * len(set(large)) >= 2 * 156 * 5


def test_a_method_that_needs_a_folder_to_itself_is_not_accused():
    def in_one_folder(G):
        Path("scratch").mkdir()
        time.sleep(1e-3)
        Path("scratch").rmdir()
        return bugs.components(G)

    report = check(in_one_folder, axioms=["no-crash", "valid-partition"], exhaustive=3, **QUICK)
    assert {(result.verdict, result.skipped) for result in report} == {("unrefuted", 0)}
    assert "made again with one worker" in report.results[0].notes[-1]


def spins(G):
    while len(G) >= 4 and nx.is_connected(G):
        pass
    return bugs.components(G)


def test_a_hang_is_announced_early_and_costs_only_the_cases_on_which_it_comes():
    lines = []
    axioms = ["terminates", "no-crash"]
    report = check(spins, axioms=axioms, exhaustive=5, timeout=0.2, announce=lines.append, **QUICK)
    assert [line.split()[0] for line in lines] == ["suspected,", "confirmed:"]
    hang, others = report[spins, "terminates"].counterexample, report[spins, "no-crash"]
    assert (hang.case.size[:2], hang.violation.summary) == ((4, 3), "It gave no answer in 2 s.")
    # OEIS A001349. Where a graph's plainest case hangs, its others are not tried.
    assert (others.skipped, others.cut_short) == (6 + 21, False)


def test_a_call_that_answers_while_the_search_takes_it_for_a_hang_is_none(monkeypatch):
    def loads_late(G):
        if G.size() == 6 and not loaded:
            time.sleep(0.7)
            loaded.append(True)
        return bugs.components(G)

    loaded, lines = [], []
    monkeypatch.setattr(hangs, "_LINGERING", 0)
    settings = {"exhaustive": 4, "announce": lines.append, "reports": "reports"} | QUICK
    (result,) = check(loads_late, axioms=["terminates"], **settings)
    assert (result.verdict, result.skipped) == ("unrefuted", 0)
    assert [line.split(",")[0] for line in lines] == ["suspected", "not confirmed"]
    assert not Path("reports/corpus").exists()


def test_an_answer_that_the_hash_seed_changes_only_on_a_larger_graph_is_found():
    def first_in_a_set(G):
        return [v == next(iter(set(G))) for v in G] if G.size() >= 8 else [list(G)]

    (result,) = check(first_in_a_set, axioms=["deterministic"], exhaustive=5, **QUICK)
    assert result.counterexample.case.size[:2] == (5, 8)
    assert "PYTHONHASHSEED" in result.counterexample.violation.summary
