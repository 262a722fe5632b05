"""The pictures say what the case says. They are read back from SVG, as a viewer would."""

import random
import xml.etree.ElementTree as ET
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from graphaxioms.harness.model.case import Case
from graphaxioms.harness.model.results import Counterexample, Panel, Verdict, Violation
from graphaxioms.harness.store import corpus
from graphaxioms.harness.views import phrases, svg
from graphaxioms.harness.views.drawing import layout
from graphaxioms.harness.views.drawing.steps import pictures
from graphaxioms.methods import Graph
from graphaxioms.methods.graphs.clustering import from_clusters


def example(case, *panels):
    return Counterexample("m", "a", case, Violation(Verdict.REFUTED, "So.", panels))


def random_example(seed):
    rng = random.Random(seed)
    n = rng.randint(2, 9)
    graph = Graph.of(n, (pair for pair in combinations(range(n), 2) if rng.random() < 0.35))
    edited = graph.toggled([(0, 1)])

    def clusters(graph):
        return Graph.of(n, (edge for edge in graph.edges if rng.random() < 0.5)).components()

    steps = Panel("graph", clusters(graph)), Panel("then", clusters(edited), edited=True)
    return example(Case(graph, edited_graph=edited), *steps)


EXAMPLES = [
    *(found for found in corpus.load(None) if found.method.startswith(("modularity", "ikc", "cm"))),
    *map(random_example, range(40)),
]


class Seen:
    def __init__(self, picture):
        root = ET.fromstring(svg.picture(picture, ""))
        self.texts = [text.text for text in root.findall("{*}text")]
        self.circles = [
            (complex(float(c.get("cx")), float(c.get("cy"))), c) for c in root.findall("{*}circle")
        ]
        self.nodes = [at for at, circle in self.circles if circle.get("r") == "11"]
        self.paths = [(points(path), path) for path in root.findall("{*}path")]

    def edges(self, keep):
        return {
            tuple(map(self.nodes.index, ends))
            for ends, path in self.paths
            if float(path.get("stroke-width")) < 5 and keep(path)
        }

    def regions(self):
        """The nodes inside each outline."""
        outlines = {tuple(ends) for ends, path in self.paths if path.get("d").endswith("Z")}
        inside = []
        for corners in outlines:
            rim = (np.array(corners)[:, None] + 19 * np.exp(1j * np.arange(0, 6.3, 0.3))).ravel()
            sides = ConvexHull(np.c_[rim.real, rim.imag]).equations
            inside.append(
                [v for v, p in enumerate(self.nodes) if max(sides @ [p.real, p.imag, 1]) < 11]
            )
        return from_clusters(inside)


def points(path):
    return [complex(*map(float, pair.split())) for pair in path.get("d").strip("MZ").split("L")]


def dashed(element):
    return "stroke-dasharray" in element.attrib


@pytest.mark.parametrize("found", EXAMPLES, ids=lambda found: found.id)
def test_each_step_shows_its_graph_and_clusters_on_one_clear_layout(found):
    steps = [Seen(picture) for picture in pictures(found)]
    for panel, seen in zip(found.violation.panels, steps, strict=True):
        graph = phrases.panel_graph(found.case, panel)
        present = set(phrases.panel_nodes(found.case, panel))
        links = {(u, v) for u, v in graph.edges if u != v}
        assert seen.nodes == steps[0].nodes
        assert seen.edges(lambda path: not dashed(path)) == set(filter(present.issuperset, links))
        assert seen.regions() == (panel.clustering or ())
        assert all(abs(p - q) > 30 for p, q in combinations(seen.nodes, 2))
        for u, v in links:
            line = np.linspace(seen.nodes[u], seen.nodes[v], 200)
            others = (p for w, p in enumerate(seen.nodes) if w not in (u, v))
            assert all(abs(line - p).min() > 13 for p in others)


def test_the_layout_is_the_same_when_computed_again():
    first = list(map(svg.counterexample, EXAMPLES[-10:]))
    layout._component.cache_clear()
    assert list(map(svg.counterexample, EXAMPLES[-10:])) == first


def test_edits_and_weights_are_told_apart_without_colour():
    old = Graph(4).with_edges([(0, 1, Fraction(1, 2)), (1, 2, 3), (2, 3, 5), (3, 3, 7)])
    new = Graph(4).with_edges([(0, 1, 4), (1, 2, 3), (0, 3, 6), (3, 3, 7)])
    found = example(Case(old, edited_graph=new), Panel("a"), Panel("b", edited=True))
    before, after = map(Seen, pictures(found))
    assert sorted(before.texts) == sorted(["1/2", "3", "5", "7", *"0123"])
    assert sorted(after.texts) == sorted(["1/2→4", "3", "−5", "+6", "7", *"0123"])
    assert (before.edges(dashed), after.edges(dashed)) == (set(), {(2, 3)})
    assert after.edges(lambda path: float(path.get("stroke-width")) > 3) == {(0, 1), (0, 3)}
    (loop,) = (at for at, circle in before.circles if circle.get("fill") is None)
    assert abs(loop - before.nodes[3]) < 21


