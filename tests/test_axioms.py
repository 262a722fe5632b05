"""Each axiom as a property of methods: it holds for some on drawn graphs, and fails for others.

A failure is shown by a stored or a planted case, so no outcome depends on the luck of a draw.
"""

import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from unittest.mock import patch

import planted
import pytest
import table
from hypothesis import example, given, settings
from hypothesis import strategies as st

from graphaxioms.harness.axioms import AXIOMS
from graphaxioms.harness.axioms.axiom import Effort
from graphaxioms.harness.execution.subject import Subject
from graphaxioms.harness.model.results import Counterexample, Panel, Verdict, Violation
from graphaxioms.harness.store import corpus
from graphaxioms.harness.views import python
from graphaxioms.methods import get, objective
from graphaxioms.methods.errors import OutsideDomain, TooLarge
from graphaxioms.strategies import families

#: The methods for which each axiom is a theorem or a claim, beside those of Table 1.
HOLDS = {
    "permutation-invariance": ["modularity", "compactness"],
    "scale-invariance": ["modularity", "compactness"],
    "weighted-richness": ["cpm", "adaptive-scale:M=0"],
    "monotonicity": ["cpm", "adaptive-scale"],
    "locality": ["cpm", "compactness"],
    "continuity": ["cpm", "adaptive-scale"],
    "vertex-optimality": ["p-median", "pd-clustering"],
    "terminates": ["ikc"],
    "no-crash": ["ikc", "modularity"],
    "valid-partition": ["ikc", "modularity"],
    "deterministic": ["lexdfs"],
    "input-unchanged": ["ikc", planted.components],
    "connected-clusters": ["components", "modularity"],
    "label-invariance": ["modularity", planted.components],
    "weight-scale-invariance": ["modularity"],
    "reported-score": ["lexdfs"],
    "optimal": [get("potts", objective="modularity")],
    "gamma-separation": ["cpm"],
    "gamma-connectivity": ["cpm"],
    "uniform-gamma-density": ["cpm"],
    "subset-optimality": ["cpm"],
    "kleinberg-consistency": ["cpm"],
    "disjoint-copy-invariance": ["cpm"],
}
#: The verdict that each of these has in the corpus.
STORED = {cell: verdict for cell, verdict in table.VERDICTS.items() if verdict != "unrefuted"} | {
    ("cpm", "scale-invariance"): "refuted",
    ("compactness", "weighted-richness"): "tie-dependent",
    ("modularity", "monotonicity"): "refuted",
    ("modularity", "locality"): "refuted",
    ("components", "continuity"): "persistent",
    ("sum-of-squares", "vertex-optimality"): "refuted",
}
#: A method that breaks each of these on a path of four nodes.
PLANTED = {
    "permutation-invariance": objective(lambda cluster, G: cluster.volume * max(cluster.nodes)),
    "terminates": planted.hangs,
    "no-crash": planted.crashes,
    "valid-partition": planted.drops_a_cluster,
    "deterministic": planted.alternates,
    "input-unchanged": planted.removes_edges,
    "connected-clusters": planted.by_degree,
    "label-invariance": planted.by_position,
    "weight-scale-invariance": planted.heavy_edges,
    "reported-score": planted.counts_edges,
    "optimal": planted.counts_edges,
    "gamma-separation": get("nodes", objective="cpm"),
    "gamma-connectivity": get("components", objective="cpm:gamma=2/3"),
    "uniform-gamma-density": get("components", objective="cpm"),
    "subset-optimality": get("nodes", objective="cpm"),
    "kleinberg-consistency": planted.by_strength,
    "disjoint-copy-invariance": "modularity",
}

TABLE = [cell for cell, verdict in table.VERDICTS.items() if verdict == "unrefuted"]
BEYOND = [(method, name) for name, methods in HOLDS.items() for method in methods]
CORPUS = corpus.load(None)


def test_every_axiom_has_a_method_that_keeps_it_and_one_that_breaks_it():
    assert {name for _, name in TABLE + BEYOND} == set(AXIOMS)
    assert {name for _, name in STORED} | set(PLANTED) == set(AXIOMS)


