"""From a METHOD as users write it, such as `cpm:gamma=1/3`, to the method."""

import importlib
import inspect
import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, TypeAlias, cast, get_args, get_origin

from .answers import Engine
from .errors import InputError, unknown
from .graphs.numbers import exact
from .method import Domain, Method
from .outside.algorithm import Algorithm
from .outside.loading import load
from .outside.origin import published

#: Each built-in method's factory, imported when it is asked for. A factory's annotated parameters
#: are the method's parameters, and the first line of its docstring describes it.
BUILT_IN = {
    "components": "algorithms.procedure:components",
    "nodes": "algorithms.procedure:nodes",
    "cpm": "objectives.potts:cpm",
    "modularity": "objectives.potts:modularity",
    "ikc": "algorithms.ikc:ikc",
    "ikc-no-mod": "algorithms.ikc:ikc_no_mod",
    "compactness": "objectives.compactness:compactness",
    "potts": "objectives.potts:potts",
    "adaptive-scale": "objectives.axiomatic:adaptive_scale",
    "components-score": "objectives.axiomatic:components_score",
    "surprise": "objectives.literature:surprise",
    "z-modularity": "objectives.literature:z_modularity",
    "map-equation": "objectives.literature:map_equation",
    "modularity-density": "objectives.literature:modularity_density",
    "lexdfs": "algorithms.lexdfs:lexdfs",
    "cm": "algorithms.connectivity_modifier:cm",
    "wcc": "algorithms.connectivity_modifier:wcc",
    "potts-annealing": "algorithms.annealing:potts_annealing",
    "p-median": "centres.p_median:p_median",
    "sum-of-squares": "centres.sum_of_squares:sum_of_squares",
    "pd-clustering": "centres.pd_clustering:pd_clustering",
    "fuzzy-c-means": "centres.fuzzy_c_means:fuzzy_c_means",
    "networkx-louvain": "adapters.networkx:louvain",
    "networkx-greedy": "adapters.networkx:greedy",
    "networkx-label-propagation": "adapters.networkx:label_propagation",
    "networkx-girvan-newman": "adapters.networkx:girvan_newman",
    "igraph-leiden": "adapters.igraph:leiden",
    "igraph-louvain": "adapters.igraph:louvain",
    "igraph-walktrap": "adapters.igraph:walktrap",
    "igraph-infomap": "adapters.igraph:infomap",
    "igraph-fast-greedy": "adapters.igraph:fast_greedy",
    "igraph-optimal-modularity": "adapters.igraph:optimal_modularity",
    "leidenalg-cpm": "adapters.leidenalg:cpm",
    "leidenalg-modularity": "adapters.leidenalg:modularity",
    "sknetwork-louvain": "adapters.sknetwork:louvain",
    "sknetwork-leiden": "adapters.sknetwork:leiden",
    "networkit-louvain": "adapters.networkit:louvain",
    "networkit-leiden": "adapters.networkit:leiden",
}

#: What stands for a method: a METHOD as on the command line, a plain function, or the method.
MethodLike: TypeAlias = str | Method | Callable[..., Any]

_OUTSIDE = re.compile(r"(?P<source>.+?\.py|[\w.]+):(?P<function>[\w.]+)(?::(?P<parameters>.*))?")


