"""Running the programs of nauty (McKay and Piperno, 2014), and reading the graph6 that they write.

A line of graph6 is a character for the number of nodes, and then a bit for each pair of nodes, six
to a character. The pairs come in the order of the bits of a pair code.
"""

import shutil
import subprocess
from itertools import combinations, compress

import numpy as np
from numpy.typing import NDArray

from ...methods.errors import InputError
from ...methods.graphs import codes
from ...methods.graphs.graph import Graph
from ...methods.graphs.numbers import Integers


def find(program: str) -> str | None:
    """Its path. Debian puts `nauty-` before each name."""
    return shutil.which(program) or shutil.which(f"nauty-{program}")


def require(program: str) -> str:
    if path := find(program):
        return path
    raise InputError(
        f"a walk to this size needs nauty's {program} on the PATH; install the package nauty"
    )


def run(program: str, *arguments: str, lines: bytes = b"") -> bytes:
    """What the program writes, when it is given these lines."""
    done = subprocess.run([require(program), "-q", *arguments], input=lines, capture_output=True)
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise InputError(f"nauty's {program} failed: {said or f'status {done.returncode}'}")
    return done.stdout


def as_codes(n: int, lines: bytes) -> Integers:
    """The graphs as pair codes, in order of their number of edges."""
    characters = _characters(n, lines)
    graphs = np.zeros(len(characters), np.int64)
    for pair in range(codes.pair_count(n)):
        graphs |= (characters[:, pair // 6] >> (5 - pair % 6) & 1).astype(np.int64) << pair
    return graphs[np.argsort(np.bitwise_count(graphs), kind="stable")]


def as_graphs(n: int, lines: bytes) -> list[Graph]:
    """The same, for graphs that are too large for a pair code."""
    pairs = list(combinations(range(n), 2))
    places = np.array([codes.pair_count(v) + u for u, v in pairs])
    joined = _characters(n, lines)[:, places // 6] >> (5 - places % 6).astype(np.uint8) & 1
    edges = (tuple(compress(pairs, row.tobytes())) for row in joined)
    return [Graph(n, some) for some in sorted(edges, key=len)]


def _characters(n: int, lines: bytes) -> NDArray[np.uint8]:
    """For each line, its groups of six bits."""
    width = (codes.pair_count(n) + 5) // 6 + 2
    return np.frombuffer(lines, np.uint8).reshape(-1, width)[:, 1:-1] - np.uint8(63)
