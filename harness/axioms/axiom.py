"""What an axiom is: the inputs that it needs, the cases that it makes of them, and its judge."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, Literal, NamedTuple

from hypothesis import strategies as st

from ...methods.errors import OutsideDomain
from ...methods.graphs.graph import Graph
from ...methods.graphs.numbers import Integers
from ...methods.method import Method
from ..execution.subject import Subject
from ..model.case import Case
from ..model.results import Violation


@dataclass(frozen=True)
class Inputs:
    """Where an axiom's graphs come from. Axioms with equal inputs are searched together."""

    #: Draws graphs with a number of nodes in a range. Without it, none are drawn or walked.
    draws: Callable[[Method, int, int], st.SearchStrategy[Graph]] | None
    #: What is always tried, such as growing families.
    always: Callable[[Method], Iterable[Case | Graph]] = lambda method: ()
    #: Graphs that drawing would seldom give, which are tried before it.
    rare: Callable[[Method], Iterable[Graph]] = lambda method: ()
    #: Whether the axiom speaks of graphs without weights, self-loops or labels.
    simple: bool = False
    #: Whether it can start from a network of thousands of nodes.
    large: bool = False
    #: Whether one undecided case leaves the verdict open, as for a claim that something exists.
    every_case: bool = False
    #: What a result must say of these inputs.
    scope: str = ""


class Effort(Enum):
    """Which of a graph's cases to make, where there are many."""

    #: Those with one edit.
    SINGLE = auto()
    #: A few dozen, the same each time.
    SAMPLE = auto()
    ALL = auto()


class Screened(NamedTuple):
    """How many cases a screen looked at, and those that might fail, smallest first.

    It may leave out a case if one that it lists fails with the same verdict, and is no larger.
    """

    cases: int
    suspects: Iterable[Case]


class NotApplicable(OutsideDomain):
    """A judge has nothing to say of this case. If that is so of all, the axiom does not apply."""


class Axiom(ABC):
    """Subclass this, state the axiom in the docstring's first line, and list it in `AXIOMS`.

    `inputs`, `cases` and `judge` are all that an axiom needs. The rest make its counterexamples
    smaller, its search faster or its scripts plainer.
    """

    name: str
    #: The table that shows it.
    group: ClassVar[Literal["graph", "quality", "implementation", "trait", "centres", "further"]]
    #: Whether it is checked, where it applies, without being named.
    by_default: ClassVar[bool] = True
    #: Whether one method can break it through several bugs, so that finding one ends nothing.
    many_faults: ClassVar[bool] = False
    #: How often a known case is judged before it counts as passing, where chance plays a part.
    tries: ClassVar[int] = 1
    #: The other axioms that its counterexamples may break too, and are tried on.
    bears_on: ClassVar[frozenset[str]] = frozenset()
    #: The axiom on one case in terms of networkx alone, for `show --as python` to copy. See
    #: `views/python.py` for the parameters that it can ask for. Without it, scripts call the judge.
    script: ClassVar[Any] = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<axiom {self.name}>"

    @abstractmethod
    def inputs(self, method: Method) -> Inputs: ...

    @abstractmethod
    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        """The cases that start from this graph, those with fewer edits first."""

    @abstractmethod
    def judge(self, subject: Subject, case: Case) -> Violation | None:
        """The one decision that search, shrinking and replay all rest on.

        It takes nothing on trust: a case that does not meet the axiom's premise is no violation.
        It may raise whatever `Subject` raises, and `TooLarge` when it cannot decide.
        """

    def why_not_applicable(self, method: Method) -> str | None:
        return None

    def excuse(self, method: Method) -> str | None:
        """Why it is not searched for, if it is not: the method's reason, or its class's."""
        reason = self.why_not_applicable(method)
        if method.among and not reason:
            inputs = self.inputs(method)
            if inputs.every_case or not inputs.draws:
                return "its cases do not start from one graph, so no class can restrict them"
        return reason

    def split(self) -> tuple["Axiom", object]:
        """Itself without outside code, and that code or None, which is the method's companion."""
        return self, None

    def nearby(self, subject: Subject, case: Case) -> Iterator[Case]:
        """Cases like this one, which the shrinker has just moved and may have made invalid."""
        yield case
        yield from self.cases(subject, case.graph, Effort.SAMPLE)

    def covers(self, method: Method, n: int) -> bool:
        """Whether the cases of one unweighted graph of each shape are all that n nodes have."""
        return self.inputs(method).simple and method.label_free and not method.seeded

    def cleared_by(self) -> "Axiom | None":
        """An axiom whose single edits, if none fails at some size, clear that size for this one."""
        return None

    def screen(self, subject: Subject, n: int, graphs: Integers, effort: Effort) -> Screened | None:
        """Go through the cases of many graphs at once with `subject.batch`, for speed alone."""
        return None

    @property
    def is_screened(self) -> bool:
        return type(self).screen is not Axiom.screen

    @property
    def statement(self) -> str:
        return (self.__doc__ or "").strip().partition("\n")[0]
