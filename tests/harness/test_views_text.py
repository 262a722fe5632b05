"""One method's report leads with broken claims, and loses no case and no qualifier."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from graphaxioms.harness.model.case import Case
from graphaxioms.harness.model.results import (
    Counterexample,
    Note,
    Panel,
    Report,
    Result,
    Topic,
    Verdict,
    Violation,
)
from graphaxioms.harness.store import corpus, latest
from graphaxioms.harness.views import text
from graphaxioms.methods import Graph

SEEDS = Note("with the seeds 0 to 4", Topic.SCOPE)


def failing(axiom, *nodes, verdict=Verdict.REFUTED, minimal="local", **more):
    violation = Violation(verdict, f"The proof for {axiom}.", (Panel("graph"),))
    found = (Counterexample("m.py:f", axiom, Case(Graph(n)), violation, minimal) for n in nodes)
    return Result("m.py:f", axiom, verdict, counterexamples=tuple(found), **more)


REPORT = Report(
    (
        failing("richness", 2, notes=(SEEDS,), minimal="proven"),
        failing("fixed-point", 3, 4, notes=(SEEDS,), cases=5, skipped=2),
        failing("optimal", 5, verdict=Verdict.TIE_DEPENDENT, cases=9, claimed=True),
        Result("m.py:f", "terminates", Verdict.UNREFUTED, True, 70, cut_short=True, notes=(SEEDS,)),
        failing("no-crash", 6, claimed=True),
    )
)


@pytest.fixture
def stored(cli):
    latest.save(Path("reports"), REPORT)
    return corpus.located_report(Path("reports"), REPORT)


def proofs(shown):
    return re.findall(r"The proof for (\S+)\.", shown)


def test_a_broken_claim_comes_first_and_each_other_case_has_a_command(cli, stored):
    shown = text.report(stored)
    assert shown.startswith("m.py:f breaks no-crash ")
    assert proofs(shown) == ["no-crash"]
    lines = re.findall(r"(?m)^(\S+) .*graphaxioms (show \w+)  +(\d) nodes", shown)
    assert [nodes for _, _, nodes in lines] == list("2345")
    for axiom, command, nodes in lines:
        case = cli(*shlex.split(command)).stdout
        assert (proofs(case), f": {nodes} nodes" in case) == ([axiom], True)


def test_each_line_has_its_own_qualifiers_in_place_or_as_footnotes(stored):
    shown = text.report(stored)
    footnotes = dict(re.findall(r"(?m)^\[(\w)\] +(.*)", shown))
    assert shown.count(SEEDS) == 1
    expected = {
        "richness": {"smallest possible", SEEDS},
        "fixed-point": {"not proven smallest", "2 of 7 cases skipped", SEEDS},
        "optimal": {"not proven smallest", "no firm refutation in 9 cases"},
        "terminates": {"the time budget made the search smaller", SEEDS},
    }
    for axiom, qualifiers in expected.items():
        said, marks = re.search(rf"(?m)^{axiom} (.*) \[(.*)\]$", shown).groups()
        assert {*said.split("; ")[1:], *map(footnotes.get, marks.split(","))} == qualifiers


def test_a_case_is_in_full_if_it_is_unstored_named_or_alone(stored):
    assert proofs(text.report(REPORT)) == ["no-crash", "richness", *["fixed-point"] * 2, "optimal"]
    assert proofs(text.report(stored, all_named=True)) == proofs(text.report(REPORT))
    assert proofs(text.report(replace(stored, results=stored.results[2:4]))) == ["optimal"]


def test_the_command_line_shows_the_axioms_that_were_named(cli):
    words = "--axiom", "richness", "--axiom", "fixed-point", "--exhaustive", 4, "--examples", 0
    assert cli("check", "ikc", *words).stdout.count("ikc breaks ") == 2
