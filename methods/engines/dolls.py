"""Every best partition for the pair weights of a small or easy problem, in one compiled call.

This is Russian doll search (Verfaillie, Lemaître and Schiex, 1996). It solves the last node alone,
then the last two, and so on. Nodes are placed in order, and those still unplaced can add at most
their own optimum, known by then, and each one's best pull towards a part that exists.
"""

import numpy as np

from ..clustering import members
from ..jit import kernel
from ..numbers import Integers
from .optima import Optima

MAX_NODES = 32
#: After this many steps, `priced` would have been the faster engine.
_STEPS = 8000
#: Room for the clusters of all optima.
_ROOM = 1024


def maximise(weights: Integers) -> Optima | None:
    """The optima, or None if the problem is not an easy one."""
    if len(weights) > MAX_NODES or weights.dtype.hasobject:
        return None
    room = np.empty(_ROOM, np.int64)
    if not (found := room[: _search(weights, room)].tolist()):
        return None
    clusterings, start = [], 1
    while start < len(found):
        end = found.index(0, start)
        clusterings.append(tuple(map(members, found[start:end])))
        start = end + 1
    return Optima(found[0], found[0], iter(clusterings))


@kernel
def _search(weights: Integers, found: Integers) -> int:
    """Write the best value, then each optimum as its clusters' bit masks and a 0.

    Returns how much was written, which is nothing if it gave up.
    """
    n = len(weights)
    space = np.zeros((n + 6, n + 1), np.int64)
    # Of the nodes from v on, best[v] is the optimum. Those before v make parts[v] parts.
    best, part, parts, masks, most = space[0], space[1], space[2], space[3], space[4]
    pull = space[5:]  # pull[p, u] is the weight between part p and the unplaced node u
    end, steps, found[1] = 2, 0, 0
    for first in range(n - 1, -1, -1):
        v, total, end = first, 0, 1
        best[first], part[first], parts[first] = best[first + 1], -1, 0
        while v >= first:
            p = part[v]
            if p >= 0:
                total -= pull[p, v]
                masks[p] ^= 1 << v
                for u in range(v + 1, n):
                    pull[p, u] -= weights[v, u]
            # A node that its part repels, even with every friend still to come, would leave it.
            hope, p = 0, p + 1
            for u in range(v + 1, n):
                hope += max(weights[v, u], 0)
            while p <= parts[v] and pull[p, v] + hope < 0:
                p += 1
            if p > parts[v]:
                v -= 1
                continue
            part[v], parts[v + 1], steps = p, max(parts[v], p + 1), steps + 1
            total += pull[p, v]
            masks[p] ^= 1 << v
            for u in range(v + 1, n):
                pull[p, u] += weights[v, u]
                most[u] = 0
            for q in range(parts[v + 1]):
                for u in range(v + 1, n):
                    most[u] = max(most[u], pull[q, u])
            bound = total + best[v + 1]
            for u in range(v + 1, n):
                bound += most[u]
            if steps > _STEPS:
                return 0
            if bound < best[first] + (first > 0):  # only the whole problem needs its ties
                continue
            if v < n - 1:
                v += 1
                part[v] = -1
                continue
            if total > best[first]:
                best[first], end = total, 1
            if end + n >= len(found):
                return 0
            for q in range(parts[n] + 1):
                found[end] = masks[q]
                end += 1
    found[0] = best[0]
    return end
