"""What a case must look like in JSON. It is apart from `case`, as pydantic is slow to import."""

from collections.abc import Hashable
from itertools import chain
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr

from ...methods.graphs.graph import Graph
from ...methods.graphs.numbers import Exact, exact

MAX_STORED_NODES = 1_000_000


class StoredGraph(BaseModel):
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


class StoredCase(BaseModel):
    model_config = ConfigDict(extra="forbid")

    graph: StoredGraph
    clustering: list[list[StrictInt]] | None = None
    edited_graph: StoredGraph | None = None
    kept: list[list[StrictInt]] | None = None
    rival: list[list[StrictInt]] | None = None
    seed: StrictInt | None = None
    details: dict[str, str] = {}


def validated(data: object) -> StoredCase:
    """Raises `ValueError` unless the parts of the case fit together."""
    stored = StoredCase.model_validate(data)
    if stored.edited_graph and stored.edited_graph.nodes != stored.graph.nodes:
        raise ValueError("the two graphs have different nodes")
    for partition in (stored.clustering, stored.rival):
        if partition is not None and sorted(chain(*partition)) != [*range(stored.graph.nodes)]:
            raise ValueError("a clustering does not hold each node exactly once")
    if any(cluster not in (stored.clustering or []) for cluster in stored.kept or []):
        raise ValueError("a kept cluster is not in the clustering")
    return stored
