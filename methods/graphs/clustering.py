"""Clusterings of the nodes 0 to n − 1, in one canonical form so that equal ones compare equal."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

#: Each cluster is sorted, and clusters are ordered by their least node.
Clustering: TypeAlias = tuple[tuple[int, ...], ...]


def from_clusters(clusters: Iterable[Iterable[int]]) -> Clustering:
    """The canonical form of these clusters, without the empty ones."""
    return tuple(sorted(filter(None, (tuple(sorted(cluster)) for cluster in clusters))))


def from_membership(membership: Iterable[Hashable]) -> Clustering:
    """The clustering in which nodes share a cluster when they have the same entry.

    >>> from_membership("abac")
    ((0, 2), (1,), (3,))
    """
    clusters: dict[Hashable, list[int]] = {}
    for node, key in enumerate(membership):
        if key in clusters:
            clusters[key].append(node)
        else:
            clusters[key] = [node]
    return tuple(map(tuple, clusters.values()))


def membership(clustering: Clustering) -> list[int]:
    """For each node, the position of its cluster."""
    position = [0] * sum(map(len, clustering))
    for index, cluster in enumerate(clustering):
        for node in cluster:
            position[node] = index
    return position


def singletons(n: int) -> Clustering:
    return tuple((node,) for node in range(n))


def renumbered(clustering: Clustering, new: Mapping[int, int] | Sequence[int]) -> Clustering:
    """The clustering with each node v called `new[v]`."""
    return from_clusters((new[node] for node in cluster) for cluster in clustering)


def restricted(clustering: Clustering, nodes: Sequence[int]) -> Clustering:
    """The clustering of these nodes alone, numbered by position as in `Graph.subgraph`."""
    new = {node: index for index, node in enumerate(nodes)}
    return from_clusters((new[v] for v in cluster if v in new) for cluster in clustering)


def all_clusterings(n: int) -> Iterator[Clustering]:
    """Every clustering of n nodes."""
    if n == 0:
        yield ()
        return
    for rest in all_clusterings(n - 1):
        for index, cluster in enumerate(rest):
            yield (*rest[:index], (*cluster, n - 1), *rest[index + 1 :])
        yield (*rest, (n - 1,))


@lru_cache(maxsize=4096)
def members(mask: int) -> tuple[int, ...]:
    """The positions of the set bits."""
    return tuple(node for node in range(mask.bit_length()) if mask >> node & 1)


def mask_of(nodes: Iterable[int]) -> int:
    return sum(1 << node for node in nodes)
