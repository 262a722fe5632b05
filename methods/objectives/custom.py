"""`@objective`: a user's quality function as an exact method."""

import inspect
import numbers
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, Self, overload

from ..errors import InputError, MethodFault, OutsideDomain, unknown
from ..graphs.numbers import Score
from ..method import Origin
from ..outside.origin import origin_of
from ..outside.reading import is_number
from .enumerated import ClusterObjective, WholeObjective
from .optimiser import Optimiser


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class OwnObjective(Optimiser):
    """A decorated function, which other objectives can still call."""

    function: Callable[..., Score]
    objective: ClusterObjective | WholeObjective
    origin: Origin

    def __call__(self, *arguments: Any, **keywords: Any) -> Score:
        return self.function(*arguments, **keywords)

    @property
    def __wrapped__(self) -> Callable[..., Score]:
        return self.function

    @property
    def defaults(self) -> dict[str, object]:
        """The function's parameters that can be set, each with its default."""
        declared = list(inspect.signature(self.function).parameters.values())[1:]
        by_name = (p for p in declared if p.kind is not p.POSITIONAL_ONLY)
        return {p.name: p.default for p in by_name if p.default is not p.empty}

    def given(self, parameters: Mapping[str, object]) -> Self:
        """The method with these parameters set, and named in its name."""
        for key in parameters:
            if key not in self.defaults:
                raise unknown(f"{self.name} parameter", key, self.defaults)
        function = partial(self.function, **parameters)
        texts = {k: str(v) if isinstance(v, Fraction) else repr(v) for k, v in parameters.items()}
        named = tuple(sorted({**dict(self.origin.parameters), **texts}.items()))
        origin = replace(self.origin, parameters=named)
        scoring = replace(self.objective, function=_scoring(function, self.objective.clusters))
        return replace(self, name=origin.name, origin=origin, function=function, objective=scoring)


@overload
def objective(function: Callable[..., Score], /) -> OwnObjective: ...
@overload
def objective(
    *,
    minimise: bool = False,
    clusters: int | None = None,
    connected: bool = False,
    satisfies: Iterable[str] = (),
    cut_bound: Callable[[int], Score] | None = None,
    first_split: int | None = None,
) -> Callable[[Callable[..., Score]], OwnObjective]: ...
def objective(
    function: Callable[..., Score] | None = None,
    /,
    *,
    minimise: bool = False,
    clusters: int | None = None,
    connected: bool = False,
    satisfies: Iterable[str] = (),
    cut_bound: Callable[[int], Score] | None = None,
    first_split: int | None = None,
) -> Any:
    """Make a method that answers with every clustering of the best score.

    Parameters
    ----------
    function : callable
        Scores one `Cluster`, and the scores are summed. If its parameter is called `clusters` or
        `clustering`, it scores the whole list of them, which has the largest first. A second
        parameter gets the networkx graph. Each cluster then has its `nodes`, and the list is in
        the order of the graph's nodes. Further parameters need defaults, and are set in the
        method's name, as in `mine.py:density:lam=1/4`.
    minimise : bool, optional
        Whether the lowest score is the best, and not the highest.
    clusters : int, optional
        Allow only clusterings with exactly this many clusters.
    connected : bool, optional
        Allow only clusters that their own edges of positive weight connect.
    satisfies : iterable of str, optional
        The axioms that the method claims. Only a claim can fail a run.
    cut_bound : callable, optional
        For a claim of connectivity, f: each cluster of n > 1 nodes has a minimum cut above f(n).
    first_split : int, optional
        For a claim of pair-of-cliques, the size from which two bridged cliques are split.

    Returns
    -------
    Method
        It can still be called as the function was.

    Notes
    -----
    A clustering is no candidate if its score is `-math.inf` (`math.inf` when minimising) or NaN, or
    divides by zero. A graph with no candidate is outside the domain, as is one on which the
    function raises `OutsideDomain`. But where a graph has no edges and every score is 0/0, the
    answer is singletons.

    Examples
    --------
    >>> import math
    >>> import networkx as nx
    >>> @objective
    ... def density(cluster):
    ...     return cluster.edges / cluster.size
    >>> density.clusterings(nx.barbell_graph(3, 0))
    [[{0, 1, 2}, {3, 4, 5}]]
    >>> @objective
    ... def bisection(clusters):
    ...     return -clusters[0].cut if [c.size for c in clusters] == [2, 2] else -math.inf
    >>> bisection.clusterings(nx.path_graph(4))
    [[{0, 1}, {2, 3}]]
    >>> @objective(minimise=True, clusters=2)
    ... def normalised_cut(cluster):
    ...     return cluster.cut / cluster.volume
    >>> normalised_cut.solve(nx.barbell_graph(3, 0))
    Solution(score=2/7, bound=2/7, proven=True)
    """
    is_count = isinstance(clusters, numbers.Integral) and not isinstance(clusters, bool)
    if not (clusters is None or (is_count and clusters > 0)):
        raise InputError(f"clusters must be a positive whole number, not {clusters!r}")

    def decorate(function: Callable[..., Score]) -> OwnObjective:
        whole, named = _form(function)
        origin = origin_of(function)
        parts = _scoring(function, clusters), named, bool(minimise), bool(connected)
        return OwnObjective(
            function=function,
            name=origin.name,
            origin=origin,
            objective=WholeObjective(*parts, clusters=clusters)
            if whole or clusters
            else ClusterObjective(*parts),
            claims=frozenset([satisfies] if isinstance(satisfies, str) else satisfies),
            cut_bound=cut_bound,
            first_split=first_split,
            label_free=not named,
            quick_up_to=7 if whole or named or clusters else 9,
        )

    return decorate if function is None else decorate(function)


def _form(function: Callable[..., Score]) -> tuple[bool, bool]:
    """Whether the function scores a whole clustering, and whether it takes the graph."""
    if not callable(function):
        raise InputError(f"@objective takes a function, not {function!r}")
    names = [
        parameter.name
        for parameter in inspect.signature(function).parameters.values()
        if parameter.default is parameter.empty and parameter.kind < parameter.VAR_POSITIONAL
    ]
    if len(names) not in (1, 2):
        raise InputError(
            f"an objective takes (cluster) or (cluster, graph), not ({', '.join(names)})"
        )
    return names[0] in {"clusters", "clustering"}, len(names) == 2


def _scoring(function: Callable[..., Score], clusters: int | None) -> Callable[..., Score]:
    """What the solver calls. Only that of whole clusterings can hold the number of clusters."""
    checked = partial(_checked, function)
    return partial(_summed, checked) if clusters and not _form(function)[0] else checked


def _summed(of_cluster: Callable[..., Score], clusters: list[object], *graph: object) -> Score:
    return sum(of_cluster(cluster, *graph) for cluster in clusters)


def _checked(function: Callable[..., object], *arguments: object) -> Score:
    """The function's score as one of Python's own numbers. Its failures are the user's crashes."""
    try:
        score = function(*arguments)
    except (ZeroDivisionError, OutsideDomain, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise MethodFault.crash(error) from error
    if isinstance(score, int | Fraction):
        return score
    if isinstance(score, numbers.Integral):
        return int(score)
    if is_number(score):
        return float(score)
    raise MethodFault("no-crash", "not a number", f"the score is {score!r}, which is not a number")
