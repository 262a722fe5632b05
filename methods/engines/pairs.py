"""The best partition for a matrix of integer pair weights, by the engine that suits it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from itertools import chain, tee

from ..clustering import Clustering, from_clusters
from ..errors import TooLarge
from ..method import Engine
from ..numbers import Integers
from . import subsets, transitive
from .optima import Optima
from .reductions import Reduced, reduced

MAX_NODES = 3000
#: Up to this size, solving takes less time than reducing.
_TINY = 10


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
    if len(weights) <= _TINY:
        return _solved(weights, engine)
    problem = reduced(weights)
    keys = [_key(piece.weights) for piece in problem.pieces]
    distinct = dict(zip(keys, problem.pieces, strict=True))
    found = {key: _solved(piece.weights, engine) for key, piece in distinct.items()}
    value = problem.inside + sum(found[key].value for key in keys)
    replayable = {key: tee(optima.clusterings, 1)[0] for key, optima in found.items()}
    return Optima(value, value, _combined(problem, [replayable[key] for key in keys]))


def _key(weights: Integers) -> Hashable:
    return tuple(weights.flat) if weights.dtype.hasobject else weights.tobytes()


def _solved(weights: Integers, engine: Engine) -> Optima:
    if engine != "maxsat" and len(weights) <= subsets.MAX_NODES:
        return subsets.maximise_pairs(weights)
    if engine == "subsets":
        raise TooLarge(f"the subsets engine takes up to {subsets.MAX_NODES} linked nodes")
    return transitive.maximise_plainly(weights)


def _combined(problem: Reduced, choices: Sequence[Iterator[Clustering]]) -> Iterator[Clustering]:
    """Every way to take one clustering of each piece, counted through like an odometer."""
    wheels = [copy(choice) for choice in choices]
    shown = [next(wheel) for wheel in wheels]
    while True:
        parts = [
            [node for index in cluster for node in piece.groups[index]]
            for piece, clustering in zip(problem.pieces, shown, strict=True)
            for cluster in clustering
        ]
        yield from_clusters(chain(problem.settled, parts))
        for position, wheel in enumerate(wheels):
            if following := next(wheel, None):
                shown[position] = following
                break
            wheels[position] = copy(choices[position])
            shown[position] = next(wheels[position])
        else:
            return
