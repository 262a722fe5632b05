"""Every partition of a few nodes, grouped by what its clusters look like.

Each subset has a kind and a rank. A partition's signature is the kinds of its clusters, in the
order of their ranks. There are far fewer signatures than partitions, so a score that sees only the
signature need be asked only once for each.

Partitions are numbered in the order of `graphs.clustering.all_clusterings`: node after node joins
one of the clusters so far, or else starts the next.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..graphs.clustering import Clustering, from_membership, membership
from ..graphs.numbers import Integers
from ..jit import kernel

#: 12 nodes have 4,213,597 partitions, and 13 have 27,644,437.
MAX_NODES = 12
#: The rank of a subset that may not be a cluster, and the signature of a partition left out.
BARRED = -1
_SPREAD = 0x5851F42D4C957F2D


class Signatures(NamedTuple):
    #: For each partition, the number of its signature.
    of_partition: NDArray[np.int32]
    #: For each signature, one partition that has it: its bit masks by rising rank, and then zeros.
    examples: NDArray[np.int16]


def group(ranks: Integers, kinds: Integers, clusters: int | None = None) -> Signatures:
    """Group the partitions, or those into this many `clusters`. Subsets go by their bit masks.

    Subsets of one rank must be of one kind.
    """
    n = len(ranks).bit_length() - 1
    count = _completions(n, 0)
    found = Signatures(np.empty(count, np.int32), np.empty((count, n), np.int16))
    slots = np.zeros(2 << count.bit_length(), np.int32)
    distinct = _group(ranks, kinds, clusters or 0, slots, *found)
    return found._replace(examples=found.examples[:distinct])


@lru_cache(maxsize=8192)
def partition_at(n: int, number: int) -> Clustering:
    homes, used = [], 0
    for left in reversed(range(n)):
        home = min(used, number // (step := _completions(left, used)))
        homes.append(home)
        number, used = number - home * step, max(used, home + 1)
    return from_membership(homes)


def number_of(partition: Clustering) -> int:
    number = used = 0
    for node, home in enumerate(homes := membership(partition), 1):
        number += home * _completions(len(homes) - node, used)
        used = max(used, home + 1)
    return number


@cache
def _completions(nodes: int, used: int) -> int:
    """In how many ways this many more nodes can be placed, when there are `used` clusters."""
    if not nodes:
        return 1
    return used * _completions(nodes - 1, used) + _completions(nodes - 1, used + 1)


@kernel
def _group(
    ranks: Integers,
    kinds: Integers,
    wanted: int,
    slots: NDArray[np.int32],
    of_partition: NDArray[np.int32],
    examples: NDArray[np.int16],
) -> int:
    """Fill in the last two arrays, and return how many signatures there are.

    `slots` is a hash table with linear probing. It holds each signature's number plus one.
    """
    n = examples.shape[1]
    homes, masks, ordered = np.zeros(n, np.int64), np.zeros(n + 1, np.int64), np.zeros(n, np.int64)
    masks[0], used, distinct = (1 << n) - 1, min(n, 1), 0
    for number in range(len(of_partition)):
        if number:  # the next partition: move the last node that can move, and reset those after it
            node = n - 1
            while masks[homes[node]] == 1 << node:
                masks[homes[node]], homes[node] = 0, 0
                masks[0] |= 1 << node
                node, used = node - 1, used - 1
            masks[homes[node]] ^= 1 << node
            homes[node] += 1
            masks[homes[node]] |= 1 << node
            used = max(used, homes[node] + 1)
        of_partition[number] = BARRED
        if wanted and used != wanted:
            continue
        for cluster in range(used):  # an insertion sort
            place = cluster
            while place and ranks[ordered[place - 1]] > ranks[masks[cluster]]:
                ordered[place] = ordered[place - 1]
                place -= 1
            ordered[place] = masks[cluster]
        if used and ranks[ordered[0]] == BARRED:
            continue
        digest = 0
        for place in range(used):
            digest = (digest + kinds[ordered[place]]) * _SPREAD
            digest ^= digest >> 29
        slot = digest & (len(slots) - 1)
        while slots[slot]:
            other = slots[slot] - 1
            same = used == n or examples[other, used] == 0
            for place in range(used):
                mask = examples[other, place]
                same = same and mask != 0 and kinds[mask] == kinds[ordered[place]]
            if same:
                break
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            for place in range(n):
                examples[distinct, place] = ordered[place] if place < used else 0
            distinct += 1
            slots[slot] = distinct
        of_partition[number] = slots[slot] - 1
    return distinct
