"""Each stored counterexample that no paper gives, confirmed without the package's code."""

import json
from fractions import Fraction
from functools import cache
from importlib.resources import files
from itertools import chain, combinations, product

import brute
import brute_centres
import definitions
import networkx as nx
import pytest
from modified import cpm_optima, modified

SCORES = {
    "compactness": definitions.compactness,
    "potts": definitions.potts_degree,
    "potts:null=density": definitions.potts_density(1),
    "adaptive-scale": definitions.adaptive_scale(1, 2),
    "adaptive-scale:gamma=1": definitions.adaptive_scale(1, 1),
    "components-score": definitions.components_score,
    "components": definitions.components_score,
    "cpm": brute.cpm(Fraction(1, 2)),
    "modularity": definitions.raw_modularity,
}
IN_TABLE_1 = {"components", "cpm", "modularity"}
MODIFIED = [
    f"{wrapper}{f}:base=cpm:gamma={gamma}"
    for wrapper, f, gamma in product(("cm", "wcc"), ("", ":f=sqrt"), ("1/10", "1/100"))
]
CENTRES = ["p-median", "pd-clustering", "sum-of-squares"]
CONSISTENCY = ["standard-consistency", "refinement-consistency", "inter-edge-consistency"]
QUALITY = ["scale-invariance", "weighted-richness", "monotonicity", "locality", "continuity"]

STORED = [
    json.loads(file.read_text())
    for method in (files("graphaxioms.reports") / "corpus").iterdir()
    if method.is_dir()
    for axiom in method.iterdir()
    for file in axiom.iterdir()
]


def new(*axioms):
    """Runs a test on each new counterexample to these axioms."""
    methods = {*SCORES, *MODIFIED, "lexdfs"} - (set() if axioms[0] in QUALITY else IN_TABLE_1)
    chosen = [found for found in STORED if found["method"] in methods and found["axiom"] in axioms]
    if axioms[0] in (*CONSISTENCY, "fixed-point"):
        refuting = (found for found in STORED if found["violation"]["verdict"] == "refuted")
        chosen += [f for f in refuting if f["method"] in CENTRES and f["axiom"] in axioms]
    chosen.sort(key=lambda found: found["id"])
    ids = [f"{found['method']}-{found['axiom']}" for found in chosen]
    return pytest.mark.parametrize("found", chosen, ids=ids)


def parts(found):
    """The graph, the clustering and the edited graph. Each graph remembers its order of edges."""

    def network(data):
        G = nx.empty_graph(data["nodes"])
        G.add_weighted_edges_from((u, v, Fraction(*w or [1])) for u, v, *w in data["edges"])
        G.graph["order"] = [tuple(edge[:2]) for edge in data["edges"]]
        return G

    case = found["case"]
    edited = network(case.get("edited_graph", case["graph"]))
    return network(case["graph"]), brute.frozen(case.get("clustering", [])), edited


def answers(method, G, within=None):
    """A set of answers for each seed. Those of an exact method may be limited to one component."""
    edges = tuple(edge for edge in G.graph["order"] if G.has_edge(*edge))
    return _answers(method, tuple(sorted(G)), edges, within)


@cache
def _answers(method, nodes, edges, within):
    G = nx.empty_graph(nodes)
    G.add_edges_from(edges)
    if method == "lexdfs":
        return [{lexdfs(G, edges, seed)} for seed in range(5)]
    if method in CENTRES:
        return [centre_optima(G, method)]
    if method in MODIFIED:
        return [modified(G, method)]
    score = definitions.connected_only(SCORES[method]) if method == "potts" else SCORES[method]
    return [brute.optima(within or G, lambda _, cluster: score(G, cluster))[1]]


def centre_optima(G, method):
    nx.set_edge_attributes(G, 1, "weight")
    names, H = list(G), nx.convert_node_labels_to_integers(G)
    if method == "sum-of-squares":
        _, optima = brute_centres.sum_of_squares_optima(H, 2)
    else:
        _, optima = brute_centres.vertex_optima(H, method, 2)
    return {brute.frozen({names[v] for v in cluster} for cluster in found) for found in optima}


def lexdfs(G, edges, seed):
    levels = definitions.lexdfs_levels(list(G), edges, seed)
    if not edges:
        return levels[0]
    scores = [sum(definitions.raw_modularity(G, c) for c in level) for level in levels]
    return levels[scores.index(max(scores)) if max(scores) > 0 else 0]


def score(found, G, clustering):
    return sum(SCORES[found["method"]](G, frozenset(cluster)) for cluster in clustering)


def weight(G, u, v):
    return G.get_edge_data(u, v, {"weight": 0})["weight"]


def together(clustering, u, v):
    return any({u, v} <= cluster for cluster in clustering)


@pytest.mark.parametrize(("method", "axiom"), list(product(MODIFIED, CONSISTENCY)))
def test_each_modified_method_has_a_case_against_each_consistency_axiom(method, axiom):
    verdicts = [
        f["violation"]["verdict"] for f in STORED if (f["method"], f["axiom"]) == (method, axiom)
    ]
    assert "refuted" in verdicts


