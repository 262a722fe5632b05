"""Several workers, and a hang that is confirmed beside the search, change no verdict."""

import ctypes
import os
import time
from pathlib import Path

import bugs
import pytest

from graphaxioms.harness import check
from graphaxioms.harness.search import parts
from graphaxioms.methods import InputError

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


def test_calls_that_use_one_file_take_turns():
    def counts_its_calls(G):
        before = int(Path("count").read_text())
        time.sleep(1e-3)
        Path("count").write_text(str(before + 1))
        return bugs.components(G)

    Path("count").write_text("0")
    report = check(logged(counts_its_calls), axioms=["no-crash"], exhaustive=3, **QUICK)
    processes, inputs = calls()
    assert [(result.verdict, result.qualifying_notes) for result in report] == [("unrefuted", ())]
    assert (len(processes), Path("count").read_text()) == (2, str(len(inputs)))


def unseen(function, path):
    """A step on the file system that Python does not tell of, as compiled code takes."""
    return getattr(ctypes.CDLL(None), function)(path, 0o700)


def wait_for(path):
    """So that a clash is certain, the first call waits for the other worker."""
    deadline = time.monotonic() + 1.5
    while not Path(path).exists() and time.monotonic() < deadline:
        time.sleep(1e-3)


def test_a_clash_that_cannot_be_foreseen_is_not_held_against_the_method():
    def in_one_folder(G):
        if len(G) == 3:
            if unseen("mkdir", b"scratch"):
                unseen("mkdir", b"clashed")
                raise FileExistsError
            if not G.edges:
                wait_for("clashed")
            time.sleep(1e-3)
            unseen("rmdir", b"scratch")
        return bugs.components(G)

    report = check(in_one_folder, axioms=["no-crash", "valid-partition"], exhaustive=3, **QUICK)
    assert {(result.verdict, result.skipped) for result in report} == {("unrefuted", 0)}
    assert "made again as with --jobs 1" in report.results[0].notes[-1]


def test_damage_that_a_clash_leaves_behind_gives_no_verdict():
    def spoilt_by_a_clash(G):
        assert not Path("spoilt").exists()
        if unseen("mkdir", b"scratch"):
            unseen("mkdir", b"spoilt")
        if (len(G), G.size()) == (3, 0):
            wait_for("spoilt")
        unseen("rmdir", b"scratch")
        return bugs.components(G)

    with pytest.raises(InputError, match="fails on a graph that it answered at first"):
        check(spoilt_by_a_clash, axioms=["no-crash"], exhaustive=3, reports="reports", **QUICK)
    assert not Path("reports/corpus").exists()


def test_a_file_that_a_killed_call_leaves_empty_gives_no_verdict():
    def cached(G):
        if G.size() == 3 and not Path("cache").exists():
            with Path("cache").open("w") as cache:
                time.sleep(0.5)
                cache.write("1")
        return bugs.components(G) * (int(Path("cache").read_text()) if G.size() == 3 else 1)

    with pytest.raises(InputError, match="where a slow call was killed"):
        check(cached, axioms=["no-crash"], exhaustive=3, timeout=0.1, **QUICK | {"jobs": 1})


def test_a_race_for_the_first_use_of_a_folder_is_not_held_against_the_method():
    def makes_a_folder(G):
        if len(G) == 4 and not Path("logs").exists():
            if unseen("mkdir", b"first") == 0:
                wait_for("logs")
            Path("logs").mkdir()
        return bugs.components(G)

    (result,) = check(makes_a_folder, axioms=["no-crash"], exhaustive=4, **QUICK)
    assert result.verdict == "unrefuted"
    assert "made again as with --jobs 1" in result.notes[-1]


def test_a_crash_that_comes_once_with_no_sign_of_a_race_stands():
    def fails_once(G):
        if G.size() == 6 and not Path("failed").exists():
            Path("failed").touch()
            raise KeyError
        return bugs.components(G)

    (result,) = check(fails_once, axioms=["no-crash"], exhaustive=4, **QUICK)
    assert result.counterexample.case.intermittent


def test_a_call_that_is_suspected_within_its_limit_is_left_to_end():
    def loads_late(G):
        Path("scratch").mkdir()
        time.sleep(0.5 * (G.size() == 6 and not loaded))
        loaded.extend(G.edges if G.size() == 6 else ())
        Path("scratch").rmdir()
        return bugs.components(G)

    loaded, lines = [], []
    report = check(loads_late, axioms=PROMISES[:2], exhaustive=4, announce=lines.append, **QUICK)
    assert {(result.verdict, result.skipped) for result in report} == {("unrefuted", 0)}
    assert [line.split(",")[0] for line in lines] == ["suspected", "not confirmed"]


def test_the_search_goes_on_beside_a_hang_and_finds_a_slower_crash():
    def two_bugs(G):
        while len(G) == 3 and G.size() == 3:
            pass
        if G.size() == 6:
            sum(range(10**6))
            raise KeyError
        return bugs.components(G)

    lines, settings = [], {"exhaustive": 4, "timeout": 0.3} | QUICK
    hang, crash = check(two_bugs, axioms=PROMISES[:2], announce=lines.append, **settings)
    assert [line.split()[0] for line in lines] == ["suspected,"] * 2 + ["confirmed:"] * 2
    assert [r.counterexample.case.size[:2] for r in (hang, crash)] == [(3, 3), (4, 6)]
    assert hang.counterexample.violation.summary == "It gave no answer in 3 s."


def test_a_call_that_answers_while_the_search_takes_it_for_a_hang_is_none():
    def loads_late(G):
        time.sleep(0.6 * (G.size() == 6 and not loaded))
        loaded.extend(G.edges if G.size() == 6 else ())
        return bugs.components(G)

    loaded, settings = [], {"exhaustive": 4, "timeout": 0.2, "reports": "reports"} | QUICK
    (result,) = check(loads_late, axioms=["terminates"], **settings)
    assert (result.verdict, result.skipped) == ("unrefuted", 0)
    assert not Path("reports/corpus").exists()


def test_an_answer_that_the_hash_seed_changes_only_on_a_larger_graph_is_found():
    def first_in_a_set(G):
        return [v == next(iter(set(G))) for v in G] if G.size() >= 8 else [list(G)]

    (result,) = check(first_in_a_set, axioms=["deterministic"], exhaustive=5, **QUICK)
    assert result.counterexample.case.size[:2] == (5, 8)
    assert "PYTHONHASHSEED" in result.counterexample.violation.summary
