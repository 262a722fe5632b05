"""`@axiom`: a function of a graph and a clustering, as an axiom."""

import inspect
from collections.abc import Callable
from typing import Any, overload

from ....methods.errors import InputError, unknown
from ....methods.outside.origin import origin_of
from ...model.results import hyphenated
from .judging import OwnAxiom
from .trial import TOOLS

_BUILT_IN = __name__.rpartition(".own.")[0] + "."


@overload
def axiom(function: Callable[..., object], /) -> OwnAxiom: ...
@overload
def axiom(
    *, label_free: bool = False, weighted: bool = False, name: str | None = None
) -> Callable[[Callable[..., object]], OwnAxiom]: ...
def axiom(
    function: Callable[..., object] | None = None,
    /,
    *,
    label_free: bool = False,
    weighted: bool = False,
    name: str | None = None,
) -> Any:
    """Make an axiom of a function that returns whether it holds, or asserts.

    The function takes a networkx graph on the nodes 0 to n − 1, and one of the method's answers on
    it as a list of node sets. The first line of its docstring states the axiom. It gets each of
    these that it has a parameter for:

    `method(H)`
        The method's answers on another graph. `in` ignores the order of clusters.
    `choose(options)`
        One of the options. Every way to choose is tried on small graphs, and some on large ones.
        With no options, there is no case.
    `score(H, clustering)`
        The score by the method's objective, negated if that is minimised.
    `lengths`
        Whether the method reads weights as lengths, as the centre models do.

    Parameters
    ----------
    label_free
        Whether its outcome ignores the names and the order of nodes and edges. This is tested.
        Without it, no size is covered and no counterexample is proven smallest.
    weighted
        Whether every edge has a `weight`, which is a positive `Fraction`.
    name
        Its name in results. By default the function's, with hyphens.

    Examples
    --------
    >>> from graphaxioms.harness import check
    >>> @axiom(label_free=True)
    ... def no_lone_leaf(G, clustering):
    ...     return not any(len(c) == 1 and G.degree[min(c)] == 1 for c in clustering)
    >>> (result,) = check("cpm", axioms=[no_lone_leaf], exhaustive=4, examples=0)
    >>> result.axiom, result.counterexample.case.graph.edges, result.counterexample.minimal
    ('no-lone-leaf', ((0, 3), (1, 3), (2, 3)), 'proven')
    """

    def decorate(function: Callable[..., object]) -> OwnAxiom:
        if not callable(function):
            raise InputError(f"an axiom is a name or a function, not {type(function).__name__}")
        origin = origin_of(function)
        words = name or hyphenated(origin.function)
        own = None if origin.source.startswith(_BUILT_IN) else origin
        return OwnAxiom(function, words, own, _tools(function, words), label_free, weighted)

    return decorate if function is None else decorate(function)


def _tools(function: Callable[..., object], name: str) -> tuple[str, ...]:
    parameters = list(inspect.signature(function).parameters.values())
    first, rest = parameters[:2], parameters[2:]
    if len(first) < 2 or any(p.kind > p.POSITIONAL_OR_KEYWORD or p.name in TOOLS for p in first):
        raise InputError(f"the axiom {name} must take a graph and a clustering, as (G, clustering)")
    for parameter in rest:
        is_needed = parameter.default is parameter.empty and parameter.kind not in (
            parameter.VAR_POSITIONAL,
            parameter.VAR_KEYWORD,
        )
        if is_needed and parameter.name not in TOOLS:
            raise unknown(f"parameter of the axiom {name},", parameter.name, TOOLS)
    return tuple(parameter.name for parameter in rest if parameter.name in TOOLS)
