"""A function from a networkx graph to a clustering, as a method."""

import ast
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, SupportsIndex, get_args, overload

import networkx as nx

from ..answers import UNLIMITED, Answer, Answers, Clock
from ..errors import InputError, MethodFault, OutsideDomain, unknown
from ..graphs.graph import Graph
from ..graphs.numbers import Score
from ..method import Domain, Method, Origin
from .origin import origin_of, reduced_by_name
from .reading import read_answer

_SEED_NAMES = ("seed", "random_state")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Algorithm(Method):
    """Calling it calls the function, so decorating one changes nothing for its other users."""

    function: Callable[..., Any]
    origin: Origin
    #: Its objective as it was declared, from which `get` makes its `aim`.
    aims_at: str | Method | None = None
    #: For an adapter, the module that it imports when called. It is safe to load before forking.
    library: str | None = None
    quick_up_to: int = 14

    @classmethod
    def of(cls, function: Callable[..., Any], name: str | None = None, **declared: Any) -> Self:
        if not callable(function):
            raise InputError(f"a method is a name or a function, not {type(function).__name__}")
        origin = origin_of(function)
        if declared.get("weighted") is None:
            declared["weighted"] = "weight" in _parameters(function)
        if name and name != origin.function:
            origin = replace(origin, function=name, importable=False)
        origin = replace(origin, clusters=True)
        return cls(name=origin.name, function=function, origin=origin, **declared).given({})

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)

    @property
    def __wrapped__(self) -> Callable[..., Any]:
        return self.function

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """By name, as a pool of the method's own processes needs."""
        return reduced_by_name(self, self.function) or super().__reduce_ex__(protocol)

    def answers(self, graph: Graph, seed: int = 0, clock: Clock = UNLIMITED) -> Answers:
        return Answers([self.run(graph, self.network(graph), seed)])

    def network(self, graph: Graph) -> Any:
        """What the function is given. A weighted one finds a weight on every edge."""
        if self.weighted and graph.weights is None:
            graph = Graph(graph.n, graph.edges, (1,) * len(graph.edges), graph.labels)
        return (replace(graph, node_weights=None) if graph.node_weights else graph).to_networkx()

    def run(self, graph: Graph, network: nx.Graph, seed: int) -> Answer:
        keywords: dict[str, object] = {self.origin.seed: seed} if self.origin.seed else {}
        if self.origin.takes_weight:
            keywords["weight"] = "weight"
        try:
            return Answer(*read_answer(graph, self.function(network, **keywords)))
        except (MethodFault, OutsideDomain):
            raise
        except (Exception, SystemExit) as error:
            raise MethodFault.crash(error) from error

    def reading_weights(self) -> Self:
        return replace(self, weighted=True, origin=replace(self.origin, weighted=True))

    def given(self, parameters: Mapping[str, object]) -> Self:
        """The method with these keyword arguments fixed, and named in its name."""
        function = partial(self.function, **parameters) if parameters else self.function
        fixed = function.keywords if isinstance(function, partial) else {}
        free = _free_parameters(self.name, self.function, parameters, fixed)
        origin = replace(
            self.origin,
            parameters=tuple(sorted((key, _literal(value)) for key, value in fixed.items())),
            seed=next((name for name in _SEED_NAMES if name in free), None),
            takes_weight="weight" in free,
        )
        weighted = self.weighted and fixed.get("weight", "weight") == "weight"
        return replace(
            self,
            name=origin.name,
            function=function,
            origin=replace(origin, weighted=weighted),
            weighted=weighted,
            seeded=origin.seed is not None,
        )

    def require_arguments(self) -> None:
        """Refuse a function that a graph, a seed and a weight are not enough to call."""
        supplied = {self.origin.seed, "weight"}
        for name, parameter in _parameters(self.function).items():
            if parameter.default is parameter.empty and name not in supplied | {"**"}:
                raise InputError(
                    f"{self.name} needs a value for {name}, as in {self.name}:{name}=... "
                    "or with functools.partial"
                )


@overload
def algorithm(function: Callable[..., Any], /) -> Algorithm: ...
@overload
def algorithm(
    *,
    satisfies: Iterable[str] = (),
    domain: Domain = "any",
    weighted: bool | None = None,
    objective: str | Method | None = None,
    cut_bound: Callable[[int], Score] | None = None,
    first_split: int | None = None,
    name: str | None = None,
) -> Callable[[Callable[..., Any]], Algorithm]: ...
def algorithm(
    function: Callable[..., Any] | None = None,
    /,
    *,
    satisfies: Iterable[str] = (),
    domain: Domain = "any",
    weighted: bool | None = None,
    objective: str | Method | None = None,
    cut_bound: Callable[[int], Score] | None = None,
    first_split: int | None = None,
    name: str | None = None,
) -> Any:
    """Declare what a clustering function promises, and what it may be given.

    The function takes a networkx graph. It returns node sets, a node-to-label dict or a list of
    labels in the order of `list(G)`, alone or in a pair with its score. It gets seeds if it has a
    `seed` or `random_state` parameter. It can still be called as before.

    Parameters
    ----------
    satisfies
        The axioms and traits that it claims. Only claims can fail a run.
    domain
        `"connected"` if it takes only connected graphs.
    weighted
        Whether it gets weights and self-loops. By default, if it has a `weight` parameter.
    objective
        The exact method whose score it tries to maximise, such as `"modularity"`.
    cut_bound
        For a claim of connectivity: each cluster of n > 1 nodes has a minimum cut above this f(n).
    first_split
        For a claim of pair-of-cliques: two bridged cliques are split from this size on.
    name
        Tells apart functions of one name, such as closures.

    Examples
    --------
    >>> @algorithm(satisfies=["fixed-point"])
    ... def components(G):
    ...     return nx.connected_components(G)
    >>> components.clusterings(nx.Graph([(0, 1), (2, 3)]))
    [[{0, 1}, {2, 3}]]
    """
    if domain not in get_args(Domain):
        raise unknown("domain", domain, get_args(Domain))
    decorate = partial(
        Algorithm.of,
        name=name,
        claims=frozenset([satisfies] if isinstance(satisfies, str) else satisfies),
        domain=domain,
        weighted=weighted,
        aims_at=objective,
        cut_bound=cut_bound,
        first_split=first_split,
    )
    return decorate if function is None else decorate(function)


def _parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """The parameters after the graph that take keywords. `**` stands for any other."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # compiled functions may not tell
        return {"**": inspect.Parameter("any", inspect.Parameter.VAR_KEYWORD)}
    declared = list(signature.parameters.values())
    if not declared or declared[0].kind > inspect.Parameter.VAR_POSITIONAL:
        raise InputError(f"{origin_of(function).name} must take a graph as its first argument")
    return {
        "**" if parameter.kind is parameter.VAR_KEYWORD else parameter.name: parameter
        for parameter in declared[1:]
        if parameter.kind is not parameter.VAR_POSITIONAL
    }


def _free_parameters(
    name: str, function: Callable[..., Any], given: Iterable[str], fixed: Iterable[str]
) -> set[str]:
    declared = _parameters(function)
    for key in given:
        if key not in declared and "**" not in declared:
            raise unknown(f"{name} parameter", key, declared)
    return declared.keys() - set(fixed)


def _literal(value: object) -> str:
    """The value's repr if that reads back, and otherwise what has no address in it."""
    try:
        ast.literal_eval(text := repr(value))
    except (ValueError, SyntaxError):
        return str(value) if isinstance(value, Score) else getattr(value, "__name__", "...")
    return text
