"""What was skipped, narrowed or only sampled never passes for more than it is."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace

import networkx as nx
import pytest

from graphaxioms.harness import axioms, check, checking, replay
from graphaxioms.harness.axioms.graph.consistency import RefinementConsistency
from graphaxioms.harness.axioms.graph.fixed_point import FixedPoint
from graphaxioms.harness.execution.pool import Pool
from graphaxioms.harness.store import corpus
from graphaxioms.methods import InputError, algorithm, get, objective
from graphaxioms.methods.algorithms.procedure import Procedure
from graphaxioms.methods.errors import FatalFault, OutsideDomain
from graphaxioms.methods.graphs.clustering import from_clusters, singletons

WALK = {"exhaustive": 5, "examples": 0, "corpus": False}


def planted(cluster, **declared):
    return Procedure(name="planted", cluster=cluster, **declared)


def test_a_method_that_skips_every_graph_does_not_hold_vacuously():
    def refusing(graph):
        raise OutsideDomain("not this one")

    (result,) = check(planted(refusing, cut_bound=lambda n: 0), axioms=["connectivity"], **WALK)
    assert (result.verdict, result.cases) == ("inconclusive", 0)


def test_a_method_that_never_answers_does_not_hold_vacuously():
    def dying(graph):
        raise FatalFault("no-crash", "SIGABRT", "the process died")

    report = check(planted(dying), axioms=["label-invariance"], **WALK)
    assert report["planted", "label-invariance"].verdict == "inconclusive"


def test_a_size_with_no_graph_in_the_domain_does_not_refute_richness():
    def cluster(graph):
        if graph.n == 1:
            raise OutsideDomain("not this one")
        return graph.components()

    (result,) = check(planted(cluster), axioms=["richness"], **WALK)
    assert (result.verdict, result.skipped) == ("unrefuted", 1)


def test_single_edits_clear_no_size_across_a_gap_in_the_domain():
    def cluster(graph):
        if (graph.n, len(graph.edges)) == (4, 5):
            raise OutsideDomain("not this one")
        return singletons(4) if (graph.n, len(graph.edges)) == (4, 6) else (tuple(range(graph.n)),)

    (result,) = check(planted(cluster), axioms=["standard-consistency"], **WALK)
    assert (result.verdict, result.exhaustive_up_to) == ("refuted", 3)


def test_a_narrowed_domain_is_said_and_counts_only_its_own_cases():
    (result,) = check("components", axioms=["standard-consistency"], domain="connected", **WALK)
    connected = [G for G in nx.graph_atlas_g()[1:53] if nx.is_connected(G)]
    assert result.cases == sum(len(list(nx.non_edges(G))) for G in connected)
    assert "connected graphs only" in result.notes


def test_the_smallest_connected_case_is_called_no_more_than_that():
    settings = WALK | {"exhaustive": 7}
    (result,) = check("ikc", axioms=["fixed-point"], domain="connected", **settings)
    assert result.counterexample.case.size[:2] > (4, 2)
    assert (result.counterexample.minimal, result.counterexample.among) == ("proven", "connected")


def test_a_built_in_domain_cannot_be_widened():
    with pytest.raises(InputError, match="only connected"):
        get("p-median", domain="any")


def test_a_stored_case_that_is_skipped_is_not_called_fixed():
    (result,) = replay("ikc", axioms=["fixed-point"], domain="connected")
    assert result.replayed == {}


def test_one_small_pass_does_not_clear_a_limit_axiom():
    def cluster(graph):
        return from_clusters(
            part
            for nodes in graph.components()
            for part in ([nodes[:4], nodes[4:]] if len(nodes) == 8 else [nodes])
        )

    (result,) = check(planted(cluster), axioms=["pair-of-cliques"], **WALK)
    assert result.verdict == "persistent"
    assert "at k = 8, 16, 32, 64, 128." in result.counterexample.violation.summary


@pytest.mark.parametrize("axiom", ["standard-consistency", "inter-edge-consistency", "fixed-point"])
def test_a_large_network_is_shrunk_for_the_graph_axioms(axiom):
    def hubs(G):
        """A node of degree 20 or more, which no drawn graph has, draws in its neighbours."""
        hub = max(G, key=G.degree)
        near = {hub, *G[hub]} if G.degree[hub] >= 20 and len(G) > G.degree[hub] + 1 else {hub}
        odd = near if G.number_of_edges() % 2 else {hub}
        return [odd, *({node} for node in G if node not in odd)]

    network = nx.barabasi_albert_graph(500, 1, seed=1)
    (result,) = check(hubs, axioms=[axiom], graph=network, exhaustive=0, examples=0, corpus=False)
    assert (result.verdict, result.notes) == ("refuted", ("your graph breaks it",))
    assert result.counterexample.case.graph.n < 25


def test_a_crash_that_a_pool_meets_is_reported(monkeypatch):
    def cluster(graph):
        assert (graph.n, len(graph.edges)) != (5, 9)
        return graph.components()

    monkeypatch.setattr(checking, "open_pool", lambda *_: nullcontext(Pool(threads)))
    with ThreadPoolExecutor(1) as threads:
        report = check(planted(cluster), axioms=["fixed-point"], jobs=2, **WALK)
    assert report["planted", "no-crash"].counterexample.case.size[:2] == (5, 9)


def test_where_nothing_is_judged_nothing_is_covered():
    @objective
    def undefined(clusters):
        raise OutsideDomain("never")

    (result,) = check(undefined, axioms=["fixed-point"], **WALK)
    assert (result.verdict, result.cases, result.exhaustive_up_to) == ("inconclusive", 0, 0)


def test_a_size_with_no_graph_in_the_domain_is_not_the_last_one_covered():
    def cluster(graph):
        if graph.n == 5:
            raise OutsideDomain("too large")
        return graph.components()

    (result,) = check(planted(cluster), axioms=["fixed-point"], **WALK)
    assert (result.verdict, result.exhaustive_up_to) == ("unrefuted", 4)


def test_a_case_for_one_consistency_axiom_is_tried_on_those_that_it_implies(tmp_path):
    """The case is too large to be walked or drawn, and only one cell has it."""
    found = corpus.find(None, "1e2fddd5")
    method = replace(get(found.method), name="copy")
    corpus.store(tmp_path, replace(found, method="copy", axiom="inter-edge-consistency"))
    for axiom in ("standard-consistency", "refinement-consistency"):
        (result,) = check(method, axioms=[axiom], exhaustive=0, examples=0, reports=tmp_path)
        assert result.verdict == "refuted"


def test_a_row_obeys_the_implications_between_its_axioms(monkeypatch):
    weak, strong = axioms.named("inter-edge-consistency"), axioms.named("refinement-consistency")
    monkeypatch.setattr(type(strong), "cases", lambda *_: iter(()))
    monkeypatch.setattr(type(strong), "screen", lambda *_: None)
    report = check("ikc", axioms=[strong.name, weak.name], **WALK)
    assert [result.verdict for result in report] == ["refuted", "refuted"]
    # The walk had cleared that size, which the case shows to be wrong.
    assert report["ikc", strong.name].exhaustive_up_to == 0
    assert report["ikc", strong.name].counterexample.minimal == "local"


def test_outside_code_that_sees_labels_against_its_word_covers_no_size():
    def first_apart(G):
        return [v == next(iter(G)) for v in G]

    report = check(replace(get(first_apart), label_free=True), axioms=["fixed-point"], **WALK)
    assert report[first_apart, "label-invariance"].counterexample
    result = report[first_apart, "fixed-point"]
    assert (result.exhaustive_up_to, result.counterexample.minimal) == (0, "local")


def test_a_bug_in_a_screen_is_not_hidden(monkeypatch):
    monkeypatch.setattr(FixedPoint, "screen", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        check("cpm", axioms=["fixed-point"], **WALK)


@pytest.mark.parametrize(
    ("bound", "verdict"), [(lambda n: n / 40, "refuted"), (lambda n: 0, "persistent")]
)
def test_a_bound_that_is_low_on_small_graphs_is_no_way_to_pass(bound, verdict):
    method = algorithm(cut_bound=bound)(lambda G: nx.connected_components(G))
    (result,) = check(method, axioms=["connectivity"], exhaustive=3, examples=0, corpus=False)
    assert result.verdict == verdict
    assert verdict == "persistent" or result.counterexample.case.graph.n == 40


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"cut_bound": 3}, "must be a function"),
        ({"cut_bound": lambda n: 1 + 1 / (n - 2)}, r"cut_bound\(2\) failed: ZeroDivisionError"),
        ({"cut_bound": lambda n: "1"}, "failed: TypeError"),
        ({"first_split": "5"}, "must be a whole number"),
    ],
)
def test_a_wrong_bound_is_named(declared, message):
    with pytest.raises(InputError, match=message):
        check(algorithm(**declared)(lambda G: [G]), axioms=["connectivity"], exhaustive=2)


def test_two_bugs_that_surface_in_one_function_of_a_library_are_two_faults():
    def first(G):
        return G["hub"]

    def second(G):
        return G["leaf"]

    def cluster(G):
        return second(G) if G.edges else first(G) if len(G) == 2 else [G]

    (result,) = check(cluster, axioms=["no-crash"], exhaustive=2, examples=0, corpus=False)
    assert sorted(found.case.size[:2] for found in result.counterexamples) == [(2, 0), (2, 1)]


def test_a_function_that_draws_on_the_global_generator_is_not_refuted_by_one_state():
    def lucky(G):
        """Components, but in the first state a graph of two nodes is kept whole."""
        is_first = random.random() == random.Random(0).random()
        return [G] if is_first and len(G) == 2 else nx.connected_components(G)

    (result,) = check(lucky, axioms=["fixed-point"], exhaustive=3, examples=0, corpus=False)
    assert result.verdict == "tie-dependent"
    assert "1 of 5 seeds" in result.counterexample.violation.summary


def test_an_axiom_with_very_many_cases_starves_none_that_is_searched_beside_it(monkeypatch):
    now = [0.0]

    def slow_judge(self, subject, case):
        now[0] += 0.1

    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    monkeypatch.setattr(RefinementConsistency, "judge", slow_judge)
    for shortcut in ("cleared_by", "screen"):
        monkeypatch.setattr(RefinementConsistency, shortcut, lambda *arguments: None)
    names = ["refinement-consistency", "inter-edge-consistency"]
    slow, quick = check("components", axioms=names, examples=0, corpus=False)
    assert (slow.cut_short, quick.cut_short, quick.exhaustive_up_to) == (True, False, 7)
