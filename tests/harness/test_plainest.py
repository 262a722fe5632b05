"""Of the cases of a fault on as many nodes, the plainest is kept, and its oddities are named."""

from fractions import Fraction
from itertools import combinations

import pytest

from graphaxioms.harness import check
from graphaxioms.harness.model.case import Case
from graphaxioms.harness.model.results import Counterexample, Panel, Verdict, Violation
from graphaxioms.harness.views import html, latex, markdown, svg, text
from graphaxioms.harness.views.oddities import oddities
from graphaxioms.methods import Graph
from graphaxioms.methods.algorithms.procedure import Procedure

TINY = Fraction(1, 10**9)


def weighted(n, *edges):
    return Graph(n).with_edges(edges)


def test_the_order_is_nodes_then_plainness_then_edges():
    rising = [
        weighted(2, (0, 0, TINY)),
        Graph.of(3, [(0, 1)]),
        Graph.of(3, [(0, 1), (1, 2), (0, 2)]),
        weighted(3, (0, 1, 2), (1, 2, 1)),
        weighted(3, (0, 1, Fraction(1, 10))),
        Graph.of(3, [(0, 0)]),
        weighted(3, (0, 0, 0)),
        weighted(3, (0, 1, TINY)),
        Graph(4),
    ]
    for a, b in combinations((Case(graph).size for graph in rising), 2):
        assert (a < b, a <= b, b > a, b >= a, b < a, b <= a) == (*[True] * 4, False, False)


def shrunk(fails, start):
    def cluster(graph):
        assert not fails(graph)
        return graph.components()

    method = Procedure(name="planted", cluster=cluster, weighted=True)
    settings = {"exhaustive": 0, "examples": 0, "corpus": False}
    (result,) = check(method, axioms=["no-crash"], graph=start, **settings)
    return result.counterexample.case.graph


def total(graph):
    return sum(w for _, _, w in graph.weighted_edges)


@pytest.mark.parametrize(
    "start", [weighted(3, (0, 1, 1), (1, 2, 2)), Graph.of(3, [(0, 1), (1, 2), (2, 2)])]
)
def test_one_more_edge_is_plainer_than_a_weight_or_a_self_loop(start):
    found = shrunk(lambda graph: graph.n == 3 and total(graph) == 3, start)
    assert (len(found.edges), found.weights, sum(u == v for u, v in found.edges)) == (3, None, 0)


def test_weights_that_matter_only_by_their_ratio_become_ordinary():
    def fails(graph):
        weights = sorted(graph.weights or ())
        return graph.n == 5 and len(weights) == 2 and 0 < weights[1] == 17 * weights[0]

    found = shrunk(fails, weighted(5, (0, 1, TINY), (1, 2, 17 * TINY)))
    assert sorted(found.weights) == [1, 17]


@pytest.mark.parametrize(
    ("graph", "said"),
    [
        (Graph.of(2, [(0, 1)]), []),
        (weighted(2, (0, 1, Fraction(1, 10))), []),
        (Graph(2), ["the graph has no edges"]),
        (weighted(1, (0, 0, 0)), ["the graph has a self-loop of weight 0"]),
        (
            weighted(4, (0, 0, 0), (1, 1, 2), (0, 2, 0)),
            ["the graph has 2 self-loops, 2 edges of weight 0 and an isolated node"],
        ),
        (weighted(2, (0, 1, TINY)), ["the graph has a weight as small as 1e-9"]),
        (weighted(2, (0, 1, 10**9)), ["the graph has a weight as large as 1e+9"]),
        (Graph(2, ((0, 1),), labels=((0, 1), (0, 0))), ["the labels are tuples"]),
        (Graph(2, ((0, 1),), labels=(0, 1)), []),
        (Graph(2, ((0, 1),), labels=(1, 0)), ["the labels are out of order"]),
    ],
)
def test_what_is_odd_is_said(graph, said):
    assert oddities(Case(graph)) == said


@pytest.mark.parametrize("view", [text, markdown, html, svg, latex])
def test_each_view_of_a_case_says_it(view):
    violation = Violation(Verdict.REFUTED, "It fails.", (Panel("graph"),))
    found = Counterexample("m.py:f", "no-crash", Case(Graph(1)), violation)
    assert "no edges" in view.counterexample(found)
