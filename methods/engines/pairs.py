"""The best partition for a matrix of integer pair weights, by the engine that suits it."""

from collections.abc import Callable
from itertools import chain, combinations, permutations

from ..errors import TooLarge
from ..graph import Graph
from ..method import Engine
from ..numbers import Integers
from . import subsets
from .maxsat import cheapest_models
from .optima import Optima

MAX_NODES = 3000


def require_size(n: int, engine: Engine) -> None:
    """Refuse a graph that is too large, before its matrix is built."""
    if n > MAX_NODES:
        raise TooLarge(f"exact methods take up to {MAX_NODES:,} nodes, not {n:,}")


def maximise(
    weights: Integers, engine: Engine, deadline: float, report: Callable[[int, int], None]
) -> Optima:
    """The partitions with the highest sum of weights inside their parts.

    `weights` is symmetric with a zero diagonal. It holds Python integers if sums could overflow.
    """
    if engine != "maxsat" and len(weights) <= subsets.MAX_NODES:
        return subsets.maximise_pairs(weights)
    n, w = len(weights), weights.tolist()
    pairs = list(combinations(range(n), 2))
    x = {}
    for variable, (u, v) in enumerate(pairs, 1):
        x[u, v] = x[v, u] = variable
    hard = [
        [-x[i, j], -x[j, k], x[i, k]]
        for i, j, k in permutations(range(n), 3)
        if i < k and (w[i][j] >= 0 or w[j][k] >= 0)
    ]
    soft = [(x[u, v] if w[u][v] > 0 else -x[u, v], abs(w[u][v])) for u, v in pairs]
    models = cheapest_models(hard, soft, range(1, len(pairs) + 1))
    first = next(models)
    value = sum(max(w[u][v], 0) for u, v in pairs) - first[0]
    joined = (Graph.of(n, (pairs[v - 1] for v in true)) for _, true in chain([first], models))
    return Optima(value, value, (graph.components() for graph in joined))
