"""The built-in axioms that are written with `@axiom`, against their papers' own formulas."""

from fractions import Fraction
from itertools import combinations, permutations
from random import Random

import brute
import networkx as nx
import pytest
from conjectures import judged, smallest, verdicts, walked
from tabulated import Listed

from graphaxioms.harness.axioms import AXIOMS
from graphaxioms.harness.axioms.further import FURTHER
from graphaxioms.harness.search.plan import usual_axioms
from graphaxioms.methods import Graph, get, objective
from graphaxioms.methods.errors import TooLarge
from graphaxioms.strategies import families

GUARANTEES = "gamma-separation", "gamma-connectivity", "uniform-gamma-density", "subset-optimality"


def guarantees_by_the_paper(G, clustering, gamma, mass):
    def pull(R, T):
        return nx.cut_size(G, R, T) - gamma * sum(map(mass, R)) * sum(map(mass, T))

    def parts(S):
        return [set(R) for size in range(1, len(S) + 1) for R in combinations(S, size)]

    def is_connected(S):
        halves = [(R, S - R) for R in parts(S) if R != S]
        return not halves or any(pull(*two) >= 0 and all(map(is_connected, two)) for two in halves)

    moves = [(S, C, D) for C, D in permutations([*clustering, set()], 2) for S in parts(C)]
    return [
        all(pull(C, D) <= 0 for C, D in combinations(clustering, 2)),
        all(map(is_connected, clustering)),
        all(pull(S, C - S) >= 0 for C in clustering for S in parts(C)),
        all(pull(S, D) <= pull(S, C - S) for S, C, D in moves),
    ]


@pytest.mark.parametrize("aim", ["cpm:gamma=1/3", "modularity:gamma=3/4"])
def test_the_guarantees_are_those_of_the_paper_on_any_clustering(aim):
    random, seen = Random(0), set()
    for G in random.choices([G for G in nx.graph_atlas_g()[19:208] if G.size()], k=50):
        homes = [random.randrange(2) for _ in G]
        clustering = [{v for v in G if homes[v] == home} for home in set(homes)]
        rule = (
            (Fraction(1, 3), lambda v: 1) if "cpm" in aim else (Fraction(3, 8 * G.size()), G.degree)
        )
        method = Listed(listing=lambda graph, seed, c=clustering: [c], aim=get(aim))
        graph = Graph.of(len(G), G.edges)
        holds = [not verdicts(method, AXIOMS[name], graph) for name in GUARANTEES]
        assert holds == guarantees_by_the_paper(G, clustering, *rule), (G.edges, clustering)
        seen.update(enumerate(holds))
    assert len(seen) == 2 * len(GUARANTEES)


def in_floats(cluster, G):
    """CPM at γ = 1/3, where three pairs cost one edge only up to rounding."""
    return 0.1 * cluster.edges - sum([0.1 / 3] * (cluster.size * (cluster.size - 1) // 2))


def as_a_cost(cluster, G):
    return Fraction(cluster.size**2, 4) - cluster.edges


@pytest.mark.parametrize("name", GUARANTEES)
@pytest.mark.parametrize(
    "method",
    [
        "modularity",
        "cpm",
        objective(in_floats),
        objective(as_a_cost, minimise=True, connected=True),
    ],
    ids=["modularity", "cpm", "floats", "cost"],
)
def test_every_optimum_has_each_guarantee(method, name):
    for G in nx.graph_atlas_g()[9:53:2]:
        assert not G.size() or not verdicts(method, AXIOMS[name], Graph.of(len(G), G.edges))


def test_louvain_can_break_gamma_connectivity():
    """As in the paper's Figure 2, node 8 joins two parts in a cluster, and then moves away."""
    G = nx.empty_graph(16)
    G.add_edges_from(combinations([0, 6, 9, 11, 12, 13], 2))
    G.add_edges_from([(1, 2), (1, 3), (1, 4), (1, 8), (2, 7), (2, 8), (3, 4), (3, 7), (4, 7)])
    G.add_edges_from([(4, 8), (5, 8), (5, 15), (7, 8), (8, 14), (10, 14)])
    graph = Graph.of(len(G), G.edges)
    cases = judged("networkx-louvain", AXIOMS["gamma-connectivity"], graph)
    assert any("make {5 10 14 15}" in violation.summary for _, violation in cases if violation)
    assert not verdicts("networkx-louvain", AXIOMS["gamma-separation"], graph)


@pytest.mark.parametrize("name", GUARANTEES[1:])
def test_a_cluster_with_too_many_subsets_is_skipped(name):
    method = Listed(listing=lambda graph, seed: [[range(graph.n)]], aim=get("cpm"))
    with pytest.raises(TooLarge):
        judged(method, AXIOMS[name], families.clique(120))


def test_a_guarantee_needs_an_objective_that_lets_clusters_merge():
    for method in "ikc", objective(as_a_cost, minimise=True, clusters=2):
        assert all(AXIOMS[name].why_not_applicable(get(method)) for name in GUARANTEES)


def test_a_disjoint_copy_changes_modularity_where_brute_force_says():
    def survives(G):
        twice = brute.optima(nx.disjoint_union(G, G), brute.modularity)[1]
        answers = brute.optima(G, brute.modularity)[1]
        return any(
            brute.frozen([*p, *({v + len(G) for v in c} for c in p)]) in twice for p in answers
        )

    G = next(G for G in nx.graph_atlas_g()[1:] if not survives(G))
    found = smallest(walked("modularity", "disjoint-copy-invariance", 4))
    assert found == ("refuted", len(G), G.size(), "proven") == ("refuted", 4, 3, "proven")


def test_kleinbergs_edits_shorten_lengths_and_keep_to_his_premise():
    """Shortening 1-3 brings no two clusters nearer. On a path every such edit would."""
    edges = (0, 2, 2), (1, 3, 3), (1, 4, 2), (2, 4, 1), (3, 4, 2)
    cases = judged("p-median", AXIOMS["kleinberg-consistency"], Graph(5).with_edges(edges))
    assert (1, 3, "3/2") in next(found for _, found in cases if found).panels[1].edges
    path = Graph(4).with_edges([(0, 1, 1), (1, 2, 5), (2, 3, 1)])
    cases = judged("p-median", AXIOMS["kleinberg-consistency"], path)
    assert {case.detail("choices") for case, _ in cases} == {"1 0", "1 1", "3 0", "3 1"}


def test_a_default_check_has_none_of_them():
    assert not {stated.name for stated in FURTHER} & set(usual_axioms(get("modularity")))
