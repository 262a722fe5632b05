"""A case: the concrete input on which an axiom is judged, and its form in JSON."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ...methods.graphs.clustering import Clustering, from_clusters, restricted
from ...methods.graphs.graph import Edge, Graph
from ...methods.graphs.numbers import intricacy

if TYPE_CHECKING:  # the strategies import Hypothesis, which running a method does not need
    from ...strategies.moves import Move

#: A self-loop or a weight of 0 is odder than a dozen tenths, and plainer than a weight of 10⁻⁹.
_ODDITY = 1000


class Size(NamedTuple):
    """What a case is measured by. The smaller has fewer nodes, or else is plainer.

    Only then do edges and edits count, so sizes do not compare in the order of their fields.
    Nodes come first because the search goes by nodes. The walk proves a case smallest only among
    plain ones, for which the order is just nodes, edges and edits.
    """

    nodes: int
    edges: int
    edits: int
    #: 0 for a plain case, which has no weights, self-loops or labels.
    intricacy: int

    def __lt__(self, other: tuple[int, ...]) -> bool:
        return _in_order(self) < _in_order(other)

    def __le__(self, other: tuple[int, ...]) -> bool:
        return _in_order(self) <= _in_order(other)

    def __gt__(self, other: tuple[int, ...]) -> bool:
        return _in_order(self) > _in_order(other)

    def __ge__(self, other: tuple[int, ...]) -> bool:
        return _in_order(self) >= _in_order(other)


def _in_order(size: tuple[int, ...]) -> tuple[int, ...]:
    nodes, edges, edits, intricacy = size
    return nodes, intricacy, edges, edits


@dataclass(frozen=True)
class Case:
    """Each axiom uses the fields that it needs. Node numbers mean the same in all of them."""

    graph: Graph
    clustering: Clustering | None = None
    #: It has the same nodes as `graph`. To add nodes, make the larger graph the case.
    edited_graph: Graph | None = None
    #: Some of the clustering's clusters.
    kept: Clustering | None = None
    #: A second clustering, to compare with the first.
    rival: Clustering | None = None
    seed: int | None = None
    #: Anything else, as (name, text) pairs.
    details: tuple[tuple[str, str], ...] = ()

    def detail(self, name: str) -> str | None:
        return dict(self.details).get(name)

    @property
    def intermittent(self) -> bool:
        """Whether the fault came on this input once, and not again in a fresh process."""
        return bool(self.details) and self.detail("intermittent") is not None

    def as_intermittent(self) -> "Case":
        return replace(self, details=(*self.details, ("intermittent", "true")))

    @property
    def edits(self) -> list[Edge]:
        """The pairs on which the two graphs differ."""
        if self.edited_graph is None:
            return []
        changed = set(self.graph.weighted_edges) ^ set(self.edited_graph.weighted_edges)
        return sorted({(u, v) for u, v, _ in changed})

    @cached_property
    def size(self) -> Size:
        graphs = filter(None, (self.graph, self.edited_graph))
        intricate = sum(map(_graph_intricacy, graphs)) + (self.graph.labels is not None)
        return Size(self.graph.n, len(self.graph.edges), len(self.edits), intricate)

    def moved(self, move: "Move") -> "Case":
        def follow(clustering: Clustering | None) -> Clustering | None:
            return clustering and restricted(clustering, move.nodes)

        return replace(
            self,
            graph=move(self.graph),
            clustering=follow(self.clustering),
            edited_graph=self.edited_graph and move(self.edited_graph),
            kept=follow(self.kept),
            rival=follow(self.rival),
        )

    def to_json(self) -> dict[str, Any]:
        def lists(clustering: Clustering | None) -> list[list[int]] | None:
            return None if clustering is None else list(map(list, clustering))

        fields = {
            "graph": _graph_to_json(self.graph),
            "clustering": lists(self.clustering),
            "edited_graph": self.edited_graph and _graph_to_json(self.edited_graph),
            "kept": lists(self.kept),
            "rival": lists(self.rival),
            "seed": self.seed,
            "details": dict(self.details) or None,
        }
        return {name: value for name, value in fields.items() if value is not None}

    @staticmethod
    def from_json(data: object) -> "Case":
        """Raises `ValueError` for anything that is not a whole, coherent case."""
        from .stored_case import validated

        stored = validated(data)
        graph = stored.graph.value()
        clustering, kept, rival = (
            None if clusters is None else from_clusters(clusters)
            for clusters in (stored.clustering, stored.kept, stored.rival)
        )
        edited = stored.edited_graph.value() if stored.edited_graph else None
        details = tuple(stored.details.items())
        return Case(graph, clustering, edited, kept, rival, stored.seed, details)


def is_storable(label: object) -> bool:
    """Whether a corpus file can hold this label of a node."""
    return all(type(part) in (int, str) for part in (label if type(label) is tuple else [label]))


def _graph_intricacy(graph: Graph) -> int:
    """0 for a graph with no weights or self-loops, and more the odder they are."""
    numbers = (graph.weights or ()) + (graph.node_weights or ())
    oddities = numbers.count(0) + sum(u == v for u, v in graph.edges)
    return sum(map(intricacy, numbers)) + _ODDITY * oddities


def _graph_to_json(graph: Graph) -> dict[str, Any]:
    edges = [[u, v, str(w)] if graph.weights else [u, v] for u, v, w in graph.weighted_edges]
    data: dict[str, Any] = {"nodes": graph.n, "edges": edges}
    if graph.labels is not None:
        data["labels"] = list(graph.labels)
    if graph.node_weights is not None:
        data["node_weights"] = list(map(str, graph.node_weights))
    return data