@pytest.mark.parametrize(("centre", "nearer"), [((0, 1, "1"), 0), ((1, 0, "1"), 1)])
def test_a_centre_lies_on_its_edge_nearer_the_right_end(centre, nearer):
    graph = Graph(3, ((0, 1), (1, 2)), (4, 1), node_weights=(1, Fraction(2, 3), 1))
    (seen,) = map(Seen, pictures(example(Case(graph), Panel("a", centres=(centre, (2, 2, "0"))))))
    ring, vertex = (at for at, circle in seen.circles if circle.get("stroke-width") == "2.2")
    near, far = abs(ring - seen.nodes[nearer]), abs(ring - seen.nodes[1 - nearer])
    assert 17 < near < far
    assert near + far == pytest.approx(abs(seen.nodes[0] - seen.nodes[1]), abs=0.2)
    assert vertex == seen.nodes[2]
    assert "w=2/3" in seen.texts


def test_left_out_nodes_are_dashed():
    _, alone = map(Seen, pictures(corpus.find(None, "091f5fe2")))
    assert [alone.nodes.index(at) for at, c in alone.circles if dashed(c)] == [1, 2, 5]


def test_clusters_that_overlap_are_numbered_and_not_outlined():
    found = example(Case(Graph.of(3, [(0, 1)])), Panel("a", ((0, 1), (), (1, 2))))
    (seen,) = map(Seen, pictures(found))
    assert seen.regions() == ()
    assert [text for text in seen.texts if "C" in text] == ["C1", "C1 C2", "C2"]


@pytest.mark.parametrize("n", [0, 1, 100, 5000])
def test_any_size_gives_a_small_file(n):
    graph = Graph.of(n, ((v // 2, v) for v in range(1, n)))
    drawn = svg.counterexample(example(Case(graph), Panel("a", tuple((v,) for v in range(n)))))
    assert len(ET.fromstring(drawn).findall("{*}circle")) == (n if n <= 100 else 0)
    assert ("too many" in drawn) == (n > 100)
    assert len(drawn) < 100_000


@pytest.mark.parametrize(
    ("value", "shown"),
    [(Fraction(1, 3), "1/3"), (10**400, "1e+400"), (Fraction(10**9 + 1, 3 * 10**9), "≈0.333")],
)
def test_a_rounded_weight_says_so(value, shown):
    assert phrases.brief_number(value) == shown


PATH = Case(Graph.of(4, [(0, 1), (1, 2), (2, 3)]))


def call(clustering, edges, added=()):
    """The step for a graph that an axiom asked about. An edge's weight is 1 by default."""
    return Panel("then", clustering, edges=tuple((*e, "1")[:3] for e in edges), added=added)


def test_graphs_that_an_axiom_asks_about_are_marked_against_the_first():
    added = ("<a>", "b")
    cut = call(((0, 1), (2, 3)), [(1, 0), (2, 3)], added)
    part = call(((0, 1, 2),), [(0, 1), (1, 2)], added)
    grown = call(((0, 1, 2, 3), (4, 5)), [*PATH.graph.edges, (4, 5)], added)
    found = example(PATH, Panel("graph", ((0, 1, 2, 3),)), cut, part, grown)
    first, cut, part, grown = map(Seen, pictures(found))
    assert first.nodes == cut.nodes == part.nodes == grown.nodes[:4]
    assert (cut.edges(dashed), cut.texts) == ({(1, 2)}, ["−", *"0123"])
    assert (part.edges(dashed), part.texts) == ({(2, 3)}, [*"0123"])
    assert grown.edges(lambda path: float(path.get("stroke-width")) > 3) == {(4, 5)}
    assert (grown.texts, grown.regions()) == (["+", *"0123", *added], ((0, 1, 2, 3), (4, 5)))


def test_a_quotient_is_drawn_alone_with_nothing_marked():
    names = "frozenset({0, 1})", "frozenset({2, 3})"
    found = example(PATH, Panel("graph"), call(((4, 5),), [(4, 5, "2")], names))
    _, quotient = map(Seen, pictures(found))
    assert (len(quotient.nodes), quotient.texts) == (2, ["2", "{0,1}", "{2,3}"])
    assert phrases.changes(PATH, found.violation.panels) == []


def test_one_call_is_told_as_a_change():
    step = call(((0, 1, 2, 4), (5,)), [(0, 1, "3"), (2, 4)], ("a", "b"))
    told = [("drop", "3"), ("add", "2-a b"), ("remove", "1-2"), ("reweigh", "0-1")]
    assert phrases.changes(PATH, [Panel("graph"), step]) == told


def test_a_step_that_is_too_large_is_not_drawn():
    step = call((tuple(range(204)),), [], tuple(map(str, range(4, 204))))
    assert "204 nodes" in svg.counterexample(example(PATH, Panel("graph"), step))
