from fractions import Fraction

import pytest
from hypothesis import find, given, settings

from graphaxioms.methods import Graph
from graphaxioms.strategies import weighted_graphs


def test_weighted_graphs_shrink_to_few_nodes_and_small_whole_weights():
    G = find(weighted_graphs(), lambda G: G.size("weight") > G.number_of_edges())
    assert len(G) <= 3
    assert [weight for *_, weight in G.edges(data="weight")] in ([2], [3])


@pytest.mark.parametrize(
    "wanted",
    [
        lambda u, v, w: u == v,
        lambda u, v, w: w == 0,
        lambda u, v, w: w == Fraction(1, 10),
        lambda u, v, w: w >= 1000,
        lambda u, v, w: 0 < w <= Fraction(1, 1000),
    ],
)
def test_weighted_graphs_reach_awkward_edges(wanted):
    def has_one(G):
        return any(wanted(*edge) for edge in G.edges(data="weight"))

    assert find(
        weighted_graphs(), has_one, settings=settings(max_examples=500, phases=["generate"])
    )


@given(weighted_graphs(connected=True, loops=False, zeros=False))
def test_weighted_graphs_can_serve_as_lengths(G):
    assert len(Graph.from_networkx(G).components()) == 1
    assert all(u != v and weight > 0 for u, v, weight in G.edges(data="weight"))
