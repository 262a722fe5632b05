"""`@axiom`: verdicts against brute force, the rules for ties, seeds and choices, and faults."""

import os
import signal
import sys
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product

import brute
import networkx as nx
import pytest
import table
from conjectures import (
    fixed_point,
    judged,
    no_lone_leaf,
    smallest,
    standard_consistency,
    verdicts,
    walked,
)
from tabulated import Listed

from graphaxioms.harness import axiom, check, judge, replay
from graphaxioms.harness.axioms import named
from graphaxioms.harness.axioms.among import membership
from graphaxioms.harness.axioms.axiom import Effort
from graphaxioms.harness.axioms.own import judging
from graphaxioms.harness.execution.subject import Subject
from graphaxioms.harness.search.plan import TABLE_METHODS, rows
from graphaxioms.methods import Graph, InputError, get
from graphaxioms.methods.errors import MethodFault
from graphaxioms.strategies import families

ATLAS = nx.graph_atlas_g()[1:53]  # up to 5 nodes, by nodes and then edges
SCORES = {"cpm": brute.cpm(Fraction(1, 2)), "modularity": brute.modularity}
PATH = families.path(3)
WHOLE, APART, PAIR = [[0, 1, 2]], [[0], [1], [2]], [[0, 1], [2]]
BRIEFLY = {"exhaustive": 4, "examples": 0, "corpus": False, "jobs": 1}


def first_refuting(method, holds):
    for G in ATLAS:
        if not any(holds(G, answer) for answer in brute.optima(G, SCORES[method])[1]):
            return "refuted", len(G), len(G.edges), "proven"
    return None


def test_a_lone_leaf_is_found_where_brute_force_finds_one():
    found = smallest(walked("cpm", no_lone_leaf, 5))
    assert found == first_refuting("cpm", no_lone_leaf) == ("refuted", 4, 3, "proven")
    holding = walked("modularity", no_lone_leaf, 5)
    assert (holding.verdict, holding.exhaustive_up_to) == ("unrefuted", 5)
    answers = [(G, c) for G in ATLAS for c in brute.optima(G, brute.modularity)[1]]
    assert holding.cases == len(answers)
    assert all(no_lone_leaf(*answer) for answer in answers)


@pytest.mark.parametrize("method", TABLE_METHODS)
@pytest.mark.parametrize("stated", [standard_consistency, fixed_point], ids=lambda a: a.name)
def test_an_axiom_of_table_1_gives_the_same_when_a_user_writes_it(method, stated):
    size = table.SMALLEST.get((method, stated.name))
    result = walked(method, stated, size[0] if size else 4)
    assert result.verdict == table.VERDICTS[method, stated.name]
    assert smallest(result) == (size and ("refuted", *size, "proven"))


@axiom
def is_whole(G, clustering):
    return len(clustering) == 1


@axiom
def is_whole_by_choice(G, clustering, choose):
    return len(clustering) == choose([1])


@pytest.mark.parametrize(
    ("answers", "plainly", "by_choice"),
    [
        ([[WHOLE]], None, None),
        ([[APART]], "refuted", "refuted"),
        ([[APART, WHOLE]], "tie-dependent", "tie-dependent"),
        ([[APART, PAIR]], "refuted", "tie-dependent"),
        ([[APART], [APART]], "refuted", "refuted"),
        ([[APART], [WHOLE]], "tie-dependent", "tie-dependent"),
        ([[APART], [PAIR]], "refuted", "tie-dependent"),
        ([[APART], [APART, WHOLE]], "tie-dependent", "tie-dependent"),
    ],
)
def test_a_refutation_holds_however_ties_and_seeds_fall(answers, plainly, by_choice):
    """`answers` has those of the even seeds, and then those of the odd ones."""
    method = Listed(listing=lambda _, seed: answers[seed % len(answers)], seeded=len(answers) > 1)
    for stated, expected in (is_whole, plainly), (is_whole_by_choice, by_choice):
        assert min(verdicts(method, stated, PATH), key=lambda v: v.rank, default=None) == expected


@pytest.mark.parametrize("declared", [{"seeded": True}, {"label_free": False}, {}], ids=str)
def test_no_size_is_covered_where_labels_or_seeds_may_matter(declared):
    method = Listed(listing=lambda graph, seed: [graph.components()], **declared)
    stated = axiom(lambda G, clustering: len(G) < 3, label_free=bool(declared))
    result = walked(method, stated, 3)
    assert (result.exhaustive_up_to, smallest(result)) == (0, ("refuted", 3, 0, "local"))


