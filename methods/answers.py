"""What a method gives back: its answers on one graph, and the clock that can cut them short."""

import math
import time
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Literal, NamedTuple, TypeAlias, overload

from .errors import GaveUp, InputError
from .graphs.clustering import Clustering
from .graphs.graph import Graph
from .graphs.numbers import Exact, Score

Engine: TypeAlias = Literal["auto", "subsets", "maxsat"]
NodeSets: TypeAlias = list[set[Hashable]]


class Point(NamedTuple):
    """The point at `offset` from u along the edge uv. A vertex has u = v and offset 0."""

    u: int
    v: int
    offset: Exact


class Answer(NamedTuple):
    """One clustering, with what the method says of it. Nodes are numbers.

    Attributes
    ----------
    clustering : Clustering
        A tuple of clusters, each a tuple of nodes.
    score : number or None
        Its score, or for a centre model its cost.
    centres : tuple of Point or None
        For a centre model, each centre as `(u, v, its distance from u)`. A vertex is `(v, v, 0)`.
    memberships : tuple or None
        For a soft centre model, each node's share in each centre.

    Examples
    --------
    >>> import networkx as nx
    >>> from graphaxioms.methods import get
    >>> answer = get("p-median:p=1").solve(nx.path_graph(3)).answers.first
    >>> answer.clustering, answer.centres
    (((0, 1, 2),), (Point(u=1, v=1, offset=0),))
    """

    clustering: Clustering
    score: Score | None = None
    centres: tuple[Point, ...] | None = None
    #: For each node, its share in each centre.
    memberships: tuple[tuple[Score, ...], ...] | None = None


class Answers:
    """A method's answers on one graph, at least one and no clustering twice, listed on demand.

    Listing ignores the time limit. Ctrl-C there raises `KeyboardInterrupt`, and that listing then
    raises `InputError` if it is asked for more, so that it never looks complete.

    Parameters
    ----------
    source
        The answers. The attribute `first` is the first of them.
    proven
        Whether they are exactly the optima.
    bound
        A score that no clustering beats.
    includes
        Decides `clustering in answers` without listing, as there can be very many.
    undecided
        Whether the method was stopped early, or fell short of its own guarantee.
    notes
        Sentences for the user.

    Examples
    --------
    >>> import networkx as nx
    >>> from graphaxioms.methods import get
    >>> answers = get("cpm").solve(nx.path_graph(3)).answers
    >>> answers.proven, answers.tied, ((0, 1), (2,)) in answers
    (True, True, True)
    """

    def __init__(
        self,
        source: Iterable[Answer],
        *,
        proven: bool = False,
        bound: Score | None = None,
        includes: Callable[[Clustering], bool] | None = None,
        undecided: bool = False,
        notes: tuple[str, ...] = (),
    ) -> None:
        self._source = iter(source)
        self._listed = [next(self._source)]
        self._refusal: InputError | None = None
        self._includes = includes
        self.first = self._listed[0]
        self.proven = proven
        self.bound = bound
        self.undecided = undecided
        self.notes = notes

    def __iter__(self) -> Iterator[Answer]:
        position = 0
        while position < len(self._listed) or self._list_another():
            yield self._listed[position]
            position += 1

    def _list_another(self) -> bool:
        # A source that has raised, as on Ctrl-C, would from then on seem to have no more answers.
        if self._refusal:
            raise self._refusal
        try:
            if (answer := next(self._source, None)) is not None:
                self._listed.append(answer)
        except BaseException as error:
            cut = InputError("the listing of these answers was cut short; solve again for the rest")
            self._refusal = error if isinstance(error, InputError) else cut
            raise
        return answer is not None

    def drain(self) -> Iterator[Answer]:
        """Every answer, without remembering them. They cannot be listed again afterwards."""
        return chain(self._listed, self._source)

    def __contains__(self, clustering: Clustering) -> bool:
        if clustering == self.first.clustering:
            return True
        if self._includes:
            return self._includes(clustering)
        return any(answer.clustering == clustering for answer in self)

    @property
    def tied(self) -> bool:
        return len(list(islice(self, 2))) > 1


