"""Surprise, Z-modularity, the map equation and modularity density, without the package's code.

Each is written from its definition, to 50 digits, and each stored counterexample is confirmed by
scoring every clustering.
"""

import json
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cache
from importlib.resources import files
from itertools import chain, combinations, product
from math import comb

import brute
import networkx as nx
import pytest

from graphaxioms.methods import get

DIGITS, TIE = Context(prec=50), Decimal("1e-40")


def decimal(x):
    return Decimal(x.numerator) / x.denominator


@cache
def ln(x):
    return decimal(x).ln()


def surprise(G, m, parts):
    q = sum(inside for _, inside, _ in parts) / m
    r = Fraction(sum(comb(len(nodes), 2) for nodes, _, _ in parts), comb(len(G), 2))
    terms = [(q, r), (1 - q, 1 - r)] if q > r else []
    return sum(decimal(m * a) * ln(a / b) for a, b in terms if a)


def z_modularity(G, m, parts):
    p = sum((volume / (2 * m)) ** 2 for _, _, volume in parts)
    modularity = sum(inside / m for _, inside, _ in parts) - p
    return decimal(modularity) / decimal(p * (1 - p)).sqrt() if p < 1 else 0


def code_length(G, m, parts):
    """Each codebook's entropy, by how often it is used: the index, and one for each module."""
    exits = [(volume - 2 * inside) / (2 * m) for _, inside, volume in parts]
    visits = [[measured(G, frozenset([v]))[2] / (2 * m) for v in nodes] for nodes, _, _ in parts]
    books = [exits, *([leaving, *rates] for leaving, rates in zip(exits, visits, strict=True))]
    return sum(bits(tuple(sorted(book))) for book in books)


@cache
def bits(rates):
    return -sum(decimal(p) * ln(p / sum(rates)) for p in rates if p) / ln(Fraction(2))


def modularity_density(G, m, parts):
    return decimal(sum((4 * inside - volume) / len(nodes) for nodes, inside, volume in parts))


SCORES = {
    "surprise": surprise,
    "z-modularity": z_modularity,
    "map-equation": lambda *given: -code_length(*given),
    "modularity-density": modularity_density,
}


@cache
def measured(G, nodes):
    return nodes, Fraction(brute.weight_inside(G, nodes)), Fraction(brute.volume(G, nodes))


def gain(method, G, clustering):
    with localcontext(DIGITS):
        parts = [measured(G, frozenset(nodes)) for nodes in clustering]
        return SCORES[method](G, measured(G, frozenset(G))[1], parts)


def optima(method, G):
    if not G.edges and method != "modularity-density":  # every score is 0/0
        return {brute.frozen([v] for v in G)}
    gains = {clustering: gain(method, G, clustering) for clustering in brute.partitions(G)}
    best = max(gains.values())
    return {clustering for clustering in gains if abs(best - gains[clustering]) < TIE}


def stored(*axioms):
    """Runs a test on each stored counterexample to these axioms."""
    folders = [files("graphaxioms.reports") / "corpus" / m / a for m in SCORES for a in axioms]
    paths = [path for folder in folders if folder.is_dir() for path in folder.iterdir()]
    cases = sorted((json.loads(path.read_text()) for path in paths), key=lambda found: found["id"])
    assert cases
    return pytest.mark.parametrize("found", cases, ids=lambda f: f"{f['method']}-{f['axiom']}")


def parts_of(found):
    def network(data):
        G = nx.empty_graph(data["nodes"])
        G.add_weighted_edges_from((u, v, Fraction(*w or [1])) for u, v, *w in data["edges"])
        return G

    case = found["case"]
    G, H = network(case["graph"]), network(case.get("edited_graph", case["graph"]))
    return found["method"], G, brute.frozen(case.get("clustering", [])), H


def is_tied(found):
    return found["violation"]["verdict"] == "tie-dependent"


def together(clustering, u, v):
    return any({u, v} <= cluster for cluster in clustering)


def weight(G, u, v):
    return G.get_edge_data(u, v, {"weight": 0})["weight"]


@pytest.mark.parametrize("method", SCORES)
def test_the_scores_and_optima_are_those_of_the_definitions(method):
    weighted = nx.Graph()
    weighted.add_weighted_edges_from([(0, 1, 3), (1, 2, Fraction(1, 2)), (2, 3, 2), (0, 4, 1)])
    for G in nx.barbell_graph(3, 0), weighted:
        solution, expected = get(method).solve(G), optima(method, G)
        assert set(map(brute.frozen, solution.clusterings)) == expected
        assert solution.score == pytest.approx(abs(float(gain(method, G, min(expected)))))


