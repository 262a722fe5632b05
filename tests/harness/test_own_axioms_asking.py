"""What an axiom learns from `method` and `score` is what a direct call would tell it."""

import json
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphaxioms.harness import axiom, check, replay
from graphaxioms.harness.axioms import named
from graphaxioms.harness.axioms.axiom import Effort
from graphaxioms.harness.axioms.own import judging
from graphaxioms.harness.axioms.own.asking import read_for
from graphaxioms.harness.execution.subject import Subject
from graphaxioms.harness.model.case import Case
from graphaxioms.methods import Graph, InputError, get, objective
from graphaxioms.methods.errors import TooLarge
from graphaxioms.strategies import families

QUICK = {"exhaustive": 4, "examples": 0}


def whole(G):
    return [set(G)]


def is_broken(function, method="cpm", graph=families.path(3)):  # noqa: B008
    subject = Subject(get(method))
    case = Case(graph, subject.answers(graph, 0).first.clustering)
    return bool(named(function).judge(subject, case))


@pytest.mark.parametrize(
    "holds",
    [
        lambda G, clustering, method: method(G) == method(G.copy()),
        lambda G, clustering, method: method(G) != method(nx.complement(G)),
        lambda G, clustering, method: method(G) == [[{1, 2}, {0}], [{2}, {0, 1}], [{0, 1, 2}]],
        lambda G, clustering, method: method(G).count(clustering[::-1]) == 1,
        lambda G, clustering, method: clustering == clustering[::-1],
        lambda G, clustering, method: set() in method(nx.Graph()),
    ],
)
def test_answers_compare_whatever_their_order(holds):
    assert not is_broken(holds)
    assert is_broken(lambda G, clustering, method: not holds(G, clustering, method))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(6, 9) | st.integers(-4, -1))))
def test_a_function_gets_the_names_and_the_order_of_neighbours(edges):
    H = nx.Graph((np.int64(u), v) for u, v in edges)
    given = get(whole).network(read_for(get(whole), H)[1])
    assert [(v, list(given[v])) for v in given] == [(v, list(H[v])) for v in H]


@pytest.mark.parametrize("H", [nx.Graph([(0, 1, {"weight": 2})]), nx.Graph([(0.5, 1.5)])])
def test_what_a_function_would_not_be_given_decides_nothing(H):
    with pytest.raises(TooLarge):
        is_broken(lambda G, clustering, method: bool(method(H)), whole)
    assert not is_broken(lambda G, clustering, method: bool(method(H)), "components")


def test_a_graph_that_no_method_takes_is_the_axioms_fault_even_if_it_is_caught():
    def careless(G, clustering, method):
        try:
            return bool(method(G.to_directed()))
        except Exception:
            return False

    with pytest.raises(InputError, match=r"no verdict.*DiGraph"):
        is_broken(careless)


def test_scores_that_differ_by_rounding_tie():
    @objective
    def tenths(cluster):
        return 0.1 * cluster.size

    def every_answer_scores_the_same(G, clustering, method, score):
        scores = [score(G, answer) for answer in method(G)]
        assert len(set(map(float, scores))) > 1
        return all(one == scores[0] and not one > scores[0] for one in scores)

    assert not is_broken(every_answer_scores_the_same, tenths, Graph(6))


def test_small_scores_do_not_tie():
    def whole_wins(G, clustering, score):
        H = nx.Graph((u, v, {"weight": Fraction(1, 10**10)}) for u, v in G.edges)
        return score(H, nx.connected_components(H)) > score(H, [{v} for v in H])

    assert not is_broken(whole_wins, "surprise", families.matching(4))


def test_choices_without_end_leave_a_graph_undecided(monkeypatch):
    def wanders(G, clustering, choose):
        while choose([False, True]):
            pass
        return True

    monkeypatch.setattr(judging, "_MOST_CHOOSING", 1000)
    with pytest.raises(TooLarge, match="too many ways"):
        list(axiom(wanders).cases(Subject(get("cpm")), Graph(1), Effort.ALL))


def test_an_axiom_may_leave_its_assertions_to_another():
    @axiom
    def is_whole(G, clustering):
        assert len(clustering) == 1

    def calls_it(G, clustering):
        is_whole(G, clustering)

    assert [is_broken(calls_it, method) for method in ("components", "nodes")] == [False, True]


def test_a_case_is_replayed_only_under_the_objective_that_it_was_found_by(tmp_path):
    settings = {"axioms": ["gamma-separation"], "reports": tmp_path}
    low, high = (f"cpm:gamma={Fraction(tenths, 10)}" for tenths in (1, 9))
    (result,) = check("modularity", objective=low, **settings, **QUICK)
    found = result.counterexample
    assert f"scored by {low}" in found.notes
    (own,) = check("modularity", **settings, **QUICK)
    assert (own.verdict, own.replayed) == ("unrefuted", {})
    assert replay("modularity", objective=high, **settings).results[0].replayed == {}
    assert replay("modularity", **settings).results[0].replayed == {found.id: True}


def test_two_files_axioms_of_one_name_keep_their_own_cases(cli, tmp_path):
    for name, most in ("a", 2), ("b", 9):
        source = f"@axiom(label_free=True)\ndef small(G, c): return len(G) <= {most}"
        (tmp_path / f"{name}.py").write_text(f"from graphaxioms.harness import axiom\n{source}")
    cli("check", "nodes", "--axiom", "a.py:small", "--exhaustive", 3, "--examples", 0)
    (result,) = json.loads(cli("replay", "nodes", "--axiom", "b.py:small", "--json").stdout)[
        "results"
    ]
    assert result["replayed"] == {}
    assert "a stored case is of the axiom small in a.py" in result["notes"][-1]
    assert "smallest possible; for your code as it was" in cli("list").stdout


def test_a_fixed_number_of_clusters_says_nothing_of_a_copy():
    bisection = objective(clusters=2)(lambda cluster: -cluster.cut)
    assert named("disjoint-copy-invariance").why_not_applicable(bisection)
