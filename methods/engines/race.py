"""Which engines work on a problem of pair weights that no rule reduces, and for how long.

Neither wins everywhere. The subset search is far faster up to about 60 nodes and wherever clusters
are small; the LP-guided MaxSAT search wins on larger graphs with clear structure. So `auto` gives
the first a head start and then lets them take turns. Turns are counted in work and not in seconds,
so that tied optima come in the same order on every run.
"""

from collections.abc import Iterator
from itertools import islice

from ..errors import TooLarge
from ..method import Engine
from ..numbers import Integers
from . import dolls, moves, priced, transitive
from .optima import Optima, Progress

#: The subset search pauses every few milliseconds, and gets this many stretches before MaxSAT starts.
_HEAD_START = 10
#: Up to this size the subset search gets longer turns.
_FAVOURED_NODES = 60
#: Up to this size MaxSAT is faster with no relaxation.
_PLAIN_NODES = 10


def at_once(weights: Integers, engine: Engine) -> Optima | None:
    """The optima, if the problem is small enough to solve with no thought of the time."""
    if engine != "maxsat":
        return dolls.maximise(weights)
    if len(weights) > _PLAIN_NODES:
        return None
    return transitive.maximise(weights)


def search(weights: Integers, engine: Engine, deadline: float) -> Iterator[Progress | Optima]:
    """News at short intervals and then the optima, unless MaxSAT reaches the deadline."""
    subsets = iter(()) if engine == "maxsat" else priced.search(weights)
    yield from islice(subsets, _HEAD_START)
    yield moves.guess(weights)
    if engine == "subsets":
        yield from subsets
        raise TooLarge(
            f"a part of {len(weights)} nodes is too much for the subsets engine; use auto or maxsat"
        )
    from . import linked  # scipy takes longer to load than most problems take to solve

    turn = 4 if len(weights) <= _FAVOURED_NODES else 1
    for news in linked.search(weights, deadline):
        yield news
        yield from islice(subsets, turn)
