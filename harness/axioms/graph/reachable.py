"""Going through every set of consistent edits without listing the sets, of which k edits have 2ᵏ.

A *state* is all that a judge goes by once the edits are made: the edited graph, the clustering,
and the pairs inside those clusters that gained an edge. Each is a pair code. For a method that
ignores labels, states that differ by a renumbering stand or fall together. So a breadth-first
search, one edit at a time, meets few states, and the searches from different graphs meet the same.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ....methods.errors import GaveUp, OutsideDomain
from ....methods.graphs import codes, shapes
from ....methods.graphs.numbers import Bits, Integers
from ....methods.jit import kernel
from ...model.case import Case

State: TypeAlias = tuple[int, int, int]

#: A search cannot be stopped, and one on 9 nodes can meet all 274,668 graphs.
MOST_NODES = 8
_MOST_STATES_KEPT = 500_000


@dataclass(frozen=True)
class Reachable:
    n: int
    #: The edits that graphs allow, given their clusterings.
    allowed: Callable[[Integers, Integers], Integers]
    #: Tests states, given as three arrays.
    survive: Callable[[Integers, Integers, Integers], Bits]
    #: States that survive, as do all that they lead to. A search adds to them.
    cleared: set[State]

    def doubtful(self, starts: Sequence[tuple[int, int]]) -> Iterator[Case]:
        """A case for each state that may not survive, those with the fewest edits first.

        The `starts` are graphs, each with one of its answers.
        """
        n, singles = self.n, 1 << np.arange(codes.pair_count(self.n))
        graphs, clusterings = np.array(starts, np.int64).T
        edited, seen, all_survive = graphs, set[State](), True
        while len(graphs):
            rows, pairs = np.nonzero(self.allowed(edited, clusterings)[:, None] & singles)
            graphs, clusterings = graphs[rows], clusterings[rows]
            edited = edited[rows] ^ singles[pairs]
            gained = clusters_touched(n, clusterings, edited & ~graphs, codes.pairs_inside(n))
            new = self._first_met(edited, clusterings, gained, seen)
            graphs, clusterings, edited = graphs[new], clusterings[new], edited[new]
            try:
                lost = np.flatnonzero(~self.survive(edited, clusterings, gained[new])).tolist()
            except (OutsideDomain, GaveUp):  # the judge will tell state by state
                lost = list(range(len(new)))
            for row in lost:
                all_survive = False
                yield coded_case(n, graphs[row], clusterings[row], edited[row])
        if len(self.cleared) > _MOST_STATES_KEPT:
            self.cleared.clear()
        if all_survive:
            self.cleared.update(seen)

    def _first_met(
        self, edited: Integers, clusterings: Integers, gained: Integers, seen: set[State]
    ) -> Integers:
        """The rows whose states are new up to a renumbering. Those are added to `seen`."""
        numbers, new = shapes.numberings(self.n, edited), []
        a, b, c = (shapes.renumbered(part, numbers) for part in (edited, clusterings, gained))
        for row, state in enumerate(zip(a.tolist(), b.tolist(), c.tolist(), strict=True)):
            if state not in seen and state not in self.cleared:
                seen.add(state)
                new.append(row)
        return np.array(new, np.int64)


def coded_case(n: int, graph: int, clustering: int, edited: int) -> Case:
    before, after = codes.decode_graph(n, int(graph)), codes.decode_graph(n, int(edited))
    return Case(before, codes.decode_clustering(n, int(clustering)), after)


@kernel
def clusters_touched(n: int, clusterings: Integers, pairs: Integers, inside: Integers) -> Integers:
    """For each clustering, all pairs inside those of its clusters that hold one of its `pairs`."""
    touched = np.zeros(len(clusterings), np.int64)
    for row in range(len(clusterings)):
        for v in range(n):
            cluster = 1 << v
            for u in range(v):
                if clusterings[row] & inside[1 << u | 1 << v]:
                    cluster |= 1 << u
            if inside[cluster] & pairs[row]:  # the whole cluster comes up with its last node
                touched[row] |= inside[cluster]
    return touched