@dataclass(eq=False, slots=True)
class Clock:
    """When a solver should stop, and whom it tells of its best score and bound so far.

    A solver works inside `until_stopped`, calls `check` at short intervals, and afterwards answers
    with what it has.
    """

    deadline: float = math.inf
    report: Callable[[Score, Score], None] | None = None
    #: Whether Ctrl-C stops it as the deadline does, and is not passed on.
    interruptible: bool = False
    #: Whether that has happened, so that a method which called another knows to stop too.
    interrupted: bool = False

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def stopped(self) -> str:
        """How a note on an unfinished answer starts."""
        return f"stopped by {'Ctrl-C' if self.interrupted else 'the time limit'}"

    def check(self) -> None:
        """Raise `GaveUp` if it is time to stop."""
        if self.interrupted or time.monotonic() >= self.deadline:
            raise GaveUp

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        """Leave the block quietly on `GaveUp`, and on Ctrl-C if that is allowed."""
        try:
            yield
        except GaveUp:
            pass
        except KeyboardInterrupt:
            if not self.interruptible:
                raise
            self.interrupted = True


UNLIMITED = Clock()


class Clusters(list[set[Hashable]]):
    """One clustering as a list of node sets. It equals the same sets in any order."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Collection) and _unordered(self) == _unordered(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def _unordered(clusters: Iterable[Any]) -> frozenset[tuple[frozenset[Hashable], int]]:
    return frozenset(Counter(filter(None, map(frozenset, clusters))).items())


class Clusterings(Sequence[NodeSets]):
    """Answers as lists of sets of a graph's own nodes. Each is found when it is first asked for.

    `in` and `==` ignore the order of clusters, and `==` that of the answers too.
    """

    def __init__(self, graph: Graph, answers: Answers) -> None:
        self._graph, self._answers = graph, answers

    def __iter__(self) -> Iterator[NodeSets]:
        return (Clusters(self._graph.named(answer.clustering)) for answer in self._answers)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Collection):
            return NotImplemented
        if not all(isinstance(c, Iterable) for clusters in other for c in clusters):
            raise TypeError("this is a list of answers; to look for one clustering in it, use `in`")
        return set(map(_unordered, self)) == set(map(_unordered, other))

    def __contains__(self, clusters: Any) -> bool:
        """In any order, and without listing where that can be avoided."""
        clustering = self._graph.numbered(clusters)
        return clustering is not None and clustering in self._answers

    @overload
    def __getitem__(self, index: int) -> NodeSets: ...
    @overload
    def __getitem__(self, index: slice) -> list[NodeSets]: ...
    def __getitem__(self, index: int | slice) -> NodeSets | list[NodeSets]:
        if isinstance(index, int):
            return list(islice(self, index + 1 if index >= 0 else None))[index]
        forward = all(part is None or part >= 0 for part in (index.start, index.stop, index.step))
        return list(islice(self, index.stop if forward else None))[index]

    def __len__(self) -> int:
        return sum(1 for _ in self._answers)

    def __bool__(self) -> bool:
        return True


class Solution(NamedTuple):
    """What `Method.solve` found.

    Attributes
    ----------
    clusterings : sequence of lists of sets
        The answers, in the graph's own nodes. Each is found only when it is asked for.
    score : number or None
        That of the first answer.
    bound : number or None
        What no clustering beats: an upper bound on a score, or a lower bound on a cost.
    proven : bool
        Whether the answers are exactly the optima.
    answers : Answers
        The same in full. Its nodes are numbers, which `graph.names` names.
    graph : Graph
        The graph as the method read it.

    Examples
    --------
    >>> import networkx as nx
    >>> from graphaxioms.methods import get
    >>> solution = get("modularity").solve(nx.barbell_graph(3, 0))
    >>> solution
    Solution(score=5/14, bound=5/14, proven=True)
    >>> solution.clusterings[0]
    [{0, 1, 2}, {3, 4, 5}]
    """

    graph: Graph
    answers: Answers

    @property
    def score(self) -> Score | None:
        return self.answers.first.score

    @property
    def bound(self) -> Score | None:
        return self.answers.bound

    @property
    def proven(self) -> bool:
        return self.answers.proven

    @property
    def clusterings(self) -> Clusterings:
        return Clusterings(self.graph, self.answers)

    def __repr__(self) -> str:
        return f"Solution(score={self.score}, bound={self.bound}, proven={self.proven})"
