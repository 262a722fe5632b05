"""What an engine returns."""

from collections.abc import Iterator
from typing import NamedTuple

from ..clustering import Clustering


class Optima(NamedTuple):
    """The best value found, and a value that nothing beats.

    When the two meet, `clusterings` lazily lists every optimum. Otherwise it holds the best found.
    """

    value: int
    bound: int
    clusterings: Iterator[Clustering]