def get(
    method: MethodLike,
    *,
    engine: Engine = "auto",
    objective: str | Method | None = None,
    domain: Domain | None = None,
    weighted: bool = False,
) -> Method:
    """The method that a METHOD text or a function stands for.

    Parameters
    ----------
    method
        A built-in name, `file.py:function` or `package.module:function`, then any `:key=value`
        parts. Or a function, or a method.
    engine
        The exact solver to use: `"auto"`, `"subsets"` or `"maxsat"`.
    objective
        The exact method whose score this one tries to maximise.
    domain
        `"connected"` to give it only connected graphs.
    weighted
        Whether a function reads each edge's weight.

    Examples
    --------
    >>> import networkx as nx
    >>> get("cpm:gamma=0.25")
    <method cpm:gamma=1/4>
    >>> get("modularity").clusterings(nx.barbell_graph(3, 0))
    [[{0, 1, 2}, {3, 4, 5}]]
    """
    if isinstance(method, str):
        found = _built_in(method) if is_self_contained(method) else _named(method)
    else:
        found = method if isinstance(method, Method) else Algorithm.of(method)
    if (origin := found.origin) and found.name == origin.name != (origin := published(origin)).name:
        found = replace(found, name=origin.name, origin=origin)
    if isinstance(found, Algorithm):
        found.require_arguments()
        objective = objective or (None if found.aim else found.aims_at)
    if engine not in get_args(Engine):
        raise unknown("engine", engine, get_args(Engine))
    if domain not in (None, *get_args(Domain)):
        raise unknown("domain", str(domain), get_args(Domain))
    if weighted and not found.weighted:
        if not isinstance(found, Algorithm):
            raise InputError(f"{found.name} ignores weights; only a function can be made weighted")
        found = found.reading_weights()
    if objective is not None:
        if not ((aim := get(objective)).exact and aim.objective):
            raise InputError(f"{aim.name} is no objective; name one such as modularity or cpm")
        found = replace(found, aim=aim)
    if domain and domain != found.domain:
        if domain == "any" and not isinstance(found, Algorithm):
            raise InputError(f"{found.name} takes only connected graphs")
        found = replace(found, domain=domain, narrowed=domain != "any")
    return found if engine == "auto" else found.on_engine(engine)


def is_self_contained(text: str) -> bool:
    """Whether this METHOD runs nothing but this package. Nothing is imported to tell."""
    heads = (part.partition(":")[0].lower() for part in text.split(":base="))
    return all(head in BUILT_IN and not BUILT_IN[head].startswith("adapters.") for head in heads)


def short_name(name: str) -> str:
    """A method's name without the file or module of its function."""
    head, _, rest = name.partition(":")
    return rest if rest and head not in BUILT_IN else name


def factory(name: str) -> Callable[..., Method]:
    if name not in BUILT_IN:
        raise unknown("method", name, BUILT_IN)
    module, function = BUILT_IN[name].split(":")
    found = getattr(importlib.import_module(f".{module}", __package__), function)
    return cast(Callable[..., Method], found)


def split_parameters(text: str) -> dict[str, str]:
    """Read `key=value:key=value`. A wrapper's `base=` takes all that follows it."""
    parameters: dict[str, str] = {}
    while text:
        part, _, text = (text, "", "") if text.startswith("base=") else text.partition(":")
        key, equals, value = part.partition("=")
        if not equals:
            raise InputError(f"expected key=value, not {part!r}")
        if key in parameters:
            raise InputError(f"the parameter {key!r} is given twice")
        parameters[key] = value
    return parameters


def _named(text: str) -> Method:
    name, _, rest = text.partition(":")
    if name.lower() not in BUILT_IN:
        if match := _OUTSIDE.fullmatch(text):
            parameters = split_parameters(match["parameters"] or "")
            return load(match["source"], match["function"], parameters)
        if name.endswith(".py"):
            raise InputError(f"name a function of {name}, as in {name}:cluster")
    make = factory(name.lower())
    declared = inspect.signature(make).parameters
    values = {}
    for key, value in split_parameters(rest).items():
        if key not in declared:
            raise unknown(f"{name} parameter", key, declared)
        values[key] = _converted(key, value, declared[key].annotation)
    # The full name leaves out defaults, so that one method has one name in the corpus.
    parts = [name.lower()]
    for key, parameter in declared.items():
        if key not in values and parameter.default is parameter.empty:
            raise InputError(f"{name} needs a value for {key}, as in {name}:{key}=...")
        if (given := values.get(key, parameter.default)) != parameter.default:
            parts.append(f"{key}={given.name if isinstance(given, Method) else given}")
    return replace(make(**values), name=":".join(parts))


#: A user's file is read anew each time, but a built-in method is made once.
_built_in = lru_cache(maxsize=256)(_named)


def _converted(key: str, text: str, kind: Any) -> Any:
    if kind is Method:
        return get(text)
    if kind is str:
        return text
    choices = ("false", "true") if kind is bool else get_args(kind)
    if kind is bool or get_origin(kind) is Literal:
        if text.lower() not in choices:
            raise unknown(key, text, choices)
        return text.lower() == "true" if kind is bool else text.lower()
    try:
        number = exact(text)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
    if kind is not int:
        return Fraction(number)
    if not isinstance(number, int):
        raise InputError(f"{key} must be a whole number, not {text}")
    return number