def test_every_way_to_choose_is_a_case_unless_it_runs_out_of_options():
    seen = []

    @axiom
    def chooses(G, clustering, choose):
        first = choose(range(4))
        with suppress(Exception):
            seen.append((first, choose(range(first))))
        return seen[-1] != (3, 1)

    cases = judged("nodes", chooses, PATH)
    assert seen == [(a, b) for a, b in product(range(4), repeat=2) if b < a]
    assert [case.detail("choices") for case, _ in cases] == [f"{a} {b}" for a, b in seen]
    assert [case.detail("choices") for case, violation in cases if violation] == ["3 1"]


def test_with_never_an_option_it_holds_vacuously():
    result = walked("nodes", axiom(lambda G, c, choose: choose([]), label_free=True), 3)
    assert (result.verdict, "vacuously" in " ".join(result.notes)) == ("unrefuted", True)


def test_too_many_ways_to_choose_leave_a_size_uncovered(monkeypatch):
    monkeypatch.setitem(judging._MOST_WAYS, Effort.ALL, 3)
    result = walked("nodes", axiom(lambda G, c, choose: choose(G) >= 0, label_free=True), 5)
    assert (result.verdict, result.exhaustive_up_to) == ("unrefuted", 3)


def test_choices_past_the_first_ways_are_drawn_and_then_lowered():
    @axiom
    def far_off(G, clustering, choose):
        first, *_ = (choose(range(1000)) for _ in range(3))
        return len(G) < 3 or first < 300

    found = walked("nodes", far_off, 0, graph=nx.empty_graph(4)).counterexample
    assert (found.case.graph, found.case.detail("choices")) == (Graph(3), "300 0 0")


def test_a_weighted_axiom_gets_exact_weights_and_covers_no_size():
    @axiom(weighted=True, label_free=True)
    def is_light(G, clustering):
        weights = [weight for _, _, weight in G.edges(data="weight")]
        assert all(type(weight) is Fraction and weight > 0 for weight in weights), "inexact"
        return max(weights, default=1) <= 1

    result = walked("cpm", is_light, 3)
    assert (result.exhaustive_up_to, smallest(result)) == (0, ("refuted", 2, 1, "local"))
    assert "inexact" not in result.counterexample.violation.summary
    assert walked("ikc", is_light, 3).verdict == "not-applicable"


def test_the_method_is_asked_about_the_graph_as_it_is_at_that_moment():
    @axiom
    def edits_and_undoes(G, clustering, method):
        G.add_edge(0, 1)
        holds = clustering in method(G)
        G.remove_edge(0, 1)
        return holds

    assert verdicts("components", edits_and_undoes, Graph(2)) == {"refuted"}


def test_a_method_that_may_see_labels_gets_those_of_the_axiom():
    @axiom
    def ignores_names(G, clustering, method):
        named = [set(map(str, cluster)) for cluster in clustering]
        return named in method(nx.relabel_nodes(G, str))

    def by_type(G):
        return [set(G)] if 0 in G else [{v} for v in G]

    assert verdicts(by_type, ignores_names, PATH) == {"refuted"}


def catches(G, clustering, method):
    try:
        return bool(list(method(nx.cycle_graph(5))))
    except Exception:
        return False


def crashes_on_a_cycle(G):
    assert len(G.edges) != 5 or len(G) != 5
    return [set(G)]


def test_a_crash_is_the_methods_even_if_the_axiom_catches_it():
    subject, stated = Subject(get(crashes_on_a_cycle)), axiom(catches)
    (case,) = stated.cases(subject, PATH, Effort.ALL)
    with pytest.raises(MethodFault):
        stated.judge(subject, case)
    report = check(crashes_on_a_cycle, axioms=[catches], **BRIEFLY)
    assert {r.axiom: r.verdict for r in report} == {
        "catches": "inconclusive",
        "no-crash": "refuted",
    }


def raises(G, clustering=None):
    return 1 / (len(G) - 3) < 9


def exits(G, clustering=None):
    return len(G) < 3 or sys.exit(0)


def changes(G, clustering=None):
    return len(G) < 3 or G.add_edge(0, 2) or True


def reads_labels(G, clustering=None):
    return len(G) < 3 or not G.degree[0]


def is_lazy(G, clustering=None):
    return (False for _ in G)


def forgets_to_return(G, clustering=None):
    all(False for _ in G)


def hangs(G, clustering=None):
    while len(G) == 3:
        pass
    return True


def dies(G, clustering=None):
    return len(G) < 3 or os.kill(os.getpid(), signal.SIGKILL)


