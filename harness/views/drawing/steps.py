"""The steps of a counterexample as pictures, all on one layout."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, combinations, count, pairwise
from typing import NamedTuple

import numpy as np

from ....methods.graphs.clustering import Clustering, restricted
from ....methods.graphs.graph import Edge, Graph
from ....methods.graphs.numbers import Exact, exact
from ...model.case import Case
from ...model.results import Counterexample, Panel
from .. import phrases
from .layout import layout
from .shapes import (
    FAINT,
    GREY,
    INK,
    PAPER,
    Disc,
    Line,
    Picture,
    Shape,
    Text,
    apart,
    distance_to_segment,
    framed,
    hull,
    tint,
)

#: A larger case is described and not drawn.
MOST_NODES, MOST_EDGES = 100, 1000
#: After Okabe and Ito's colours for all kinds of colour vision. Edits alone get the red.
_CLUSTER_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#b8609a", "#56b4e9", "#a89a00", "#7a68c7")
_EDIT = "#c8341a"
_NODE, _REGION, _LOOP = 11, 19, 10  # radii
_EDGE, _ANNOTATED_EDGE, _REWEIGHED_EDGE = 62, 84, 108
#: From this many edges on, they are thinner.
_DENSE = 60
_LONGEST_INSIDE, _LONGEST_LABEL = 2, 14


class _Cluster(NamedTuple):
    nodes: tuple[int, ...]
    #: The same for the cluster that it turns into in the next step.
    number: int

    @property
    def colour(self) -> str:
        return _CLUSTER_COLOURS[self.number % len(_CLUSTER_COLOURS)]


def pictures(found: Counterexample) -> list[Picture]:
    """One for each panel, or none if some graph of the case is too large."""
    case, panels = found.case, found.violation.panels
    graphs = [case.graph, *(phrases.panel_graph(case, panel) for panel in panels)]
    if any(graph.n > MOST_NODES or len(graph.edges) > MOST_EDGES for graph in graphs):
        return []
    scene = _Scene(case, panels, graphs)
    drawings: list[list[Shape]] = []
    earlier: list[_Cluster] = []
    for panel in panels:
        clusters = _numbered(_clustering(panel), earlier)
        earlier += clusters
        drawings.append(_Step(scene, panel, clusters).shapes())
    return framed(drawings, margin=6)


class _Scene:
    """What the steps have in common: the first graph, and a place for every node of any of them."""

    def __init__(self, case: Case, panels: Sequence[Panel], graphs: list[Graph]) -> None:
        self.case, self.weighted = case, any(graph.weights for graph in graphs)
        n = max(graph.n for graph in graphs)
        self.union = Graph.of(n, (edge for graph in graphs for edge in graph.edges))
        # Steps with no node in common, such as a graph and its quotient, each fill the frame.
        members = [range(case.graph.n), *(phrases.panel_nodes(case, panel) for panel in panels)]
        self.parts = Graph.of(n, chain(*map(pairwise, members))).components()
        self.places = [0j] * n
        length = self._edge_length(graphs)
        for nodes in self.parts:
            clusterings = [restricted(_clustering(panel), nodes) for panel in panels]
            places = np.array(layout(self.union.subgraph(nodes), clusterings)) * length
            middle = complex(places.real.max(), places.imag.max()) / 2 * (len(self.parts) > 1)
            for node, place in zip(nodes, places - middle, strict=True):
                self.places[node] = complex(place)

    def _edge_length(self, graphs: list[Graph]) -> int:
        """Longer where there is more to write beside the edges and nodes."""
        if self.weighted and len({frozenset(graph.weighted_edges) for graph in graphs}) > 1:
            return _REWEIGHED_EDGE
        annotated = self.weighted or any(g.node_weights or not _fit(g.names) for g in graphs)
        return _ANNOTATED_EDGE if annotated else _EDGE


def _clustering(panel: Panel) -> Clustering:
    return tuple(filter(None, panel.clustering or ()))


def _numbered(clustering: Sequence[tuple[int, ...]], before: list[_Cluster]) -> list[_Cluster]:
    """Each cluster takes the number of the earlier one that it shares most with, or a new one."""
    shared = [
        (-len({*new} & {*old.nodes}) - (new == old.nodes), old.number, new)
        for new in clustering
        for old in before
    ]
    numbers: dict[tuple[int, ...], int] = {}
    for overlap, number, new in sorted(shared):
        if overlap and new not in numbers and number not in numbers.values():
            numbers[new] = number
    fresh = count(max((old.number + 1 for old in before), default=0))
    return [_Cluster(new, numbers[new] if new in numbers else next(fresh)) for new in clustering]


def _fit(names: Iterable[Hashable]) -> bool:
    """Whether each can be written inside its node."""
    return all(len(phrases.printable(name)) <= _LONGEST_INSIDE for name in names)


def _short(value: object) -> str:
    text = phrases.printable(value)
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


class _Step:
    """Draws one panel. Each annotation takes the free spot that is furthest from the rest."""

    def __init__(self, scene: _Scene, panel: Panel, clusters: list[_Cluster]) -> None:
        first, places = scene.case.graph, scene.places
        self.panel, self.clusters, self.places = panel, clusters, places
        self.graph, self.weighted = phrases.panel_graph(scene.case, panel), scene.weighted
        self.present = set(phrases.panel_nodes(scene.case, panel))
        near = {v for part in scene.parts if self.present.intersection(part) for v in part}
        near = near or set(range(first.n))
        #: The first graph's nodes, which are faint if they are left out, and those that are added.
        self.own = sorted(near.intersection(range(first.n)))
        self.added = sorted(self.present.difference(self.own))
        self.new = {(u, v): w for u, v, w in self.graph.weighted_edges if {u, v} <= near}
        #: A graph on other nodes altogether is no edit of the first, so nothing in it is marked.
        self.old = {(u, v): w for u, v, w in first.weighted_edges} if self.own else self.new
        edges = [edge for edge in scene.union.edges if near.issuperset(edge)]
        #: Segments to stay away from. A node is one of length 0.
        self.taken = [(places[u], places[v]) for u, v in edges]
        self.taken += [(places[node], places[node]) for node in sorted(near)]
        self.loops = {u: self._loop(u) for u, v in edges if u == v}

    def shapes(self) -> list[Shape]:
        centres = list(self._centres())
        edges = sorted(self.old | self.new, key=lambda e: self.old.get(e) != self.new.get(e))
        return [
            *self._regions(),
            *map(self._edge, edges),
            *(shape for edge in edges for shape in self._edge_label(edge)),
            *centres,
            *self._nodes(self.own, INK),
            *self._nodes(self.added, _EDIT if self.own else INK),
        ]

    @cached_property
    def hulls(self) -> list[tuple[complex, ...]]:
        """The clusters' outlines, or none if one would touch another or hold a stranger."""
        hulls = [hull(self.places[node] for node in cluster.nodes) for cluster in self.clusters]
        return hulls if all(apart(*pair, 2 * _REGION) for pair in combinations(hulls, 2)) else []

    def _regions(self) -> Iterator[Shape]:
        for cluster, corners in zip(self.clusters, self.hulls, strict=False):
            yield Line(corners, cluster.colour, 2 * _REGION, filled=True)
            yield Line(corners, tint(cluster.colour, 0.12), 2 * _REGION - 2, filled=True)

    def _edge_colour(self, edge: Edge) -> str:
        if not self.present.issuperset(edge):
            return FAINT
        return GREY if self.old.get(edge) == self.new.get(edge) else _EDIT

    def _edge(self, edge: Edge) -> Shape:
        (u, v), colour = edge, self._edge_colour(edge)
        dashed = edge not in self.new or colour == FAINT
        width = 3.2 if colour == _EDIT and not dashed else 1.4 if len(self.old) < _DENSE else 0.8
        if u == v:
            return Disc(self.loops[u], _LOOP, None, colour, width, dashed)
        return Line((self.places[u], self.places[v]), colour, width, dashed)

    def _edge_label(self, edge: Edge) -> Iterator[Shape]:
        (u, v), colour = edge, self._edge_colour(edge)
        old = self.old.get(edge)
        # An edge that goes with a node that is left out has not been edited.
        new = self.new.get(edge, old if colour == FAINT else None)
        text = _edge_text(old, new, self.weighted)
        if not text:
            return
        label = Text(0, text, 11, INK if colour == GREY else colour, bold=colour == _EDIT)
        half = max(label.width / 2 - 4, 0)
        a, b = self.places[u], self.places[v]
        if u == v:
            outward = (self.loops[u] - a) / abs(self.loops[u] - a)
            spots = [self.loops[u] + outward * (_LOOP + 9) + outward.real * half]
        else:
            spots = [a + (b - a) * t for t in (0.5, 0.42, 0.58, 0.34, 0.66, 0.27, 0.73)]
        at = self._claim(spots, half, enough=15, ignoring=(a, b))
        if colour == _EDIT:
            yield Line((at - half, at + half), colour, 16)
        yield Line((at - half, at + half), PAPER, 14)
        yield replace(label, at=at)

    def _centres(self) -> Iterator[Shape]:
        for u, v, offset in self.panel.centres:
            if u == v:
                yield Disc(self.places[u], _NODE + 4, PAPER, INK, 2.2)
                continue
            length = self.new.get((min(u, v), max(u, v))) or 1
            a, b = self.places[u], self.places[v]
            # The edge runs from rim to rim, so that no node hides the centre.
            rim = (b - a) / abs(b - a) * (_NODE + 5)
            at = a + rim + (b - a - 2 * rim) * float(min(exact(offset) / length, 1))
            self.taken.append((at, at))
            yield Disc(at, 6, PAPER, INK, 2.2)
            yield Disc(at, 2.2, INK)

    def _nodes(self, nodes: list[int], outline: str) -> Iterator[Shape]:
        names_fit = _fit(self.graph.names[node] for node in nodes)
        for node in nodes:
            yield from self._node(node, outline, names_fit)

    def _node(self, node: int, outline: str, name_fits: bool) -> Iterator[Shape]:
        at, name = self.places[node], self.graph.names[node]
        homes = [cluster for cluster in self.clusters if node in cluster.nodes]
        ink = INK if node in self.present else FAINT
        fill = tint(homes[0].colour, 0.42) if homes else PAPER
        if outline == _EDIT:
            yield Disc(at, _NODE, fill, _EDIT, width=2.6)
        else:
            yield Disc(at, _NODE, fill, ink, dashed=node not in self.present)
        notes = []
        if name_fits:
            yield Text(at, phrases.printable(name), colour=ink)
        else:
            notes.append(_short(name))
        if self.graph.node_weights:
            notes.append(f"w={phrases.brief_number(self.graph.node_weights[node])}")
        if not self.hulls:
            notes += [f"C{cluster.number + 1}" for cluster in homes]
        if notes:
            note = Text(0, " ".join(notes), 11, ink)
            spot = self._beside(node, (_REGION if self.hulls else _NODE) + 9, note.width / 2 - 4)
            yield replace(note, at=spot)

    def _loop(self, node: int) -> complex:
        """Its centre, on the side where there is room for its label too."""
        outward = self._beside(node, _NODE + 3 * _LOOP) - self.places[node]
        centre = self.places[node] + outward / abs(outward) * (_NODE + _LOOP - 3)
        self.taken.append((centre, centre))
        return centre

    def _beside(self, node: int, distance: float, half: float = 0) -> complex:
        directions = -1j * np.exp(2j * np.pi * np.arange(16) / 16)
        spots = self.places[node] + directions * distance + (2 * directions.real).clip(-1, 1) * half
        return self._claim(list(spots), half, enough=distance - 0.5)

    def _claim(
        self,
        spots: list[complex],
        half: float,
        enough: float,
        ignoring: tuple[complex, complex] | None = None,
    ) -> complex:
        """The first spot with enough room for something `half` wide each way, or the roomiest."""
        a, b = np.array([s for s in self.taken if s != ignoring or s[0] == s[1]]).T
        probes = np.array(spots)[:, None, None] + np.array([-half, 0, half])[:, None]
        room = distance_to_segment(probes, a, b) - (a == b) * 6 * bool(ignoring)
        spot = complex(spots[int(room.min((1, 2)).clip(max=enough).round(1).argmax())])
        self.taken.append((spot - half, spot + half))
        return spot


def _edge_text(old: Exact | None, new: Exact | None, weighted: bool) -> str:
    """The weight, after a sign if the edge is added or removed."""
    before, after = (
        phrases.brief_number(w) if weighted and w is not None else "" for w in (old, new)
    )
    if old is None or new is None:
        return f"+{after}" if old is None else f"−{before}"
    return after if old == new else f"{before}→{after}"