def assert_holds(method, name, data, most_nodes):
    subject, axiom = Subject(get(method)), AXIOMS[name]
    graph = data.draw(axiom.inputs(subject.method).draws(subject.method, 1, most_nodes))
    for case in axiom.cases(subject, graph, Effort.SAMPLE):
        try:
            assert axiom.judge(subject, case) is None, case
        except OutsideDomain:
            assert not case.graph.total_weight  # modularity is then 0/0


@pytest.mark.parametrize(("method", "name"), TABLE)
@given(data=st.data())
def test_a_cell_of_table_1_holds(method, name, data):
    assert_holds(method, name, data, most_nodes=10)


@pytest.mark.parametrize("name", table.AXIOMS)
@given(gamma=st.fractions(Fraction(1, 50), Fraction(49, 50), max_denominator=50), data=st.data())
def test_cpm_holds_at_any_resolution(name, gamma, data):
    assert_holds(f"cpm:gamma={gamma}", name, data, most_nodes=9)


@pytest.mark.parametrize(("method", "name"), BEYOND)
@settings(max_examples=12)
@given(data=st.data())
def test_another_axiom_holds(method, name, data):
    assert_holds(method, name, data, most_nodes=7)


@pytest.mark.parametrize(("method", "name"), STORED)
def test_a_stored_case_fails(method, name):
    best = min((c for c in CORPUS if (c.method, c.axiom) == (method, name)), key=lambda c: c.rank)
    violation = AXIOMS[name].judge(Subject(get(method, engine="maxsat")), best.case)
    assert violation.verdict == STORED[method, name]
    if name in table.AXIOMS:
        assert best.minimal == ("proven" if violation.verdict == "refuted" else "local")


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_method_fails(name):
    subject, axiom = Subject(get(PLANTED[name])), AXIOMS[name]
    cases = axiom.cases(subject, families.path(4), Effort.SAMPLE)
    assert "refuted" in {found.verdict for case in cases if (found := axiom.judge(subject, case))}


def script_fails(method, name, case, violation):
    """Whether the script that `show --as python` would print for this case raises an error."""
    if violation is None:  # as once the fault is mended, when an optimum is the one to beat
        best = method.aim and method.aim.answers(case.graph).first.clustering
        violation = Violation(Verdict.REFUTED, "", (Panel("better", best),))
    origin = replace(method.origin, source=planted.__file__)
    found = Counterexample(method.name, name, case, replace(violation, largest=64), origin=origin)
    script = python.counterexample(found)
    assert "from graphaxioms" not in script
    # Its watchdog would end this process, and other hash seeds have a test of their own.
    code = compile(re.sub(r"faulthandler\.\w+\(.*\)", "pass", script), "script.py", "exec")
    with patch("subprocess.run"):
        try:
            exec(code, {"__name__": "__main__", "__file__": "script.py"})
        except Exception:
            return True
    return False


@pytest.mark.parametrize("name", [name for name, axiom in AXIOMS.items() if axiom.script])
def test_a_script_fails_exactly_when_the_judge_finds_a_violation(name):
    axiom, seen = AXIOMS[name], set()
    usual = planted.by_density if name in table.LIMIT_AXIOMS else planted.by_edge_count
    subject = Subject(get(PLANTED.get(name, usual)))
    method, inputs = subject.method, axiom.inputs(subject.method)

    def agree(cases):
        """On the last case that breaks the axiom, and the last that does not."""
        judged = {}
        for case in cases:
            with suppress(TooLarge):
                violation = axiom.judge(subject, case)
                judged[bool(violation)] = case, violation
        for fails, (case, violation) in judged.items():
            assert script_fails(method, name, case, violation) == fails, case
        seen.update(judged)

    if inputs.draws:

        @settings(max_examples=8)
        @given(inputs.draws(method, 2, 4 if name == "richness" else 6))
        @example(families.path(4))
        @example(families.cycle(4))
        def agree_on(graph):
            agree(axiom.cases(subject, graph, Effort.SAMPLE))

        agree_on()
    else:
        agree(islice(inputs.always(method), 6))
    assert seen == {True, False}
