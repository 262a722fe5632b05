"""A fault of a claim is told of during the search, and only what is reported is left standing."""

from contextlib import suppress

import pytest

from graphaxioms.harness import check
from graphaxioms.harness.model.events import Found, Suspected
from graphaxioms.harness.views.announcements import Announcer
from graphaxioms.methods.algorithms.procedure import Procedure

SMALL = {"exhaustive": 4, "examples": 0, "corpus": False}


def crashing(graph):
    if len(graph.edges) > 1:
        raise KeyError("\x1b[2J")
    return graph.components()


def standings(lines):
    return [line.split(":")[0] for line in lines]


@pytest.fixture(scope="module")
def crash():
    return check(Procedure(name="planted", cluster=crashing), axioms=["no-crash"], **SMALL)


def test_a_claim_is_suspected_and_then_confirmed_without_a_terminal(cli):
    words = "check", "ikc", "--no-corpus", "--exhaustive", 4, "--examples", 0
    run = cli(*words, "--axiom", "richness", "--require", "fixed-point")
    suspected, confirmed = run.stderr.splitlines()
    assert suspected.startswith("suspected, not yet confirmed: ikc may break fixed-point on ")
    assert confirmed.startswith("confirmed: ikc breaks fixed-point [ab9002c2: 4 nodes, 2 edges]")


def test_lines_come_before_the_search_ends_and_stay_text():
    told = []
    check(
        Procedure(name="planted", cluster=crashing),
        "nodes",
        axioms=["no-crash"],
        announce=told.append,
        progress=lambda doing, done=None: told.append("progress"),
        **SMALL,
    )
    lines = [line for line in told if line != "progress"]
    assert standings(lines) == ["suspected, not yet confirmed", "confirmed"]
    assert told[-1] == "progress"
    assert all(line.isprintable() and "KeyError" in line for line in lines)


def test_a_suspicion_is_taken_back_if_the_run_is_interrupted(crash):
    lines, suspect = [], Suspected(crash.results[0].counterexample)
    with suppress(KeyboardInterrupt), Announcer(lines.append, ["no-crash"]) as announcer:
        announcer(suspect)
        announcer(suspect)
        raise KeyboardInterrupt
    assert standings(lines) == ["suspected, not yet confirmed", "not confirmed, so no verdict"]


def test_what_the_results_lack_is_taken_back(crash):
    found, lines = crash.results[0].counterexample, []
    for event in Suspected(found), Found(found, (), True):
        with Announcer(lines.append, ["no-crash"]) as announcer:
            announcer(event)
            announcer.settle([])
    assert standings(lines[1::2]) == ["not confirmed, so no verdict", "withdrawn, so no verdict"]
