"""Objectives that are minimised, constrained or given parameters, from `solve` to a script."""

import json
import math
import runpy
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import brute
import definitions
import networkx as nx
import pytest
from copies import GRAPH, QUALITY

from graphaxioms.harness import check
from graphaxioms.methods import Graph, InputError, get, objective
from graphaxioms.methods.errors import OutsideDomain, Undefined

MINE = """
from fractions import Fraction
from graphaxioms.methods import objective

@objective
def density(cluster, lam=Fraction(1, 2), power=1, noise=0.5, mode="a"):
    return cluster.edges - lam * cluster.size * (cluster.size - 1) ** power / 2

@objective(minimise=True, clusters=2)
def cut(cluster, G, scale=1):
    return scale * cluster.cut / cluster.size
"""


def term(edges, volume, size):
    return (volume - 3 * edges) / Fraction(size) + size % 3


@pytest.mark.parametrize("minimise", [False, True])
@pytest.mark.parametrize("clusters", [None, 1, 3])
@pytest.mark.parametrize("connected", [False, True])
def test_each_choice_of_options_gives_the_optima_of_brute_force(minimise, clusters, connected):
    def of(c):
        return term(c.edges, c.volume, c.size)

    G = nx.path_graph(5)
    G.add_weighted_edges_from([(0, 2, Fraction(1, 2)), (0, 4, 0)])
    allowed = {
        p: sum(term(brute.weight_inside(G, c), brute.volume(G, c), len(c)) for c in p)
        for p in brute.partitions(G)
        if clusters in (None, len(p))
        and not (connected and not all(nx.is_connected(definitions.linked(G, c)) for c in p))
    }
    best = (min if minimise else max)(allowed.values())
    optima = {p for p in allowed if allowed[p] == best}
    for function in (
        lambda cluster: of(cluster),
        lambda cluster, G: of(cluster),
        lambda clusters: sum(map(of, clusters)),
        lambda clusters, G: sum(map(of, clusters)),
    ):
        method = objective(minimise=minimise, clusters=clusters, connected=connected)(function)
        solution = method.solve(G)
        assert (solution.score, solution.bound) == (best, best)
        assert set(map(brute.frozen, solution.clusterings)) == optima
        for p in brute.partitions(G):
            clustering = tuple(sorted(tuple(sorted(c)) for c in p))
            assert (clustering in solution.answers) == (p in optima)
            try:
                assert method.objective.score(solution.graph, clustering) == allowed[p]
            except Undefined:
                assert p not in allowed


def test_infinity_forbids_when_minimising():
    method = objective(minimise=True)(lambda cluster: math.inf if cluster.size > 2 else 0.0)
    assert (str(method.solve(Graph(3)).score), len(method.clusterings(Graph(3)))) == ("0.0", 4)


def test_a_graph_with_no_allowed_clustering_is_outside_the_domain():
    method = objective(clusters=2, connected=True)(lambda cluster: cluster.edges)
    for n in 1, 3:
        with pytest.raises(OutsideDomain, match="no clustering with exactly 2 connected clusters"):
            method.solve(Graph(n))


@pytest.mark.parametrize("clusters", [0, 1.5, True, "2"])
def test_a_number_of_clusters_is_a_positive_whole_number(clusters):
    with pytest.raises(InputError, match="positive whole number"):
        objective(clusters=clusters)


def test_a_solve_that_is_stopped_takes_the_lower_score_when_minimising():
    method = objective(minimise=True)(lambda cluster: cluster.cut + 1)
    assert method.solve(nx.path_graph(4), time_limit=1e-300).score == 1


def verdicts(method, axioms):
    method = replace(method, origin=None, quick_up_to=4)
    found = check(method, axioms=sorted(axioms), exhaustive=4, examples=0, corpus=False)
    return {result.axiom: result for result in found}


