"""What Reichardt and Bornholdt (2006) expect of a random graph of mean degree k and density p.

The formulas hold for large unweighted Erdős–Rényi graphs, at γ = 1.
"""

import math
from typing import NamedTuple

#: The ground state energy U(2) of Fu and Anderson's spin glass.
_BISECTION_ENERGY = 1.5266
#: At or below this mean degree, equation 9 can give a cut of less than nothing.
LEAST_DEGREE = 2.34


class Bisected(NamedTuple):
    modularity: float
    clusters: int
    #: The mean number of a node's edges that stay inside its cluster.
    k_in: float


def potts_modularity(k: float, p: float) -> float:
    """Equation 8: Q = 0.97·√((1 − p)/k).

    >>> round(potts_modularity(16, 0.126), 3)
    0.227
    """
    return 0.97 * math.sqrt((1 - p) / k)


def k_out(k: float, p: float) -> float:
    """Equation 9: the edges per node that the best bisection cuts, (k − c·√(k(1 − p)))/2."""
    return (k - _BISECTION_ENERGY * math.sqrt(k * (1 - p))) / 2


def bisection_cut(n: int, k: float) -> float:
    """The edges between the best two halves of a random graph on n nodes."""
    return n / 2 * k_out(k, k / (n - 1))


def bisected(k: float, n: float = math.inf) -> Bisected:
    """Equation 10: after b bisections, Q = 1 − 2^−b − Σ k_out/k. This takes the best b.

    Each bisection acts on what the last left inside, at the density of its parts.
    """
    best = Bisected(0.0, 1, k)
    while (size := n / best.clusters) > best.k_in + 1 and best.k_in > LEAST_DEGREE:
        clusters, k_in = 2 * best.clusters, best.k_in - k_out(best.k_in, best.k_in / (size - 1))
        if k_in / k - 1 / clusters <= best.modularity:
            break
        best = Bisected(k_in / k - 1 / clusters, clusters, k_in)
    return best
