"""What the pipeline is given: the rows of a table, and the inputs and time for each."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ...methods.errors import InputError
from ...methods.graphs.graph import Graph
from ...methods.method import Method
from ...methods.outside.origin import aliases
from ...methods.registry import MethodLike
from ..axioms import AXIOMS, PROMISES, named
from ..axioms.axiom import Axiom
from ..execution.pool import Pool
from ..execution.shipping import Target
from ..model.results import Counterexample

#: The rows of Willson and Warnow's Table 1.
TABLE_METHODS = ("components", "nodes", "cpm", "modularity", "ikc", "ikc-no-mod")


@dataclass(frozen=True)
class Plan:
    """All that tells a `check`, a replay, a round of fuzzing and an audit's probes apart."""

    #: The corpus, which tells a known fault from a new one.
    stored: Sequence[Counterexample] = ()
    #: Whether the method is tried on the corpus's cases and graphs.
    replay: bool = False
    #: The user's own graph, which is judged outside the budget.
    given: Graph | None = None
    #: Whether the inputs that each axiom always wants are tried.
    listed: bool = True
    #: Every graph of up to this many nodes is tried.
    exhaustive: int = 0
    #: Whether those with one node more are tried too, where that is cheap.
    further: bool = False
    #: How many graphs are drawn, with how many nodes if not the usual, and from which seed.
    examples: int = 0
    nodes: tuple[int, int] | None = None
    seed: int = 0
    #: Whether drawing heads for graphs whose optimum wins narrowly.
    steered: bool = False
    #: The seconds for walking and drawing, and those for everything, shrinking included.
    budget: float = math.inf
    limit: float = math.inf
    #: How many workers call outside code side by side. By default, one for each core.
    workers: int | None = None
    #: Where the walk runs, and where it records finished shards.
    pool: Pool = field(default_factory=Pool)
    checkpoints: Path | None = None


class Row(NamedTuple):
    target: Target
    axioms: Sequence[Axiom]
    claims: Sequence[Axiom]

    @property
    def is_altered(self) -> bool:
        """Whether the method differs from the one that its name stands for."""
        method = self.target.method
        return not self.target.by_name or method.narrowed or method.aim is not None

    @classmethod
    def of(cls, target: Target, axioms: Iterable[str] = (), require: Iterable[str] = ()) -> "Row":
        """With no axioms named, all that apply to the method."""
        method, required = target.method, _named(require)
        declared = {*_named(method.claims), *PROMISES}
        claims = list(dict.fromkeys([*(a for a in AXIOMS.values() if a in declared), *required]))
        applying = (a for a in AXIOMS.values() if a in claims or not a.why_not_applicable(method))
        return cls(target, list(dict.fromkeys([*(_named(axioms) or applying), *required])), claims)


def rows(
    methods: Sequence[MethodLike], axioms: Iterable[str], require: Iterable[str], **settings: Any
) -> list[Row]:
    """A row for each method, or with none those of Table 1. The settings are `Target.of`'s."""
    if not methods:
        methods = TABLE_METHODS
        axioms = axioms or [name for name, axiom in AXIOMS.items() if axiom.group == "graph"]
    axioms, require = (
        [names] if isinstance(names, str) else list(names) for names in (axioms, require)
    )
    targets: dict[object, Target] = {}
    for given in (m for position, m in enumerate(methods) if m not in methods[:position]):
        method = (target := Target.of(given, **settings)).method
        earlier = targets.setdefault((method.name, method.origin and method.origin.source), target)
        functions = [getattr(t.method, "function", None) for t in (earlier, target)]
        if functions[0] is not functions[1] and not (target.by_name or earlier.by_name):
            raise InputError(f"two methods are called {method.name}; use @algorithm(name=...)")
        if len({t.method.origin.folder for t in (earlier, target) if t.method.origin}) > 1:
            raise InputError(f"two packages each have a {method.name}; check one at a time")
    return [Row.of(target, axioms, require) for target in targets.values()]


def stored_for(method: Method, stored: Sequence[Counterexample]) -> list[Counterexample]:
    """The method's own cases, under any name that its function has gone by."""
    own = method.origin if method.origin and method.name == method.origin.name else None
    same = aliases(own, (found.origin for found in stored if found.origin)) if own else set()
    return [found for found in stored if found.method == method.name or found.origin in same]


def _named(names: Iterable[str]) -> list[Axiom]:
    return list(map(named, names))
