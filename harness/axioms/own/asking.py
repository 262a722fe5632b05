"""Putting a graph that an axiom has made to a method, with nothing lost that it could notice."""

from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from numbers import Integral
from typing import Any

from ....methods.errors import OutsideDomain, TooLarge
from ....methods.graphs.graph import Edge, Graph
from ....methods.method import Method
from ...model.case import is_storable


def read_for(reader: Method, network: Any) -> tuple[Graph, Graph]:
    """The graph under its own names for its nodes, and as `reader` is to get it.

    Raises `TooLarge` where the answer might not be that of a direct call, which decides nothing.
    """
    named = Graph.from_networkx(network, "weight" if reader.weighted or reader.origin else None)
    if not reader.weighted:
        if any(u == v for u, v in named.edges):
            raise OutsideDomain("the axiom made a self-loop, which the method does not take")
        if named.weights:
            raise TooLarge("the axiom gave weights to a method that is not declared --weighted")
    if reader.label_free:
        return named, Graph(named.n, named.edges, named.weights)
    names = tuple(int(name) if isinstance(name, Integral) else name for name in named.names)
    if not all(map(is_storable, names)):
        raise TooLarge("the axiom gave nodes names other than integers, strings or tuples of those")
    labels = None if names == tuple(range(named.n)) else names
    return named, replace(_in_order_of_adding(named, network), labels=labels)


def _in_order_of_adding(graph: Graph, network: Any) -> Graph:
    """Its edges in an order that gives each node the network's order of neighbours, if any does."""
    number = {name: node for node, name in enumerate(graph.names)}
    sorter = TopologicalSorter[Edge](dict.fromkeys(graph.edges, ()))
    is_in_order, position = True, {edge: k for k, edge in enumerate(graph.edges)}
    for name, neighbours in network.adjacency():
        ends = ((number[name], number[other]) for other in neighbours)
        for earlier, later in pairwise((min(pair), max(pair)) for pair in ends):
            sorter.add(later, earlier)
            is_in_order &= position[earlier] < position[later]
    if not is_in_order:
        weighted = graph.weighted_edges
        with suppress(CycleError):
            return graph.with_edges(weighted[position[edge]] for edge in sorter.static_order())
    return graph
