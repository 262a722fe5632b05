"""What needs a real worker: hangs, deaths, lost processes and global state."""

import json
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import textwrap
import time

import bugs
import networkx as nx
import psutil
import pytest

from graphaxioms.harness import Verdict, check, replay
from graphaxioms.harness.execution import limits
from graphaxioms.harness.search import hangs
from graphaxioms.harness.store import corpus
from graphaxioms.harness.views import python
from graphaxioms.methods import objective

QUICK = {"examples": 0, "corpus": False}


def sizes(result):
    return {found.violation.kind: found.case.size[:2] for found in result.counterexamples}


def run_python(folder, source, **environment):
    (folder / "script.py").write_text(textwrap.dedent(source))
    command = [sys.executable, "script.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, env=os.environ | environment)


def test_each_way_to_die_is_a_fault_of_its_own_and_is_stored_once(cli, tmp_path):
    method = f"{bugs.__file__}:four_deaths"
    run = cli("check", method, "--axiom", "no-crash", "--exhaustive", 4, "--examples", 0, "--json")
    (result,) = json.loads(run.stdout)["results"]
    found = [result["counterexample"], *result["other_faults"]]
    assert (run.exit_code, result["method"]) == (1, "bugs.py:four_deaths")
    assert {c["violation"]["kind"]: c["case"]["graph"]["nodes"] for c in found} == {
        "Panic in four_deaths (bugs.py)": 2,
        "SystemExit in four_deaths (bugs.py)": 3,
        "SIGABRT": 3,
        "SIGSEGV": 4,
    }
    again = json.loads(cli("replay", method, "--axiom", "no-crash", "--json").stdout)["results"][0]
    assert (again["replayed"], again["new_faults"]) == ({c["id"]: True for c in found}, [])
    assert len(corpus.load(tmp_path / "reports", shipped=False)) == 4


def test_a_loop_that_needs_a_seed_and_a_weight_is_shrunk():
    report = check(bugs.rounding_loop, axioms=["terminates"], timeout=0.05, **QUICK)
    assert sizes(report[bugs.rounding_loop, "terminates"]) == {"hang": (3, 3)}


def test_a_native_hang_under_another_axiom_is_reported():
    report = check(bugs.native_loop, axioms=["fixed-point"], exhaustive=4, timeout=0.05, **QUICK)
    assert sizes(report["native_loop", "terminates"]) == {"hang": (3, 3)}
    assert report["native_loop", "fixed-point"].skipped
    assert not report.ok


def test_a_program_that_hangs_dies_with_the_call_and_the_run_ends_early(tmp_path):
    def stuck(G):
        program = subprocess.Popen(["sleep", "1000"])
        (tmp_path / str(program.pid)).touch()
        program.wait()

    report = check(stuck, timeout=0.05)
    assert sizes(report[stuck, "terminates"]) == {"hang": (1, 0)}
    assert report[stuck, "deterministic"].verdict is Verdict.INCONCLUSIVE
    started = {int(path.name) for path in tmp_path.iterdir()}
    alive = {p.pid for p in psutil.process_iter(["status"]) if p.info["status"] != "zombie"}
    assert started
    assert not started & alive


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 2**26)


def test_runaway_memory_is_a_fault(little_memory):
    def hoard(G):
        kept = []
        while G.size() == 1 and list(G) == [0, 1]:
            kept.append(b"x" * 2**20)
        return [list(G)]

    found = check(hoard, axioms=["terminates"], timeout=5, **QUICK)[hoard, "terminates"]
    assert sizes(found) == {"hang": (2, 1)}
    assert "memory" in found.counterexample.violation.summary


def test_memory_that_forks_share_counts_once(little_memory):
    def shares(G):
        if list(G.edges) == [(0, 1)] and list(G) == [0, 1]:
            table = b"x" * 2**25
            with multiprocessing.Pool(8) as pool:
                pool.map(time.sleep, [0.05] * 8)
            del table
        return [list(G)]

    (result,) = check(shares, axioms=["terminates"], exhaustive=2, **QUICK)
    assert (result.verdict, result.skipped, result.qualifying_notes) == ("unrefuted", 0, ())


def once(folder, name):
    """True the first time that it is asked, in whichever process."""
    first = not (folder / name).exists()
    (folder / name).touch()
    return first


@pytest.mark.parametrize("victim", [os.getpid, os.getppid], ids=["worker", "launcher"])
@pytest.mark.parametrize("stage", [{"exhaustive": 5}, {"exhaustive": 0, "examples": 30}])
def test_a_process_killed_from_outside_costs_no_case_and_is_no_crash(tmp_path, victim, stage):
    def killed(G):
        if len(G) >= 5 and once(tmp_path, "killed"):
            os.kill(victim(), signal.SIGKILL)
            os.kill(os.getpid(), signal.SIGKILL)
        return [list(G)]

    settings = {"axioms": ["no-crash"], **QUICK, **stage}
    (result,), (undisturbed,) = (check(killed, **settings) for _ in range(2))
    assert (result.verdict, result.cases) == ("unrefuted", undisturbed.cases)
    assert [note.topic for note in result.qualifying_notes] == ["incident"]


def test_a_call_that_is_killed_each_time_is_a_crash():
    def suicidal(G):
        return os.kill(os.getpid(), signal.SIGKILL) if G.edges else [list(G)]

    (result,) = check(suicidal, axioms=["no-crash"], exhaustive=2, **QUICK)
    assert sizes(result) == {"SIGKILL": (2, 1)}


