"""From what a caller asked for to the rows of a table: each method, its axioms and its claims."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..methods import InputError, Method, get
from ..methods.registry import MethodLike
from . import axioms as register
from .axioms.axiom import Axiom

#: The rows of Willson and Warnow's Table 1.
TABLE_METHODS = ("components", "nodes", "cpm", "modularity", "ikc", "ikc-no-mod")


class Row(NamedTuple):
    method: Method
    axioms: list[Axiom]
    claims: set[Axiom]


def rows(
    methods: Sequence[MethodLike], axioms: Iterable[str], require: Iterable[str], **declared: Any
) -> list[Row]:
    """With no axioms named, all that apply; with no methods either, those of Table 1.

    `declared` are the keywords of `methods.get`.
    """
    asked, required, found = _named(axioms), _named(require), []
    for method in distinct(get(method, **declared) for method in methods or TABLE_METHODS):
        claims = {*claims_of(method), *required}
        default = [
            axiom
            for axiom in register.AXIOMS.values()
            if (_applies(axiom, method, claims) if methods else axiom.group == "graph")
        ]
        found.append(Row(method, list(dict.fromkeys([*(asked or default), *required])), claims))
    return found


def claims_of(method: Method) -> list[Axiom]:
    """What the method declares and what every method promises, in the order of the register."""
    declared = _named(method.claims)
    return [a for a in register.AXIOMS.values() if a in declared or a.group == "implementation"]


def distinct(methods: Iterable[Method]) -> list[Method]:
    """The methods, each once. Results and the corpus tell them apart by name alone."""
    unique = list({(m.name, getattr(m, "function", None)): m for m in methods}.values())
    for name, count in Counter(method.name for method in unique).items():
        if count > 1:
            raise InputError(f"{count} methods are called {name}; use @algorithm(name=...)")
    return unique


def _applies(axiom: Axiom, method: Method, claims: set[Axiom]) -> bool:
    return axiom in claims or not axiom.why_not_applicable(method)


def _named(names: Iterable[str]) -> list[Axiom]:
    return [register.named(name) for name in ([names] if isinstance(names, str) else names)]
