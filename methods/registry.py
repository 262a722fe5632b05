"""From a METHOD as users write it, such as `cpm:gamma=1/3`, to the method."""

import importlib
import inspect
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, cast, get_args, get_origin

from .errors import InputError, unknown
from .method import Engine, Method
from .numbers import exact

#: Each built-in method's factory, imported when it is asked for. A factory's annotated parameters
#: are the method's parameters, and the first line of its docstring describes it.
BUILT_IN = {
    "components": "algorithms.baselines:components",
    "nodes": "algorithms.baselines:nodes",
    "cpm": "objectives.cpm:cpm",
    "modularity": "objectives.modularity:modularity",
    "ikc": "algorithms.ikc:ikc",
    "ikc-no-mod": "algorithms.ikc:ikc_no_mod",
    "compactness": "objectives.compactness:compactness",
    "potts": "objectives.potts:potts",
    "adaptive-scale": "objectives.adaptive_scale:adaptive_scale",
    "components-score": "objectives.components_score:components_score",
    "lexdfs": "algorithms.lexdfs:lexdfs",
    "cm": "algorithms.connectivity_modifier:cm",
    "wcc": "algorithms.connectivity_modifier:wcc",
    "potts-annealing": "algorithms.annealing:potts_annealing",
    "p-median": "centres.p_median:p_median",
    "sum-of-squares": "centres.sum_of_squares:sum_of_squares",
    "pd-clustering": "centres.pd_clustering:pd_clustering",
    "fuzzy-c-means": "centres.fuzzy_c_means:fuzzy_c_means",
}


def get(method: str | Method, *, engine: Engine = "auto") -> Method:
    """The method with this name and `:key=value` parts.

    >>> get("cpm:gamma=0.25")
    <method cpm:gamma=1/4>
    """
    found = _built_in(method) if isinstance(method, str) else method
    if engine == "auto":
        return found
    if engine not in get_args(Engine):
        raise unknown("engine", engine, get_args(Engine))
    return found.on_engine(engine)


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


@lru_cache(maxsize=256)
def _built_in(text: str) -> Method:
    name, _, rest = text.partition(":")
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
