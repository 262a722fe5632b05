"""Random simple graphs with given degrees, by swapping the ends of edges."""

import numpy as np

from ...methods.jit import kernel
from ...methods.numbers import Integers

#: With this many attempts an edge, one edge in e¹⁰ is never picked.
SWAPS_PER_EDGE = 5
_BATCH = 2**18


def rewired(n: int, ends: Integers, random: np.random.Generator) -> Integers:
    """The edges after a fixed number of attempted swaps. Self-loops stay as they are.

    A swap is its own inverse and failed attempts count, so the chain is reversible.
    """
    movable = np.flatnonzero(ends[:, 0] != ends[:, 1])
    edges = ends[movable]
    first, after = np.full(2 * len(edges) + 1, -1), np.full(len(edges), -1)
    _index(n, edges, first, after)
    for done in range(0, attempts := SWAPS_PER_EDGE * len(edges), _BATCH):
        picks = random.integers(2 * len(edges), size=(min(_BATCH, attempts - done), 2))
        _swap(n, edges, first, after, picks)
    result = ends.copy()
    result[movable] = edges
    return result


# The edges are in a hash table: `first` has each bucket's first edge, and `after` each edge's next.


@kernel
def _swap(n: int, edges: Integers, first: Integers, after: Integers, picks: Integers) -> None:
    """For each two picked ends, exchange their nodes unless a loop or double edge would result."""
    for pick in range(len(picks)):
        e, i, f, j = (
            picks[pick, 0] >> 1,
            picks[pick, 0] & 1,
            picks[pick, 1] >> 1,
            picks[pick, 1] & 1,
        )
        a, b, c, d = edges[e, 1 - i], edges[e, i], edges[f, 1 - j], edges[f, j]
        if a == d or c == b or _has(n, edges, first, after, a, d):
            continue
        if not _has(n, edges, first, after, c, b):
            _move_end(n, edges, first, after, e, i, d)
            _move_end(n, edges, first, after, f, j, b)


@kernel
def _bucket(n: int, buckets: int, u: int, v: int) -> int:
    return ((min(u, v) * n + max(u, v)) * 6364136223846793005 >> 24 & 0xFFFFFFFF) * buckets >> 32


@kernel
def _index(n: int, edges: Integers, first: Integers, after: Integers) -> None:
    for e in range(len(edges)):
        bucket = _bucket(n, len(first), edges[e, 0], edges[e, 1])
        after[e], first[bucket] = first[bucket], e


@kernel
def _has(n: int, edges: Integers, first: Integers, after: Integers, u: int, v: int) -> bool:
    e: int = first[_bucket(n, len(first), u, v)]
    while e >= 0 and not (edges[e, 0] + edges[e, 1] == u + v and edges[e, 0] in (u, v)):
        e = after[e]
    return e >= 0


@kernel
def _move_end(
    n: int, edges: Integers, first: Integers, after: Integers, e: int, end: int, node: int
) -> None:
    bucket = _bucket(n, len(first), edges[e, 0], edges[e, 1])
    links, place = first, bucket
    while links[place] != e:
        links, place = after, links[place]
    links[place] = after[e]
    edges[e, end] = node
    bucket = _bucket(n, len(first), edges[e, 0], edges[e, 1])
    after[e], first[bucket] = first[bucket], e
