"""A case: the concrete input on which an axiom is judged, and its form in JSON."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr

from ...methods.graphs.clustering import Clustering, from_clusters, restricted
from ...methods.graphs.graph import Edge, Graph
from ...methods.graphs.numbers import Exact, exact
from ...strategies.moves import Move, graph_intricacy

MAX_STORED_NODES = 1_000_000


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
        return self.detail("intermittent") is not None

    def as_intermittent(self) -> "Case":
        return replace(self, details=(*self.details, ("intermittent", "true")))

    @property
    def edits(self) -> list[Edge]:
        """The pairs on which the two graphs differ."""
        if self.edited_graph is None:
            return []
        changed = set(self.graph.weighted_edges) ^ set(self.edited_graph.weighted_edges)
        return sorted({(u, v) for u, v, _ in changed})

    @property
    def size(self) -> Size:
        graphs = filter(None, (self.graph, self.edited_graph))
        intricate = sum(map(graph_intricacy, graphs)) + (self.graph.labels is not None)
        return Size(self.graph.n, len(self.graph.edges), len(self.edits), intricate)

    def moved(self, move: Move) -> "Case":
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
        stored = _StoredCase.model_validate(data)
        graph = stored.graph.value()
        if stored.edited_graph and stored.edited_graph.nodes != graph.n:
            raise ValueError("the two graphs have different nodes")
        for partition in (stored.clustering, stored.rival):
            if partition is not None and sorted(chain(*partition)) != [*range(graph.n)]:
                raise ValueError("a clustering does not hold each node exactly once")
        if any(cluster not in (stored.clustering or []) for cluster in stored.kept or []):
            raise ValueError("a kept cluster is not in the clustering")
        clustering, kept, rival = (
            None if clusters is None else from_clusters(clusters)
            for clusters in (stored.clustering, stored.kept, stored.rival)
        )
        edited = stored.edited_graph.value() if stored.edited_graph else None
        details = tuple(stored.details.items())
        return Case(graph, clustering, edited, kept, rival, stored.seed, details)


def _graph_to_json(graph: Graph) -> dict[str, Any]:
    edges = [[u, v, str(w)] if graph.weights else [u, v] for u, v, w in graph.weighted_edges]
    data: dict[str, Any] = {"nodes": graph.n, "edges": edges}
    if graph.labels is not None:
        data["labels"] = list(graph.labels)
    if graph.node_weights is not None:
        data["node_weights"] = list(map(str, graph.node_weights))
    return data


class _StoredGraph(BaseModel):
    model_config = ConfigDict(extra="forbid")

    nodes: Annotated[StrictInt, Field(ge=0, le=MAX_STORED_NODES)]
    edges: list[tuple[StrictInt, StrictInt] | tuple[StrictInt, StrictInt, StrictStr]]
    labels: list[StrictInt | StrictStr | tuple[StrictInt | StrictStr, ...]] | None = None
    node_weights: list[StrictStr] | None = None

    def value(self) -> Graph:
        edges: list[tuple[int, int, Exact]] = [
            (edge[0], edge[1], exact(edge[2]) if len(edge) == 3 else 1) for edge in self.edges
        ]
        if not all(0 <= u <= v < self.nodes and w >= 0 for u, v, w in edges):
            raise ValueError("an edge is out of range or has a negative weight")
        if len({edge[:2] for edge in edges}) < len(edges):
            raise ValueError("an edge is repeated")
        labels: tuple[Hashable, ...] | None = None if self.labels is None else tuple(self.labels)
        masses = None if self.node_weights is None else tuple(map(exact, self.node_weights))
        if len(set(labels or range(self.nodes))) != self.nodes or (
            masses and len(masses) != self.nodes
        ):
            raise ValueError("each node needs one label of its own and one weight")
        return Graph(self.nodes, labels=labels, node_weights=masses).with_edges(edges)


class _StoredCase(BaseModel):
    model_config = ConfigDict(extra="forbid")

    graph: _StoredGraph
    clustering: list[list[StrictInt]] | None = None
    edited_graph: _StoredGraph | None = None
    kept: list[list[StrictInt]] | None = None
    rival: list[list[StrictInt]] | None = None
    seed: StrictInt | None = None
    details: dict[str, str] = {}
