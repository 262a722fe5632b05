"""Every small graph, once for each isomorphism class, as pair codes."""

import lzma
from functools import cache
from importlib.resources import files

from ...methods.graphs.numbers import Integers
from . import nauty

#: Graphs ship with the package up to here.
MAX_NODES = 9
#: The number of graphs on 0, 1, 2, ... nodes (OEIS A000088).
COUNTS = (1, 1, 2, 4, 11, 34, 156, 1_044, 12_346, 274_668, 12_005_168)


@cache
def all_graphs(n: int) -> Integers:
    """The graphs on n nodes, in order of their number of edges."""
    return _shipped(n, f"{n}.g6.xz")


@cache
def planar_graphs(n: int) -> Integers:
    """The planar ones among them. They ship too, as picking them out takes minutes in Python."""
    return _shipped(n, f"planar-{n}.g6.xz")


def _shipped(n: int, file: str) -> Integers:
    return nauty.as_codes(n, lzma.decompress(files(__name__).joinpath(file).read_bytes()))
