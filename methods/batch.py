"""Answering many small unweighted graphs at once. Graphs and clusterings are pair codes."""

from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from . import codes
from .method import Method
from .numbers import Integers


class Batch(Protocol):
    def answers(self, n: int, graphs: Integers) -> tuple[Integers, Integers]:
        """One row for each answer: the position of its graph, in rising order, and its code."""

    def includes(self, n: int, graphs: Integers, clusterings: Integers) -> NDArray[np.bool_]:
        """Whether each clustering is an answer on its graph. Equal graphs are best adjacent."""


class RememberingBatch:
    """A batch for any unseeded method defined on all graphs: a loop that recalls recent answers."""

    def __init__(self, method: Method) -> None:
        @lru_cache(maxsize=2**15)
        def answer_codes(n: int, code: int) -> tuple[int, ...]:
            answers = method.answers(codes.decode_graph(n, code))
            return tuple([codes.encode_clustering(answer.clustering) for answer in answers])

        self._codes = answer_codes

    def answers(self, n: int, graphs: Integers) -> tuple[Integers, Integers]:
        rows = [(i, c) for i, graph in enumerate(graphs.tolist()) for c in self._codes(n, graph)]
        positions, clusterings = np.array(rows, np.int64).reshape(-1, 2).T
        return positions, clusterings

    def includes(self, n: int, graphs: Integers, clusterings: Integers) -> NDArray[np.bool_]:
        pairs = zip(graphs.tolist(), clusterings.tolist(), strict=True)
        return np.array([clustering in self._codes(n, graph) for graph, clustering in pairs], bool)
