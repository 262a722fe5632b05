"""What the pipeline is given: the rows of a table, and the inputs and time for each."""

import inspect
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ...methods.errors import InputError
from ...methods.graphs.graph import Graph
from ...methods.method import Method
from ...methods.outside.loading import each_file_once, function_at
from ...methods.outside.origin import aliases, origin_of
from ...methods.registry import MethodLike, get, is_self_contained
from ...strategies import classes
from ..axioms import AXIOMS, PROMISES, AxiomLike, named
from ..axioms.axiom import Axiom
from ..execution.pool import Pool
from ..execution.shipping import Target
from ..model.results import Counterexample

#: A class of graphs: its name, `file.py:predicate`, a predicate, or None for all graphs.
Among: TypeAlias = str | Callable[..., object] | None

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
    #: Whether that size is only a default, which is changed to suit the method and the class.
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
        by_name = self.target.by_name or (method.companions and is_self_contained(method.name))
        return not by_name or method.narrowed or method.aim is not None

    @classmethod
    def of(
        cls, target: Target, axioms: Iterable[AxiomLike] = (), require: Iterable[AxiomLike] = ()
    ) -> "Row":
        """With no axioms named, all that apply. The code of any own axiom is in the target."""
        method, required = target.method, _named(require)
        declared = _named(sorted(method.claims, key=str))
        built_in = (a for a in AXIOMS.values() if a in {*declared, *PROMISES})
        asked = _named(axioms) or _named(usual_axioms(method))
        return cls(target, _bare([*asked, *required]), _bare([*built_in, *declared, *required]))


def usual_axioms(method: Method) -> list[AxiomLike]:
    """Those that it claims, and those that apply to it and need not be named."""
    claimed = [*_named(sorted(method.claims, key=str)), *PROMISES]
    applying = (
        a for a in AXIOMS.values() if a in claimed or (a.by_default and not a.excuse(method))
    )
    own = (given for given in sorted(method.claims, key=str) if named(given).name not in AXIOMS)
    return [*(axiom.name for axiom in applying), *own]


def _bare(axioms: Iterable[Axiom]) -> list[Axiom]:
    return list(dict.fromkeys(axiom.split()[0] for axiom in axioms))


def rows(
    methods: Sequence[MethodLike],
    axioms: Iterable[AxiomLike],
    require: Iterable[AxiomLike],
    among: Among = None,
    timeout: float | None = None,
    **declared: Any,
) -> list[Row]:
    """A row for each method, or with none those of Table 1. `declared` is for `methods.get`."""
    if not methods:
        methods = TABLE_METHODS
        axioms = axioms or [name for name, axiom in AXIOMS.items() if axiom.group == "graph"]
    axioms, require = listed(axioms), listed(require)
    all_by_name = all(isinstance(given, str | None) for given in (*axioms, *require, among))
    all_by_name &= not isinstance(declared.get("objective"), Method)
    targets: dict[object, Target] = {}
    with each_file_once():
        asked, required, (name, predicate) = _named(axioms), _named(require), _class(among)
        for given in (m for position, m in enumerate(methods) if m not in methods[:position]):
            method = get(given, **declared)
            own = _code_of([*asked, *required, *_named(method.claims)])
            if companions := own | ({name: predicate} if predicate else {}):
                method = replace(method, companions=companions)
            if name:
                method = replace(method, among=name)
            target = Target.packed(method, timeout, all_by_name and isinstance(given, str))
            place = method.name, method.origin and method.origin.source
            _refuse_namesakes(targets.setdefault(place, target), target)
        return [Row.of(target, asked, required) for target in targets.values()]


def listed(axioms: Iterable[AxiomLike] | AxiomLike) -> list[AxiomLike]:
    """One may be given in place of a list."""
    return [axioms] if isinstance(axioms, str | Axiom) or callable(axioms) else list(axioms)


def _refuse_namesakes(earlier: Target, target: Target) -> None:
    name = target.method.name
    functions = [getattr(t.method, "function", None) for t in (earlier, target)]
    if functions[0] is not functions[1] and not (target.by_name or earlier.by_name):
        raise InputError(f"two methods are called {name}; use @algorithm(name=...)")
    if len({t.method.origin.folder for t in (earlier, target) if t.method.origin}) > 1:
        raise InputError(f"two packages each have a {name}; check one at a time")


def _code_of(axioms: Iterable[Axiom]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for axiom in axioms:
        if (code := axiom.split()[1]) is None:
            continue
        if not _is_same(found.get(axiom.name, code), code):
            raise InputError(f"two axioms are called {axiom.name}; use @axiom(name=...)")
        found[axiom.name] = code
    return found


def _is_same(first: Any, second: Any) -> bool:
    """What a text names is made anew each time: a method, or the functions of a file."""
    if first is second:
        return True
    if isinstance(first, Method):
        return isinstance(second, Method) and first.origin == second.origin
    return (
        inspect.isfunction(first)
        and inspect.isfunction(second)
        and first.__globals__ is not second.__globals__
        and (first.__code__, origin_of(first)) == (second.__code__, origin_of(second))
    )


def _class(among: Among) -> tuple[str, Callable[..., object] | None]:
    """The name of a class, which is empty for all graphs, and its predicate if it has one."""
    if among is None or (isinstance(among, str) and ":" not in among and ".py" not in among):
        return "" if (known := classes.named(among or "all")) is classes.ALL else known.name, None
    predicate = function_at(among) if isinstance(among, str) else among
    if not callable(predicate):
        raise InputError(f"a class is a name or a function, not {type(predicate).__name__}")
    return origin_of(predicate).name, predicate


def stored_for(method: Method, stored: Sequence[Counterexample]) -> list[Counterexample]:
    """The method's own cases, under any name that its function has gone by."""
    own = method.origin if method.origin and method.name == method.origin.name else None
    same = aliases(own, (found.origin for found in stored if found.origin)) if own else set()
    return [found for found in stored if found.method == method.name or found.origin in same]


def _named(names: Iterable[AxiomLike]) -> list[Axiom]:
    return list(map(named, names))
