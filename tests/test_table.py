"""The search reproduces Table 1 from nothing."""

import json

import pytest
from table import AXIOMS, SMALLEST, VERDICTS

from graphaxioms.harness import check
from graphaxioms.harness.store import corpus
from graphaxioms.methods.method import CONSISTENCY

SCREENED = {*CONSISTENCY, "fixed-point"}


def test_the_command_computes_the_table_and_stores_what_is_committed(cli, tmp_path):
    run = cli("check", "--no-corpus", "--json")
    assert run.exit_code == 0
    results = {(r["method"], r["axiom"]): r for r in json.loads(run.stdout)["results"]}
    assert {cell: result["verdict"] for cell, result in results.items()} == VERDICTS
    for result in results.values():
        if result["verdict"] == "unrefuted":
            is_cheap = result["method"] == "cpm" and result["axiom"] in SCREENED
            assert result["exhaustive_up_to"] == 7 + is_cheap
        elif result["verdict"] == "refuted":
            found = result["counterexample"]
            assert found["minimal"] == "proven"
            assert result["exhaustive_up_to"] == found["case"]["graph"]["nodes"] - 1
    stored = list((tmp_path / "reports").glob("corpus/*/*/*.json"))
    assert len(stored) == 21
    for path in stored:
        committed = corpus.SHIPPED / path.relative_to(tmp_path / "reports")
        assert path.read_text() == committed.read_text()


@pytest.mark.parametrize(("method", "axiom"), SMALLEST)
def test_random_search_alone_reaches_the_fewest_nodes(method, axiom):
    result = check(method, axioms=[axiom], exhaustive=0, examples=1000, corpus=False)[method, axiom]
    assert result.verdict == "refuted"
    assert result.counterexample.case.graph.n == SMALLEST[method, axiom][0]
    assert (result.counterexample.minimal, result.exhaustive_up_to) == ("local", 0)


def test_cpm_at_a_small_resolution_fails_nothing():
    report = check("cpm:gamma=1/1000", axioms=AXIOMS, exhaustive=6, examples=30)
    assert [result.verdict for result in report] == ["unrefuted"] * 7


def test_maxsat_alone_gives_the_same_results():
    settings = {"axioms": AXIOMS, "exhaustive": 5, "examples": 0, "corpus": False}
    on_maxsat = check("cpm", "modularity", engine="maxsat", **settings)
    for one, other in zip(check("cpm", "modularity", **settings), on_maxsat, strict=True):
        assert (one.verdict, one.exhaustive_up_to) == (other.verdict, other.exhaustive_up_to)
        assert [c.rank for c in one.counterexamples] == [c.rank for c in other.counterexamples]
