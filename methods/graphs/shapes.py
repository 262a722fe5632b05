"""Renumbering small graphs so that isomorphic ones nearly always get the same pair code.

Nodes are coloured by their neighbours' colours, round after round. Where that leaves some alike,
one of them gets a colour of its own, and the rounds go on. Nothing rests on the result being
canonical: it is always the same graph renumbered, and at worst one shape has a few codes.
"""

import numpy as np

from ..jit import kernel
from .numbers import Integers

_SPREAD = 0x5851F42D4C957F2D


@kernel
def numberings(n: int, graphs: Integers) -> Integers:
    """For each graph, a row with each node's new number."""
    numbers = np.zeros((len(graphs), n), np.int64)
    mixed = np.zeros(n, np.int64)
    for row in range(len(graphs)):
        # A node's colour is the count of nodes before it, so alike nodes share the lowest number.
        colours, count = numbers[row], 1
        while count < n:
            for v in range(n):
                mixed[v] = 0
                for u in range(v):
                    if graphs[row] >> (v * (v - 1) // 2 + u) & 1:
                        mixed[u] += ((colours[v] + 1) * _SPREAD >> 20) ** 2 >> 24
                        mixed[v] += ((colours[u] + 1) * _SPREAD >> 20) ** 2 >> 24
            for v in range(n):
                mixed[v] += colours[v] << 48
            before, count, alike = count, 0, -1
            for v in range(n):
                colours[v], first = 0, True
                for u in range(n):
                    colours[v] += mixed[u] < mixed[v]
                    first = first and not (u < v and mixed[u] == mixed[v])
                count += first
                if not first and (alike < 0 or colours[v] < colours[alike]):
                    alike = v
            if count == before:
                for v in range(n):
                    colours[v] += v != alike and mixed[v] == mixed[alike]
                count += 1
    return numbers


@kernel
def renumbered(pair_codes: Integers, numbers: Integers) -> Integers:
    """Each graph or clustering, with its nodes numbered as in its row of `numbers`."""
    found = np.zeros(len(pair_codes), np.int64)
    for row in range(len(pair_codes)):
        for v in range(numbers.shape[1]):
            for u in range(v):
                a, b = numbers[row, u], numbers[row, v]
                low, high = min(a, b), max(a, b)
                present = pair_codes[row] >> (v * (v - 1) // 2 + u) & 1
                found[row] |= present << (high * (high - 1) // 2 + low)
    return found
