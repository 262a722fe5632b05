"""`among` and `compare`, against brute force on the atlas of networkx."""

from fractions import Fraction

import brute
import networkx as nx
import pytest
from conjectures import judged, smallest, walked
from tabulated import Listed
from test_minimality import METHODS, edits_to_refute

from graphaxioms.harness import axiom, compare
from graphaxioms.harness.axioms.agreement import Agreement
from graphaxioms.harness.search.plan import rows
from graphaxioms.methods import Graph, InputError, get
from graphaxioms.methods.errors import TooLarge
from graphaxioms.methods.method import Origin

ATLAS = nx.graph_atlas_g()[1:]


def has_no_leaf(G):
    return all(degree > 1 for _, degree in G.degree)


MEMBERSHIP = {
    "connected": nx.is_connected,
    "tree": nx.is_tree,
    "bipartite": nx.is_bipartite,
    "regular": nx.is_regular,
    "planar": nx.is_planar,
    "triangle-free": lambda G: not any(nx.triangles(G).values()),
    has_no_leaf: has_no_leaf,
}


@pytest.mark.parametrize(
    ("method", "name", "among", "size"),
    [
        ("ikc", "fixed-point", "tree", (5, 4)),
        ("ikc-no-mod", "standard-consistency", "regular", (5, 5)),
        ("modularity", "inter-edge-consistency", "bipartite", (7, 7)),
        ("ikc", "fixed-point", "connected", None),
        ("ikc-no-mod", "standard-consistency", "planar", None),
        ("modularity", "standard-consistency", "triangle-free", None),
        ("modularity", "standard-consistency", has_no_leaf, None),
    ],
)
def test_the_smallest_case_in_a_class_is_that_of_brute_force(method, name, among, size):
    found = walked(method, name, 7, among=among, jobs=1).counterexample
    members = (G for G in ATLAS if (len(G), len(G.edges)) <= found.case.size[:2])
    sizes = [
        (len(G), len(G.edges), edits)
        for G in filter(MEMBERSHIP[among], members)
        if (edits := edits_to_refute(METHODS[method], name, G)) is not None
    ]
    assert (min(sizes), "proven") == (found.case.size[:3], found.minimal)
    assert MEMBERSHIP[among](found.case.graph.to_networkx())
    assert found.among.endswith(getattr(among, "__name__", among))
    assert size in (None, min(sizes)[:2])


@pytest.mark.parametrize("among", [name for name in MEMBERSHIP if isinstance(name, str)])
def test_a_walk_meets_each_member_once_and_no_other_graph(among):
    result = walked("nodes", axiom(lambda G, c: True, label_free=True), 6, among=among)
    members = sum(MEMBERSHIP[among](G) for G in ATLAS[:208])
    assert (result.cases, result.exhaustive_up_to, result.among) == (members, 6, among)


def test_a_tree_left_undecided_ends_the_coverage_and_the_proofs():
    @axiom(label_free=True)
    def stated(G, clustering):
        if sorted(degree for _, degree in G.degree) == [1] * 11 + [11]:
            raise TooLarge("not this star")
        return len(G) < 13

    result = walked("nodes", stated, 13, among="tree", jobs=1)
    assert (result.exhaustive_up_to, smallest(result)) == (11, ("refuted", 13, 12, "local"))


def test_drawing_and_shrinking_stay_in_the_class():
    stated = axiom(lambda G, c: len(G) < 6, label_free=True)
    result = walked("nodes", stated, 0, among="tree", examples=20)
    assert (result.exhaustive_up_to, smallest(result)) == (0, ("refuted", 6, 5, "local"))


def test_a_graph_of_the_users_outside_the_class_is_said_to_be_skipped():
    result = walked("nodes", "fixed-point", 3, among="tree", graph=nx.cycle_graph(4))
    assert "your graph was skipped: it is not in the class" in result.notes


def test_an_axiom_that_starts_from_no_graph_has_no_class():
    assert walked("nodes", "richness", 3, among="tree").verdict == "not-applicable"


def test_two_methods_first_differ_where_brute_force_says():
    scores = brute.modularity, brute.cpm(Fraction(1, 2))
    G = next(G for G in ATLAS if not set.intersection(*(brute.optima(G, s)[1] for s in scores)))
    for pair in ("modularity", "cpm"), ("cpm", "modularity"):
        (result,) = compare(*pair, exhaustive=4, examples=0)
        assert smallest(result) == ("refuted", len(G), len(G.edges), "proven")
    assert (len(G), len(G.edges)) == (4, 3)


@pytest.mark.parametrize("declared", [{"seeded": True}, {"label_free": False}], ids=str)
def test_a_comparison_covers_only_what_both_methods_allow(declared):
    other = Listed(listing=lambda graph, seed: [graph.components()], **declared)
    (result,) = compare("components", other, exhaustive=3, examples=0)
    assert (result.verdict, result.exhaustive_up_to) == ("unrefuted", 0)


def test_a_comparison_says_if_the_second_method_takes_only_connected_graphs():
    (result,) = compare("components", "p-median:p=1", exhaustive=3, examples=0)
    assert "p-median:p=1 on connected graphs only" in result.notes


def test_one_seed_that_agrees_is_enough():
    other = Listed(listing=lambda graph, seed: [[[0, 1]] if seed < 4 else [[0], [1]]], seeded=True)
    ((_, violation),) = judged_against(other, Graph(2))
    assert violation is None


def test_the_second_method_cannot_hide_that_it_reads_labels():
    origin = Origin("mine.py", "favours_node_0")
    favours_node_0 = Listed(listing=lambda graph, seed: [[[0], [1, 2]]], origin=origin)
    with pytest.raises(InputError, match="declared label_free"):
        judged_against(favours_node_0, Graph(3))


def judged_against(other, graph):
    ((target, (agreement,), _),) = rows(["nodes"], [Agreement(get(other))], [])
    return judged(target.method, agreement, graph)


def test_a_comparison_may_be_both_asked_for_and_required():
    ((_, asked, claims),) = rows(["nodes"], ["agrees-with:cpm"], ["agrees-with:cpm"])
    assert asked == claims[-1:]