@pytest.mark.parametrize("failure", [lambda: 1 / 0, os.abort], ids=["exception", "signal"])
def test_a_crash_that_does_not_recur_is_intermittent_under_any_axiom(tmp_path, failure):
    def flaky(G):
        if G.size() == 4 and once(tmp_path, "failed"):
            failure()
        return bugs.components(G)

    report = check(flaky, axioms=["fixed-point"], exhaustive=4, **QUICK)
    assert report[flaky, "no-crash"].counterexample.case.intermittent
    assert not report.ok


def test_an_intermittent_crash_is_replayed_and_reproduced_by_calling_again(cli, tmp_path):
    source = "seen = []\ndef f(G):\n    seen.append(1)\n    assert len(seen) != 90\n    return [G]"
    (tmp_path / "mine.py").write_text(source)
    (result,) = check("mine.py:f", axioms=["no-crash"], exhaustive=3, reports="reports", **QUICK)
    assert result.counterexample.case.intermittent
    assert run_python(tmp_path, python.counterexample(result.counterexample)).returncode == 1
    (again,) = replay("mine.py:f", axioms=["no-crash"], reports="reports")
    assert (again.replayed, again.new_faults) == ({result.counterexample.id: True}, ())


def test_an_intermittent_crash_that_comes_back_is_shrunk():
    def leaks(G):
        calls.append(1)
        assert len(calls) % 400
        return [list(G)]

    calls = []
    (result,) = check(leaks, axioms=["no-crash"], exhaustive=5, **QUICK)
    assert (result.counterexample.case.graph.n, result.counterexample.minimal) == (1, "local")


def test_a_crash_that_needs_a_state_of_the_global_generator_is_found_with_that_seed():
    def unlucky(G):
        assert random.random() > 0.02
        return [list(G)]

    (result,) = check(unlucky, axioms=["no-crash"], exhaustive=4, **QUICK)
    case = result.counterexample.case
    assert random.Random(case.seed).random() <= 0.02
    assert not case.intermittent


def test_a_call_that_stalls_once_is_made_again_and_noted(tmp_path):
    def stalls(G):
        time.sleep(1000 * (G.size() > 3 and once(tmp_path, "stalled")))
        return [list(G)]

    (result,) = check(stalls, axioms=["terminates"], exhaustive=4, timeout=0.2, **QUICK)
    assert (result.verdict, result.skipped) == ("unrefuted", 0)
    assert "passed a limit once" in result.qualifying_notes[0]


def test_a_stall_that_keeps_coming_is_an_intermittent_hang():
    def stalls(G):
        calls.append(1)
        time.sleep(1000 * (len(calls) == 150))
        return [list(G)]

    calls = []
    (result,) = check(stalls, axioms=["terminates"], exhaustive=5, timeout=0.1, **QUICK)
    assert result.counterexample.case.intermittent


def test_a_late_import_does_not_hide_a_hang():
    def late(G):
        if nx.cycle_basis(G) and not loaded:
            loaded.append(time.sleep(0.1))
        while G.size() == 5:
            pass
        return [list(G)]

    loaded = []
    (result,) = check(late, axioms=["terminates"], exhaustive=4, timeout=0.15, **QUICK)
    assert sizes(result) == {"hang": (4, 5)}


def test_a_slow_method_is_not_said_to_hang(monkeypatch):
    monkeypatch.setattr(hangs, "_SHRINK_ROUNDS", (1, 2))
    given = nx.path_graph(8)
    report = check(
        bugs.slow, axioms=["terminates"], graph=given, timeout=0.05, exhaustive=0, **QUICK
    )
    (result,) = report
    assert result.verdict is Verdict.INCONCLUSIVE
    assert "slow and not stuck" in result.notes[-1]


def test_the_global_random_state_is_varied():
    report = check(bugs.global_random, axioms=["deterministic"], **QUICK)
    assert sizes(report[bugs.global_random, "deterministic"]) == {"": (3, 2)}


def test_the_hash_seed_is_varied_and_the_script_shows_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "def first(G):\n    return [v == next(iter(set(G))) for v in G]"
    (tmp_path / "mine.py").write_text(source)
    (result,) = check("mine.py:first", axioms=["deterministic"], **QUICK)
    assert sizes(result) == {"": (3, 0)}
    assert (
        b"AssertionError"
        in run_python(tmp_path, python.counterexample(result.counterexample)).stderr
    )


def test_an_objective_is_isolated_too():
    @objective
    def fragile(cluster):
        if cluster.size == 3 and cluster.edges == 2:
            os.abort()
        return cluster.edges

    report = check(fragile, axioms=["permutation-invariance"], exhaustive=3, **QUICK)
    assert sizes(report["fragile", "no-crash"]).keys() == {"SIGABRT"}
    assert report["fragile", "no-crash"].counterexample.case.graph.n == 3


@pytest.mark.parametrize("cause", ["global generator", "of its own"])
def test_a_random_score_is_blamed_on_its_true_source_and_covers_no_size(cause):
    @objective
    def noisy(cluster):
        source = random if cause == "global generator" else random.SystemRandom()
        return cluster.edges - cluster.size * (cluster.size - 1) / 4 + source.uniform(-1, 1) / 99

    report = check(noisy, axioms=["richness"], exhaustive=3, **QUICK)
    assert cause in report[noisy, "deterministic"].counterexample.violation.summary
    assert report[noisy, "richness"].exhaustive_up_to == 0


def test_an_objective_that_crashes_leaves_the_checks_that_use_it_undecided():
    @objective
    def brittle(cluster):
        assert cluster.size < 4
        return cluster.edges

    (result,) = check(bugs.components, axioms=["optimal"], objective=brittle, exhaustive=4, **QUICK)
    assert result.verdict == "inconclusive"