SAID = {
    raises: r"raised an error, on the graph with 3 nodes(?s:.*)in raises(?s:.*)ZeroDivisionError",
    exits: r"raised an error(?s:.*)SystemExit",
    changes: "changed its graph's edges",
    reads_labels: "depends on the names",
    is_lazy: "returned a value of type generator",
    forgets_to_return: "returned None",
}


@pytest.mark.parametrize("faulty", SAID)
def test_a_faulty_axiom_gets_no_verdict(faulty):
    with pytest.raises(InputError, match=f"no verdict, as the axiom .*{SAID[faulty]}"):
        walked("nodes", axiom(faulty, label_free=True), 4)


@pytest.mark.parametrize("faulty", SAID)
def test_a_faulty_predicate_gets_no_verdict(faulty):
    contains = membership(Subject(among(faulty)))
    with pytest.raises(InputError, match=f"no verdict, as the predicate .*{SAID[faulty]}"):
        [contains(graph) for graph in (Graph(3), Graph(3, ((0, 1),)), Graph(3, ((1, 2),)))]


def among(predicate):
    return rows(["nodes"], [], [], predicate)[0].target.method


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"axioms": [hangs]}, "the axiom hangs failed.*longer --timeout"),
        ({"axioms": [dies]}, "the axiom dies failed.*SIGKILL"),
        ({"axioms": ["fixed-point"], "among": dies}, "the predicate .*dies failed.*SIGKILL"),
    ],
)
def test_a_statement_that_costs_a_worker_gets_no_verdict(settings, said):
    with pytest.raises(InputError, match=f"no verdict, as {said}"):
        check("nodes", timeout=0.02, **settings, **BRIEFLY)


def insist(holds):
    assert holds, "too large"


def asserts_in_a_helper(G, clustering, most=2):
    insist(len(G) <= most)


@pytest.mark.parametrize("function", [asserts_in_a_helper, partial(asserts_in_a_helper, most=2)])
def test_an_axiom_that_asserts_need_not_return(function):
    assert verdicts("nodes", axiom(function), Graph(2)) == set()
    ((_, violation),) = judged("nodes", axiom(function), PATH)
    assert "too large" in violation.summary


@pytest.mark.parametrize("function", [lambda G: 0, lambda G, method: 0, lambda G, c, chose: 0, 7])
def test_a_function_with_the_wrong_parameters_is_refused(function):
    with pytest.raises(InputError, match="axiom"):
        axiom(function)


def test_no_axiom_passes_for_a_built_in_one_or_for_another():
    assert named(fixed_point).name == "conjectures.py:fixed-point"
    assert named(axiom(raises, name="agrees-with:cpm")).name.endswith(".py:agrees-with:cpm")
    with pytest.raises(InputError, match="two axioms are called raises"):
        check("nodes", axioms=[raises, axiom(exits, name="raises")])


CLAIMING = """
from graphaxioms.methods import algorithm

def is_whole(G, clustering):
    return len(clustering) == 1

@algorithm(satisfies=[is_whole])
def cluster(G):
    return [set(G)]
"""


def test_a_claim_is_the_same_axiom_when_its_file_is_loaded_again(tmp_path):
    """As `replay` and pytest load it."""
    (path := tmp_path / "claiming.py").write_text(CLAIMING)
    (row,) = rows([text := f"{path}:cluster"], get(text).claims, [])
    assert [stated.name for stated in row.axioms] == [row.claims[-1].name] == ["is-whole"]


STORED = """
import pathlib
pathlib.Path("imported").touch()

def fixed_point(G, clustering, choose):
    return choose(range(len(G))) < 2
"""


def test_a_stored_case_is_replayed_with_its_axiom_and_only_listed_without(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stated.py").write_text(STORED)
    given = {"axioms": ["stated.py:fixed_point"], "reports": "reports"}
    (result,) = check("nodes", **given, **BRIEFLY)
    found = result.counterexample
    assert (result.axiom, found.case.detail("choices")) == ("stated.py:fixed-point", "2")
    assert replay("nodes", **given).results[0].replayed == {found.id: True}
    assert judge("nodes", given["axioms"][0], found.case.to_json()) == found.violation
    (tmp_path / "imported").unlink()
    monkeypatch.delitem(sys.modules, "stated", raising=False)
    left = replay("nodes", reports="reports")["nodes", result.axiom]
    assert (left.verdict, found.id in left.notes[0]) == ("inconclusive", True)
    assert not (tmp_path / "imported").exists()
