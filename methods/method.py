"""The protocol: a method maps a graph to the set of its answers, and says what it is."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, Protocol, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from .answers import (
    UNLIMITED,
    Answers,
    Clock,
    Engine,
    NodeSets,
    Solution,
)
from .errors import InputError, OutsideDomain
from .graphs.clustering import Clustering
from .graphs.graph import Graph
from .graphs.numbers import Integers, Score

Domain: TypeAlias = Literal["any", "connected"]
Outcome = TypeVar("Outcome")

#: Groups of axioms that methods claim together.
CONSISTENCY = frozenset(
    {"standard-consistency", "refinement-consistency", "inter-edge-consistency"}
)
QUALITY = frozenset(
    {
        "permutation-invariance",
        "scale-invariance",
        "weighted-richness",
        "monotonicity",
        "locality",
        "continuity",
    }
)


class Batch(Protocol):
    """Answers many small unweighted graphs at once. Graphs and clusterings are pair codes.

    It raises whatever the method would on one of the graphs. `answers` raises `GaveUp` if they have
    so many that they are better judged one by one.
    """

    def answers(self, n: int, graphs: Integers) -> tuple[Integers, Integers]:
        """One row for each answer: the position of its graph, in rising order, and its code."""

    def includes(self, n: int, graphs: Integers, clusterings: Integers) -> NDArray[np.bool_]:
        """Whether each clustering is an answer on its graph. Equal graphs are best adjacent."""


class Watch(Protocol):
    """Runs outside code that works on a graph, so that a hang or a crash is blamed on that."""

    def __call__(self, graph: Graph, action: Callable[[], Outcome], /) -> Outcome: ...


def unwatched(graph: Graph, action: Callable[[], Outcome], /) -> Outcome:
    return action()


class Objective(ABC):
    """A score for the clusterings of any weighted graph. Scores always have their own sign."""

    #: Whether lower is better. To compare two scores, compare their `gain`.
    minimise: bool = False
    #: The only clusterings that it allows have this many clusters, or have connected ones.
    clusters: int | None = None
    connected: bool = False

    @abstractmethod
    def score(self, graph: Graph, clustering: Clustering) -> Score:
        """The raw score. Raises `Undefined` where it divides by zero, or if it is not allowed."""

    def gain(self, score: Score) -> Score:
        """The score with the sign that makes higher better. This is its own inverse."""
        return 0 - score if self.minimise else score  # a plain minus would give −0.0

    def allows(self, graph: Graph, clustering: Clustering) -> bool:
        if self.clusters not in (None, len(clustering)):
            return False
        return not self.connected or all(len(graph.components(c)) == 1 for c in clustering)

    @abstractmethod
    def optima(self, graph: Graph, engine: Engine, clock: Clock) -> Answers:
        """Every best clustering."""

    def best_clusterings(self, graph: Graph, engine: Engine) -> Iterator[Clustering]:
        """Every best clustering, with no time limit and no scores."""
        return (answer.clustering for answer in self.optima(graph, engine, UNLIMITED))

    def batch(self, watch: Watch = unwatched) -> Batch | None:
        return None

    def remembering(self) -> Self:
        """A copy whose memos last as long as it does, if it has any use for them."""
        return self

    def memo(self, name: Hashable) -> dict[Any, Any]:
        """A place for what was computed. It is empty each time, but in a `remembering` copy."""
        return {}


@dataclass(frozen=True)
class Origin:
    """Enough to name a function, and to write a script that calls it."""

    #: A module, or a file's path from the folder in which the run took place.
    source: str
    function: str
    #: Whether the function clusters a graph. If not, it is an objective's score.
    clusters: bool = False
    #: Keyword arguments, each value as a Python literal.
    parameters: tuple[tuple[str, str], ...] = ()
    #: The parameter that takes the seed.
    seed: str | None = None
    #: Whether every edge has a `weight`, and whether a parameter of that name is told so.
    weighted: bool = False
    takes_weight: bool = False
    #: Whether its name leads to it, which is not so for a closure or an object that is called.
    importable: bool = True
    #: For a module, the folder that has to be searched for it.
    folder: str = "."

    @property
    def name(self) -> str:
        """The same on every machine and from every folder, as the corpus needs."""
        parts = (f"{key}={value}" for key, value in self.parameters)
        return ":".join([Path(self.source).name, self.function, *parts])


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Method(ABC):
    """A way to cluster graphs, and what it declares about itself.

    `get`, `algorithm` and `objective` make one. Its own `solve` and `clusterings` run in the
    caller's process, also for outside code.

    Examples
    --------
    >>> from graphaxioms.methods import get
    >>> method = get("cpm:gamma=1/3")
    >>> method.name, method.exact, "fixed-point" in method.claims
    ('cpm:gamma=1/3', True, True)
    """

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
    #: For outside code, where its function lives.
    origin: Origin | None = None
    #: The exact method whose score it tries to maximise, which `optimal` holds it to.
    aim: "Method | None" = None
    #: The name of the class of graphs that it is searched on, if not all. See `strategies.classes`.
    among: str = ""
    #: Other code that a search runs beside it, by name: the functions of the user's axioms and of
    #: a class's predicate, and a method that it is compared with.
    companions: Mapping[str, Any] = field(default_factory=dict)
    engine: Engine = "auto"
    #: The quality function that its answers are scored by.
    objective: Objective | None = None
    #: For a claim of connectivity: every cluster of n > 1 nodes has a minimum cut above f(n).
    cut_bound: Callable[[int], int | Fraction | float] | None = None
    #: For a claim of pair-of-cliques: two bridged cliques are split from this size on.
    first_split: int | None = None
    #: It answers in milliseconds on graphs of up to this many nodes.
    quick_up_to: int = 11

    def __post_init__(self) -> None:
        if not (self.cut_bound is None or callable(self.cut_bound)):
            raise InputError(f"cut_bound must be a function of n, not {self.cut_bound!r}")
        if not isinstance(self.first_split, Integral | None):
            raise InputError(f"first_split must be a whole number, not {self.first_split!r}")

    @property
    def outside(self) -> bool:
        """Whether it runs code from outside this package, which is called only in a worker."""
        others = filter(None, [self.aim, *self.companions.values()])
        return self.origin is not None or any(
            not isinstance(o, Method) or o.outside for o in others
        )

    @property
    def fixed_clusters(self) -> int | None:
        """The number of clusters in every answer, if its objective allows no other."""
        return self.objective.clusters if self.objective else None

    @abstractmethod
    def answers(self, graph: Graph, seed: int = 0, clock: Clock = UNLIMITED) -> Answers:
        """The answers on a graph in the domain. Callers go through `require_domain` first."""

    def require_domain(self, graph: Graph) -> None:
        if self.domain == "connected" and (parts := len(graph.components())) != 1:
            raise OutsideDomain(f"{self.name} needs a connected graph; this has {parts} components")

    def batch(self, watch: Watch = unwatched) -> Batch | None:
        """A way to answer many small unweighted graphs at once, if there is a faster one."""
        return None

    def on_engine(self, engine: Engine) -> Self:
        """The same method with its exact solving done by this engine."""
        return replace(self, engine=engine)

    def remembering(self) -> Self:
        """The same method, but free to keep what it computes from one call to the next.

        That is only right while nothing that a score depends on changes, as during one check.
        """
        parts: dict[str, Any] = {
            name: part.remembering()
            for name, part in vars(self).items()
            if isinstance(part, Method | Objective)
        }
        return replace(self, **parts) if parts else self

    def solve(
        self,
        graph: Any,
        weight: str | None = "weight",
        time_limit: float | None = None,
        *,
        seed: int = 0,
        progress: Callable[[Score, Score], None] | None = None,
        interruptible: bool = True,
    ) -> Solution:
        """Cluster a graph, with a proof if the method is exact.

        Parameters
        ----------
        graph
            A networkx graph or a `Graph`.
        weight
            The edge attribute that holds the weights, or None to ignore them.
        time_limit
            In seconds. An exact method then returns its best clustering and a bound, with `proven`
            false. Any other built-in method returns what it has so far, with `answers.undecided`
            true and a note that says what that is. An engine reads the clock every few milliseconds
            on small graphs, and about once a second at 1,000 nodes. Compiling is not cut short.
        seed
            For a seeded method.
        progress
            Is called with the best score and the bound, as the two close in.
        interruptible
            Whether Ctrl-C acts as the time limit does. If not, it raises `KeyboardInterrupt`.

        Examples
        --------
        >>> import networkx as nx
        >>> from graphaxioms.methods import get
        >>> get("modularity").solve(nx.karate_club_graph(), weight=None)
        Solution(score=1277/3042, bound=1277/3042, proven=True)
        >>> hard = get("modularity").solve(nx.gnp_random_graph(90, 0.2, seed=1), time_limit=0.1)
        >>> hard.proven, hard.score < hard.bound
        (False, True)
        """
        graph = self._accepted(graph, weight)
        if time_limit is not None and not time_limit > 0:
            raise InputError(f"the time limit must be positive, not {time_limit}")
        deadline = time.monotonic() + time_limit if time_limit else math.inf
        clock = Clock(deadline, progress, interruptible)
        answers = self.answers(graph, seed, clock)
        if time_limit and (late := -clock.seconds_left) > 1:
            answers.notes += (f"it ran {late:.0f} s past the time limit, as it could not stop",)
        return Solution(graph, answers)

    def clusterings(self, graph: Any, weight: str | None = "weight") -> list[NodeSets]:
        """Every answer, each a list of sets of the graph's own nodes.

        There can be very many: under `cpm:gamma=1/10` a star of 300 leaves has over 10¹⁸. Those of
        `solve` are found only as they are asked for. Ctrl-C here raises `KeyboardInterrupt`.

        Parameters
        ----------
        graph, weight
            As for `solve`.

        Examples
        --------
        >>> import networkx as nx
        >>> from graphaxioms.methods import get
        >>> len(get("modularity").clusterings(nx.cycle_graph(9)))
        3
        """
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