@pytest.mark.parametrize("variant", [{"peels": True}, {"balanced": False}], ids=str)
@pytest.mark.parametrize(
    ("method", "outcome"),
    [
        ("base=cpm:gamma=1/10", "refuted"),
        ("base=cpm:gamma=1/100", "tie-dependent"),
        ("f=sqrt:base=cpm:gamma=1/10", "holds"),
    ],
)
def test_only_the_case_of_30_nodes_holds_for_other_ways_to_cut(method, outcome, variant):
    cell = (f"wcc:{method}", "inter-edge-consistency")
    (found,) = (f for f in STORED if (f["method"], f["axiom"]) == cell)
    G, _, H = parts(found)
    before, after = (modified(K, found["method"], **variant) for K in (G, H))
    lost = [c for c in before - after if not any(together(c, *e) for e in G.edges - H.edges)]
    assert outcome == ("holds" if not lost else "refuted" if len(before) == 1 else "tie-dependent")


def test_log10_cuts_a_cpm_cluster_at_one_ninth_and_not_above():
    G = nx.lollipop_graph(9, 1)
    for gamma, cuts in (Fraction(1, 9), True), (Fraction(1000, 8999), False):
        optima = set(cpm_optima(frozenset(G.edges), frozenset(G), gamma))
        assert (modified(G, f"cm:base=cpm:gamma={gamma}") != optima) == cuts


@new(*CONSISTENCY)
def test_consistency(found):
    G, clustering, H = parts(found)
    added, removed = H.edges - G.edges, G.edges - H.edges
    assert all(together(clustering, *edge) for edge in added)
    assert not any(together(clustering, *edge) for edge in removed)
    assert not added or found["axiom"] != "inter-edge-consistency"
    gained = [cluster for cluster in clustering if any(u in cluster for u, _ in added)]
    splittable = gained if found["axiom"] == "refinement-consistency" else []
    for before, after in zip(answers(found["method"], G), answers(found["method"], H), strict=True):
        assert clustering in before
        assert (len(before) > 1) == (found["violation"]["verdict"] == "tie-dependent")
        for answer in after:
            assert not all(c in clustering or any(c < s for s in splittable) for c in answer)


@new("fixed-point")
def test_fixed_point(found):
    G, clustering, _ = parts(found)
    kept = brute.frozen(found["case"]["kept"])
    assert kept < clustering
    assert all(before == {clustering} for before in answers(found["method"], G))
    assert all(kept not in after for after in answers(found["method"], G.subgraph(chain(*kept))))


@new("richness")
def test_richness(found):
    G, wanted, _ = parts(found)
    pairs, holding = list(combinations(G, 2)), []
    for edges in chain.from_iterable(combinations(pairs, m) for m in range(len(pairs) + 1)):
        holding += [a for a in _answers(found["method"], tuple(G), edges, None) if wanted in a]
    assert all(len(tied) > 1 for tied in holding)
    assert bool(holding) == (found["violation"]["verdict"] == "tie-dependent")


@new("connectivity", "pair-of-cliques")
def test_the_answer_shown_for_the_first_of_a_growing_series(found):
    G, _, _ = parts(found)
    apart = found["method"].startswith("potts")  # which never joins two components
    within = frozenset(nx.node_connected_component(G, 0)) if apart else None
    shown = found["violation"]["panels"][0]["clustering"]
    shown = brute.frozen(cluster for cluster in shown if not within or cluster[0] in within)
    assert shown in answers(found["method"], G, within)[0]


@new("monotonicity")
def test_monotonicity(found):
    G, clustering, H = parts(found)
    for u, v in product(G, G):
        gain = weight(H, u, v) - weight(G, u, v)
        assert gain >= 0 if together(clustering, u, v) else gain <= 0
    assert score(found, H, clustering) < score(found, G, clustering)


@new("scale-invariance", "locality")
def test_an_order_that_changes(found):
    G, first, H = parts(found)
    second = brute.frozen(found["case"]["rival"])
    if found["axiom"] == "locality":
        assert all(weight(G, u, v) == weight(H, u, v) for u in chain(*first - second) for v in G)
    else:
        assert len({weight(H, *edge) / weight(G, *edge) for edge in G.edges | H.edges}) == 1
    if found["case"].get("details", {}).get("rest") == "absent":
        H.remove_nodes_from([v for v in chain(*first & second) if not H.degree[v]])

    def lead(K):
        one, other = ({c.intersection(K) for c in both} - {frozenset()} for both in (first, second))
        return score(found, K, one) - score(found, K, other)

    before, after = lead(G), lead(H)
    assert (before > 0, before < 0) != (after > 0, after < 0)


@new("continuity")
def test_continuity(found):
    G, clustering, H = parts(found)
    for digits in (1, 10, 100):
        near = G.copy()
        for u, v in G.edges | H.edges:
            step = (weight(H, u, v) - weight(G, u, v)) / 10**digits
            near.add_edge(u, v, weight=weight(G, u, v) + step)
        assert abs(score(found, near, clustering) - score(found, G, clustering)) >= 1


@new("weighted-richness")
def test_weighted_richness(found):
    """It is an optimum on its own cliques, and never beats merging two of its single nodes."""
    G, wanted, _ = parts(found)
    assert wanted in answers(found["method"], G)[0]
    a, b, *_ = (cluster for cluster in wanted if len(cluster) == 1)
    pairs = list(combinations(G, 2))
    for weights in product((0, 3), repeat=len(pairs)):
        G.add_weighted_edges_from((u, v, w) for (u, v), w in zip(pairs, weights, strict=True))
        assert score(found, G, wanted) <= score(found, G, wanted - {a, b} | {a | b})