def test_minimising_a_score_gets_the_verdicts_of_maximising_its_negative():
    def score(c):
        return (c.edges - c.volume**2 / (4 * c.total_edges)) / c.total_edges

    asked = {"pair-of-cliques", "monotonicity", "weighted-richness", "reported-score", "richness"}
    high = verdicts(objective(lambda cluster: score(cluster)), asked)
    low = verdicts(objective(minimise=True)(lambda cluster: -score(cluster)), asked)
    assert {a: (r.verdict, r.cases) for a, r in low.items()} == {
        a: (r.verdict, r.cases) for a, r in high.items()
    }
    assert (low["pair-of-cliques"].verdict, low["reported-score"].verdict) == (
        "persistent",
        "unrefuted",
    )
    assert "raises its score" in low["monotonicity"].counterexample.violation.summary


ALWAYS = {"richness", "weighted-richness", "fixed-point", "connectivity", "pair-of-cliques"}
CONSISTENCY = {axiom for axiom in GRAPH if axiom.endswith("consistency")}


@pytest.mark.parametrize(
    ("clusters", "left_out"),
    [
        (1, ALWAYS | CONSISTENCY | {"locality", "scale-invariance"}),
        (2, ALWAYS | {"locality"}),
        (3, ALWAYS),
    ],
)
def test_the_least_cut_has_every_axiom_that_its_number_of_clusters_leaves_open(clusters, left_out):
    method = objective(minimise=True, clusters=clusters)(lambda cluster: cluster.cut)
    for axiom, result in verdicts(method, GRAPH | QUALITY).items():
        if axiom in left_out:
            assert result.verdict == "not-applicable"
            assert f"it always gives {clusters} cluster" in result.notes[0]
        else:
            assert (axiom, result.verdict, result.cases > 0) == (axiom, "unrefuted", True)


def test_parameters_are_exact_and_part_of_the_name(cli):
    Path("mine.py").write_text(MINE)
    method = get("mine.py:density:power=2:lam=0.25:noise=0.1:mode=b")
    assert method.name == "mine.py:density:lam=1/4:mode='b':noise=0.1:power=2"
    assert [type(value) for value in get(method.name).defaults.values()] == [
        Fraction,
        int,
        float,
        str,
    ]
    G = nx.barbell_graph(3, 0)
    score = get("mine.py:density:lam=1/10").solve(G).score
    assert score == brute.optima(G, brute.cpm(Fraction(1, 10)))[0]
    for text, message in ("density:lambda=1", "did you mean 'lam'"), ("cut:G=1", "'scale'"):
        with pytest.raises(InputError, match=message):
            get(f"mine.py:{text}")


def test_a_method_is_held_to_the_least_of_a_minimised_objective():
    settings = {"axioms": ["optimal"], "exhaustive": 3, "examples": 0, "corpus": False}
    (exact,) = check("map-equation", objective="map-equation", **settings)
    (apart,) = check("nodes", objective="map-equation", **settings)
    # One edge takes 1 bit as a cluster, and 3 as two.
    assert (exact.verdict, apart.counterexample.case.size[:2]) == ("unrefuted", (2, 1))
    assert apart.counterexample.violation.summary.endswith("by 2.")


def test_a_case_with_parameters_is_stored_replayed_and_written_as_a_script(cli):
    Path("lab").mkdir()
    Path("lab/mine.py").write_text(MINE)
    method, asked = "lab/mine.py:density:lam=3/2", ["--axiom", "richness"]
    cli("check", method, *asked, "--exhaustive", 2, "--examples", 0)
    (path,) = Path("reports/corpus").rglob("*.json")
    found = json.loads(path.read_text())
    assert found["method"] == "mine.py:density:lam=3/2"
    assert found["id"] in cli("replay", method, *asked).stdout
    Path("case.py").write_text(cli("show", found["id"], "--as", "python").stdout)
    with pytest.raises(AssertionError, match="an answer on no graph"):
        runpy.run_path("case.py")
