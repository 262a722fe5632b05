"""Which tests of `parametrize_with_axioms` share a search, and what each then comes to."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

CONFTEST = """
import json, os
from graphaxioms.harness import testing

def logged(table, plan, session, run=testing.run):
    test = os.environ["PYTEST_CURRENT_TEST"].partition("::")[2].partition("[")[0]
    with open("searches", "a") as log:
        print(json.dumps([test, [axiom.name for axiom in table[0].axioms], plan.budget]), file=log)
    if test == "test_error":
        raise RuntimeError("out of luck")
    return run(table, testing.replace(plan, exhaustive=2, examples=0), session=session)

testing.run = logged
"""

SUITE = """
import itertools, os, pytest
from graphaxioms.harness import parametrize_with_axioms

BROKEN = False
built_in = parametrize_with_axioms(["nodes"], corpus=False)

def mine(G):
    if BROKEN and len(G) == 2:
        raise IndexError
    return [G]

def fickle(G, calls=itertools.count()):
    return [G] if next(calls) % 2 else [[node] for node in G]

@pytest.fixture(scope="module", params=[1, 2])
def for_the_module(request): ...

@pytest.fixture
def for_each_test(): ...

@built_in
@pytest.mark.parametrize("other", ["a", "b"])
def test_parameters(axiom_check, other, for_the_module, monkeypatch): axiom_check()

@built_in
def test_own_fixture(axiom_check, for_each_test): axiom_check()

@built_in
def test_knows_its_claim(axiom_check, request): axiom_check()

@built_in
def test_twice(axiom_check): axiom_check(), axiom_check()

@built_in
def test_error(axiom_check): axiom_check()

@built_in
def test_environment(axiom_check):
    axiom_check()
    os.environ["LEFT_BEHIND"] = "1"

@parametrize_with_axioms(["nodes"], expected_failures={("nodes", "no-crash"): ""}, corpus=False)
def test_expected(axiom_check): axiom_check()

@parametrize_with_axioms([fickle], corpus=False)
def test_fickle(axiom_check): axiom_check()

@parametrize_with_axioms([mine], corpus=False)
def test_variable(axiom_check):
    global BROKEN
    axiom_check()
    BROKEN = True
"""
THREE = ["no-crash", "valid-partition", "deterministic"]
ALONE = [[axiom] for axiom in THREE]


def run_pytest(folder, *options):
    command = [sys.executable, "-m", "pytest", "--junitxml=junit.xml", "--basetemp=temp", *options]
    subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    cases = ElementTree.parse(folder / "junit.xml").iter("testcase")
    return [
        (case.get("name"), "".join(p.get("message") for p in case if p.tag != "properties"))
        for case in cases
    ]


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    """For a test function: each search's axioms, each one's budget, and what each test said."""
    folder = tmp_path_factory.mktemp("suite")
    (folder / "conftest.py").write_text(CONFTEST)
    (folder / "test_mine.py").write_text(SUITE)
    outcomes = run_pytest(folder, "-k", " or ".join(THREE))
    log = list(map(json.loads, (folder / "searches").read_text().splitlines()))
    return lambda test: (
        [axioms for name, axioms, _ in log if name == test],
        [budget for name, _, budget in log if name == test],
        [said for name, said in outcomes if name.startswith(f"{test}[")],
    )


def test_only_tests_that_are_set_up_alike_share(suite):
    assert suite("test_parameters") == ([THREE] * 4, [120] * 4, [""] * 12)
    assert suite("test_own_fixture") == suite("test_knows_its_claim") == (ALONE, [60] * 3, [""] * 3)
    assert suite("test_twice")[0] == [THREE, *ALONE]
    assert suite("test_environment")[0] == [THREE, THREE]
    assert suite("test_expected")[:2] == ([THREE[:1], THREE[1:]], [float("inf"), 120])


def test_each_test_has_its_own_outcome(suite):
    searches, _, said = suite("test_fickle")
    assert (searches, said[:2], "breaks deterministic" in said[2]) == ([THREE], ["", ""], True)
    assert suite("test_error")[2] == ["RuntimeError: out of luck"] * 3


def test_a_changed_variable_is_searched_anew_and_a_crash_fails_all_that_share(suite):
    searches, _, said = suite("test_variable")
    assert (searches, said[0]) == ([THREE, THREE], "")
    assert all("IndexError" in message for message in said[1:])


ACROSS_WORKERS = """
import os, pathlib, time, pytest
from graphaxioms.harness.pytest_plugin import Sharing

def work():
    with open("workers", "a") as log:
        print(os.getpid(), file=log)
    if len(pathlib.Path("workers").read_text().split()) == 1:
        if not os.fork():  # a child that outlives the holder of the lock, until the work is done
            os.closerange(0, 3)
            for _ in range(600):
                if len(pathlib.Path("workers").read_text().split()) > 1:
                    break
                time.sleep(0.05)
            else:
                pathlib.Path("lock was kept").touch()
            os._exit(0)
        os._exit(1)
    return os.getpid()

@pytest.mark.parametrize("number", range(4))
def test_it(request, number):
    assert str(Sharing(request).once("key", work)) == open("workers").read().split()[1]
"""


def test_workers_share_and_survive_the_death_of_the_first(tmp_path):
    (tmp_path / "test_mine.py").write_text(ACROSS_WORKERS)
    said = [message for _, message in run_pytest(tmp_path, "-n2")]
    assert sorted(map(bool, said)) == [False, False, False, True]
    assert len((tmp_path / "workers").read_text().split()) == 2
    assert not (tmp_path / "lock was kept").exists()
