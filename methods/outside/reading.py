"""Reading a clustering in any of the forms in which people's code holds one.

Reproduction scripts get a copy of `read` and what it calls, so that they read an answer as the
check did. Those therefore use nothing but the standard library.
"""

import itertools
import reprlib
from collections.abc import Hashable, Sequence
from typing import Any, SupportsFloat, TypeGuard

from ..errors import MethodFault
from ..graphs.clustering import Clustering, from_membership
from ..graphs.graph import Graph


class InvalidPartition(AssertionError):
    """Its arguments are the kind of fault, and what is wrong."""


def read(returned: Any, nodes: Sequence[Hashable]) -> tuple[dict[Hashable, Hashable], float | None]:
    """Each node's label, and the score if one came with them."""
    score = None
    match returned:
        case tuple((clusters, reported)) if is_collection(clusters) and is_number(reported):
            if not (len(nodes) == 2 and isinstance(clusters, tuple) and clusters in nodes):
                returned, score = clusters, float(reported)
    return labels_in(returned, nodes), score


def labels_in(
    given: Any, nodes: Sequence[Hashable], whole: bool = True
) -> dict[Hashable, Hashable]:
    """Each node's label, from node sets, a node-to-label mapping or labels in the nodes' order.

    A generator is run here, so this may raise whatever it does. It is not read on without end.
    Unless it is to be `whole`, it may leave nodes out and have empty clusters.
    """
    known, most = set(nodes), len(nodes) + 1 if whole else None
    if not is_collection(given):
        forms = "node sets, a node-to-label dict or a list of labels"
        raise InvalidPartition("no clustering", f"{reprlib.repr(given)} is not {forms}")
    # A pandas Series that was given no index is a list.
    if hasattr(given, "items") and not hasattr(getattr(given, "index", None), "step"):
        pairs = list(given.items())
    else:
        items = list(itertools.islice(given, most))
        if all(map(is_collection, items)) and not are_tuple_labels(items, known):
            clusters = [c if type(c) is set else list(itertools.islice(c, most)) for c in items]
            if whole and not all(clusters):
                raise InvalidPartition("empty cluster", "a cluster is empty")
            pairs = [(node, label) for label, cluster in enumerate(clusters) for node in cluster]
        elif len(items) == len(nodes):
            pairs = list(zip(nodes, items, strict=True))
        else:
            count = f"more than {len(nodes):,}" if len(items) == most else f"{len(items):,}"
            raise InvalidPartition(
                "wrong length", f"there are {count} labels for {len(nodes):,} nodes"
            )
    try:
        labels = dict(pairs)
        is_whole = len(pairs) == len(labels) and labels.keys() == known
        if is_whole and all(map(is_label, set(labels.values()))):
            return labels
    except TypeError:
        pass
    return labels_one_by_one(pairs, nodes, whole)


def labels_one_by_one(
    pairs: list[tuple[Any, Any]], nodes: Sequence[Hashable], whole: bool
) -> dict[Hashable, Hashable]:
    """The slow way, which can say what is wrong with these pairs of a node and its label."""
    known = set(nodes)
    labels: dict[Hashable, Hashable] = {}
    for node, label in pairs:
        if not is_label(label):
            message = f"the value {reprlib.repr(label)} cannot be a label"
            raise InvalidPartition("no clustering", message)
        if not (is_label(node) and node in known):
            message = f"the cluster member {reprlib.repr(node)} is not a node"
            raise InvalidPartition("unknown node", message)
        if node in labels:
            where = "twice in one cluster" if labels[node] == label else "in two clusters"
            raise InvalidPartition("repeated node", f"node {reprlib.repr(node)} is {where}")
        labels[node] = label
    for node in nodes if whole else ():
        if node not in labels:
            raise InvalidPartition("missing node", f"node {reprlib.repr(node)} is in no cluster")
    return labels


def are_tuple_labels(items: list[Any], nodes: set[Hashable]) -> bool:
    """Whether there is one for each node, and they are nodes or too long to be clusters."""
    if len(items) != len(nodes) or not all(isinstance(x, tuple) and is_label(x) for x in items):
        return False
    return nodes.issuperset(items) or (len(set(map(len, items))) == 1 and len(items[0]) > 1)


def is_collection(value: object) -> bool:
    if type(value) in (set, list, dict, frozenset):
        return True
    scalar = isinstance(value, str | bytes) or getattr(value, "ndim", 1) == 0
    return hasattr(value, "__iter__") and not scalar


def is_number(value: object) -> TypeGuard[SupportsFloat]:
    """A `Decimal` is one, and so is an array or a tensor with no dimensions."""
    real = hasattr(value, "__float__") and not isinstance(value, str | bytes | complex)
    return real and not is_collection(value)


def is_label(value: object) -> bool:
    """NaN is none, since it would put each node on its own."""
    try:
        hash(value)
        return bool(value == value)
    except TypeError:
        return False


def read_answer(graph: Graph, returned: object) -> tuple[Clustering, float | None]:
    """What a function returned for this graph. If that is no partition, it is a fault."""
    try:
        labels, score = read(returned, names := graph.names)
    except InvalidPartition as invalid:
        raise MethodFault("valid-partition", *invalid.args) from None
    return from_membership(map(labels.__getitem__, names)), score
