"""The protocol: a method maps a graph to the set of its answers."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, TypeAlias, overload

from .clustering import Clustering
from .errors import InputError, OutsideDomain
from .graph import Graph
from .numbers import Exact, Score

if TYPE_CHECKING:
    from .batch import Batch
    from .objectives.objective import Objective
    from .outside.origin import Origin

Engine: TypeAlias = Literal["auto", "subsets", "maxsat"]
Domain: TypeAlias = Literal["any", "connected"]
NodeSets: TypeAlias = list[set[Hashable]]


class Point(NamedTuple):
    """The point at `offset` from u along the edge uv. A vertex has u = v and offset 0."""

    u: int
    v: int
    offset: Exact


class Answer(NamedTuple):
    clustering: Clustering
    score: Score | None = None
    centres: tuple[Point, ...] | None = None
    #: For each node, its share in each centre.
    memberships: tuple[tuple[Score, ...], ...] | None = None


class Answers:
    """A method's answers on one graph, at least one and no clustering twice, listed on demand.

    `proven` says that they are exactly the optima. No clustering scores better than `bound`.
    `includes` decides membership without listing, as there can be very many. `undecided` says
    that a method which is never exact fell short of its own guarantee. `notes` are for the user.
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
        self._broken = False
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
        if self._broken:
            raise InputError("the listing of these answers was cut short; solve again for the rest")
        self._broken = True
        if (answer := next(self._source, None)) is not None:
            self._listed.append(answer)
        self._broken = False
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


@dataclass(frozen=True)
class Clock:
    """When a solver should stop, and whom it tells of its best score and bound so far."""

    deadline: float = math.inf
    report: Callable[[Score, Score], None] | None = None
    #: Whether Ctrl-C stops it as the deadline does, and is not passed on.
    interruptible: bool = False

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()


UNLIMITED = Clock()
_UNTIL_INTERRUPTED = Clock(interruptible=True)


class Clusterings(Sequence[NodeSets]):
    """Answers as lists of sets of a graph's own nodes. Each is found when it is first asked for."""

    def __init__(self, graph: Graph, answers: Answers) -> None:
        self._graph, self._answers = graph, answers

    def __iter__(self) -> Iterator[NodeSets]:
        return (self._graph.named(answer.clustering) for answer in self._answers)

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
    """What `Method.solve` found. Nodes in `answers` are numbers, which `graph.names` names."""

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


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Method(ABC):
    """A way to cluster graphs, and what it declares about itself."""

    name: str = ""
    #: The axioms that it promises. Only these can fail a run.
    claims: frozenset[str] = frozenset()
    domain: Domain = "any"
    #: Whether a caller made its domain smaller, so that its name stands for more than is searched.
    narrowed: bool = False
    #: Whether it reads weights.
    weighted: bool = False
    #: Whether it ignores labels and order, so that one graph stands for its isomorphism class.
    label_free: bool = False
    seeded: bool = False
    #: Whether it answers with the optima of something. Its unproven answers are never judged.
    exact: bool = False
    #: Whether it runs code from outside this package, which is then isolated.
    outside: bool = False
    #: For outside code: where its function lives, and the seconds that one call may take.
    origin: "Origin | None" = None
    timeout: float = 2
    #: The exact method whose score it tries to maximise, which `optimal` holds it to.
    aim: "Method | None" = None
    engine: Engine = "auto"
    #: The quality function that its answers are scored by.
    objective: "Objective | None" = None
    #: For a claim of connectivity: every cluster of n > 1 nodes has a minimum cut above f(n).
    cut_bound: Callable[[int], int | Fraction | float] | None = None
    #: For a claim of pair-of-cliques: two bridged cliques are split from this size on.
    first_split: int | None = None
    #: The most nodes that random search gives it.
    search_nodes: int = 11
    #: The most nodes that it is given in the regular families that probe limit axioms.
    family_nodes: int = 300

    @abstractmethod
    def answers(self, graph: Graph, seed: int = 0, clock: Clock = UNLIMITED) -> Answers:
        """The answers on a graph in the domain. Callers go through `require_domain` first."""

    def require_domain(self, graph: Graph) -> None:
        if self.domain == "connected" and (parts := len(graph.components())) != 1:
            raise OutsideDomain(f"{self.name} needs a connected graph; this has {parts} components")

    def batch(self) -> "Batch | None":
        """A way to answer many small unweighted graphs at once, if there is a faster one."""
        return None

    def on_engine(self, engine: Engine) -> Self:
        """The same method with its exact solving done by this engine."""
        return replace(self, engine=engine)

    def solve(
        self,
        graph: Any,
        weight: str | None = "weight",
        time_limit: float | None = None,
        *,
        seed: int = 0,
        progress: Callable[[Score, Score], None] | None = None,
    ) -> Solution:
        """Cluster a networkx graph or a `Graph`.

        An exact method that reaches `time_limit` seconds, or is interrupted, returns its best
        clustering and a bound, with `proven` false.
        """
        graph, clock = self._accepted(graph, weight), _UNTIL_INTERRUPTED
        if time_limit is not None or progress:
            if time_limit is not None and not time_limit > 0:
                raise InputError(f"the time limit must be positive, not {time_limit}")
            clock = Clock(time.monotonic() + (time_limit or math.inf), progress, interruptible=True)
        answers = self.answers(graph, seed, clock)
        if (late := -clock.seconds_left) > 1:
            answers.notes += (f"it ran {late:.0f} s past the time limit, as it could not stop",)
        return Solution(graph, answers)

    def clusterings(self, graph: Any, weight: str | None = "weight") -> list[NodeSets]:
        """Every answer, each a list of sets of the graph's own nodes."""
        graph = self._accepted(graph, weight)
        return list(map(graph.named, self.unscored(graph)))

    def unscored(self, graph: Graph) -> Iterator[Clustering]:
        """The clusterings of all its answers on a graph in the domain."""
        answers = self.answers(graph)
        if self.exact and not answers.proven:
            raise InputError(f"{self.name} stopped short of a proof; solve() gives its best so far")
        return (answer.clustering for answer in answers)

    def _accepted(self, given: Any, weight: str | None) -> Graph:
        """A networkx graph or a `Graph`, as this method reads it."""
        if not isinstance(given, Graph):
            graph = Graph.from_networkx(given, weight if self.weighted else None)
        elif given.weights is not None and not (weight and self.weighted):
            graph = replace(given, weights=None)
        else:
            graph = given
        self.require_domain(graph)
        return graph

    def __repr__(self) -> str:
        return f"<method {self.name}>"