@stored("standard-consistency", "refinement-consistency", "inter-edge-consistency")
def test_consistency(found):
    method, G, clustering, H = parts_of(found)
    added, removed = H.edges - G.edges, G.edges - H.edges
    assert all(together(clustering, *edge) for edge in added)
    assert not any(together(clustering, *edge) for edge in removed)
    assert not added or found["axiom"] != "inter-edge-consistency"
    before = optima(method, G)
    assert (clustering in before, len(before) > 1) == (True, is_tied(found))
    gained = [cluster for cluster in clustering if any(u in cluster for u, _ in added)]
    splittable = gained if found["axiom"] == "refinement-consistency" else []
    for answer in optima(method, H):
        assert not all(c in clustering or any(c < s for s in splittable) for c in answer)


@stored("fixed-point")
def test_fixed_point(found):
    method, G, clustering, _ = parts_of(found)
    kept, before = brute.frozen(found["case"]["kept"]), optima(method, G)
    assert (kept < clustering, clustering in before, len(before) > 1) == (
        True,
        True,
        is_tied(found),
    )
    alone = G.subgraph(chain(*kept)).copy()
    assert alone.edges
    assert kept not in optima(method, alone)


@stored("richness")
def test_richness(found):
    method, G, wanted, _ = parts_of(found)
    pairs = list(combinations(G, 2))
    every = (edges for m in range(len(pairs) + 1) for edges in combinations(pairs, m))
    answers = (optima(method, nx.compose(nx.empty_graph(G), nx.Graph(list(e)))) for e in every)
    holding = [tied for tied in answers if wanted in tied]
    assert (bool(holding), all(len(tied) > 1 for tied in holding)) == (is_tied(found), True)


@stored("connectivity")
def test_the_optimum_of_a_star_keeps_a_share_of_it_together(found):
    """Up to symmetry, a clustering of a star is the leaves with the centre and a split of the rest.

    No edge joins the rest. Here they are alone, or in one cluster.
    """
    method, G, _, _ = parts_of(found)
    assert nx.is_isomorphic(G, nx.star_graph(4))
    assert brute.frozen(found["violation"]["panels"][0]["clustering"]) in optima(method, G)
    for k in 16, 64:
        star, gains = nx.star_graph(k), {}
        for kept in range(1, k + 2):
            rest = range(kept, k + 1)
            for others in [[v] for v in rest], [rest] * bool(rest):
                gains[gain(method, star, [range(kept), *others])] = kept
        assert gains[max(gains)] > k / 8


@stored("pair-of-cliques")
def test_two_cliques_beside_a_large_one_score_more_together(found):
    method, G, _, _ = parts_of(found)
    assert found["case"]["details"]["padding"] == "beside a growing clique"
    for k in 4, 8:
        G = nx.disjoint_union(nx.barbell_graph(k, 0), nx.complete_graph(k * (k - 1) + 1))
        halves, rest = [range(k), range(k, 2 * k)], range(2 * k, len(G))
        merged = gain(method, G, [range(2 * k), rest])
        for padding in [rest], [rest[::2], rest[1::2]], [[v] for v in rest]:
            assert merged > gain(method, G, halves + padding) + TIE


@stored("monotonicity")
def test_monotonicity(found):
    method, G, clustering, H = parts_of(found)
    for u, v in product(G, G):
        change = weight(H, u, v) - weight(G, u, v)
        assert change >= 0 if together(clustering, u, v) else change <= 0
    assert gain(method, G, clustering) - gain(method, H, clustering) > TIE


@stored("locality")
def test_locality(found):
    method, G, first, H = parts_of(found)
    second, rest = (
        brute.frozen(found["case"]["rival"]),
        found["case"].get("details", {}).get("rest"),
    )
    assert all(weight(G, u, v) == weight(H, u, v) for u in chain(*first - second) for v in G)
    shared = list(first & second)
    if rest == "apart":
        shared = [[v] for v in chain(*shared)]
    elif rest == "absent":
        H.remove_nodes_from([v for v in chain(*shared) if not H.degree[v]])
        shared = [kept for cluster in shared if (kept := cluster & set(H))]
    before = gain(method, G, first) - gain(method, G, second)
    after = gain(method, H, [*first - second, *shared]) - gain(
        method, H, [*second - first, *shared]
    )
    assert (before > TIE, before < -TIE) != (after > TIE, after < -TIE)
