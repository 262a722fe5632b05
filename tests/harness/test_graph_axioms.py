"""Each graph axiom catches a planted fault, and no verdict says more than was checked."""

from dataclasses import dataclass, replace

import pytest

from graphaxioms.harness import axioms, check
from graphaxioms.harness.execution.subject import Subject
from graphaxioms.harness.model.case import Case
from graphaxioms.methods import Answer, Answers, Graph, Method, get
from graphaxioms.methods.algorithms.procedure import Procedure
from graphaxioms.methods.graphs.clustering import all_clusterings, from_clusters, singletons
from graphaxioms.strategies import families


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Planted(Method):
    name: str = "planted"
    listing: object

    def answers(self, graph, seed=0, clock=None):
        return Answers(map(Answer, dict.fromkeys(self.listing(graph, seed))))


def verdict_of(method, axiom, **settings):
    settings = {"exhaustive": 6, "examples": 0, "corpus": False} | settings
    (result,) = check(method, axioms=[axiom], **settings)
    return result


def whole(graph):
    return (tuple(range(graph.n)),)


def components_unless(condition, otherwise):
    def cluster(graph):
        return otherwise(graph) if condition(graph) else graph.components()

    return Procedure(name="planted", cluster=cluster)


def apart(graph):
    return singletons(graph.n)


def is_triangle(graph):
    return (graph.n, len(graph.edges)) == (3, 3)


FAULTS = {
    "richness": (components_unless(lambda g: g.n == 4, whole), (4, 0)),
    "standard-consistency": (components_unless(is_triangle, apart), (3, 2)),
    "refinement-consistency": (components_unless(lambda g: len(g.edges) == 3, whole), (4, 2)),
    "inter-edge-consistency": (components_unless(is_triangle, apart), (3, 3)),
    "fixed-point": (components_unless(lambda g: g.n == 4, apart), (4, 1)),
    "connectivity": (replace(get("components"), cut_bound=lambda n: n // 4), (4, 3)),
    "pair-of-cliques": (replace(get("components"), first_split=3), (6, 7)),
}


@pytest.mark.parametrize("axiom", FAULTS)
def test_a_planted_fault_is_found_at_its_smallest(axiom):
    method, size = FAULTS[axiom]
    result = verdict_of(method, axiom)
    found = result.counterexample
    assert (result.verdict, found.minimal, found.case.size[:2]) == ("refuted", "proven", size)
    assert result.exhaustive_up_to == size[0] - 1


def test_splitting_a_cluster_that_gained_an_edge_is_a_refinement():
    def cluster(graph):
        return from_clusters(
            part
            for nodes in graph.components()
            for part in ([[v] for v in nodes] if is_triangle(graph.subgraph(nodes)) else [nodes])
        )

    subject = Subject(Procedure(cluster=cluster))
    case = Case(families.path(3), ((0, 1, 2),), families.clique(3))
    assert axioms.named("standard-consistency").judge(subject, case).verdict == "refuted"
    assert axioms.named("refinement-consistency").judge(subject, case) is None


def test_a_refutation_that_needs_two_edits_is_found_behind_a_tie():
    def listing(graph, seed):
        if (graph.n, len(graph.edges)) == (4, 6):
            return [apart(graph), *[c for c in all_clusterings(4) if len(c) > 1]]
        if (graph.n, len(graph.edges)) == (4, 5):
            return [whole(graph), apart(graph)]
        return [graph.components()]

    method = Planted(listing=listing, label_free=True)
    found = verdict_of(method, "standard-consistency").counterexample
    assert (found.violation.verdict, found.minimal) == ("refuted", "proven")
    assert found.case.size[:3] == (4, 3, 3)


def test_a_failure_that_needs_a_tie_is_tie_dependent_and_passes():
    def listing(graph, seed):
        return [graph.components(), *[apart(graph)] * is_triangle(graph)]

    method = Planted(listing=listing, label_free=True, claims=frozenset({"inter-edge-consistency"}))
    report = check(method, axioms=["inter-edge-consistency"], exhaustive=5, examples=10)
    assert [result.verdict for result in report] == ["tie-dependent"]
    assert report.ok


def test_a_clustering_that_only_ever_ties_is_tie_dependent():
    method = Planted(listing=lambda graph, seed: all_clusterings(graph.n), label_free=True)
    assert verdict_of(method, "richness", exhaustive=3).verdict == "tie-dependent"


@pytest.mark.parametrize(("bad_seeds", "verdict"), [({1}, "tie-dependent"), (range(99), "refuted")])
def test_a_seeded_method_is_judged_seed_by_seed(bad_seeds, verdict):
    def listing(graph, seed):
        return [apart(graph) if is_triangle(graph) and seed in bad_seeds else graph.components()]

    result = verdict_of(Planted(listing=listing, seeded=True), "standard-consistency", exhaustive=4)
    assert (result.verdict, result.counterexample.minimal) == (verdict, "local")


def test_no_size_is_covered_for_a_method_that_may_see_labels():
    result = verdict_of(Planted(listing=lambda g, seed: [g.components()]), "fixed-point")
    assert (result.verdict, result.exhaustive_up_to) == ("unrefuted", 0)


def test_searching_nothing_is_inconclusive():
    assert verdict_of("cpm", "fixed-point", exhaustive=0).verdict == "inconclusive"


@pytest.mark.parametrize(
    "case",
    [
        Case(families.star(4), ((0, 1, 2, 3, 4),), families.star(3).beside(Graph(1))),
        Case(families.star(4), ((0, 1), (2, 3, 4)), families.star(4).toggled([(2, 3)])),
    ],
    ids=["an edit that is not consistent", "a clustering that is no answer"],
)
def test_a_case_without_the_premise_is_no_violation(case):
    assert axioms.named("standard-consistency").judge(Subject(get("modularity")), case) is None


def test_engines_that_disagree_stop_the_run(monkeypatch):
    method = replace(FAULTS["fixed-point"][0], exact=True)
    monkeypatch.setattr(Procedure, "on_engine", lambda self, engine: get("components"))
    monkeypatch.setattr(
        Procedure,
        "answers",
        lambda self, graph, seed=0, clock=None: Answers([Answer(self.cluster(graph))], proven=True),
    )
    with pytest.raises(AssertionError, match="disagree"):
        verdict_of(method, "fixed-point")
