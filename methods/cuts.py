"""Minimum edge cuts."""

from functools import lru_cache

import networkx as nx

from .graph import Graph
from .numbers import Exact


@lru_cache(maxsize=4096)
def min_cut(graph: Graph) -> Exact:
    """The least weight whose removal disconnects a graph of two or more nodes."""
    if len(graph.components()) > 1:
        return 0
    weighted = nx.Graph()
    weighted.add_weighted_edges_from(graph.weighted_edges)
    value: Exact = nx.stoer_wagner(weighted)[0]
    return value
