"""Where outside code lives, and the one name that it goes by."""

import inspect
import os
import pkgutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from ..method import Origin
from ..own_code import own_file


def origin_of(function: Callable[..., Any]) -> Origin:
    """Where the function was defined."""
    bound = inspect.ismethod(function)
    while isinstance(function, partial):
        bound |= bool(function.args) or inspect.ismethod(function.func)
        function = function.func
    named = function if hasattr(function, "__qualname__") else type(function)
    module = sys.modules.get(named.__module__)
    source = source_of(module) if module else str(named.__module__)
    importable = named is function and not bound and "<" not in named.__qualname__
    name = named.__qualname__.rpartition("<locals>.")[2]
    return Origin(source, name, importable=importable, folder=folder_of(module))


def reduced_by_name(decorated: object, function: object) -> tuple[object, tuple[str]] | None:
    """How to pickle a decorated function by name, as it was before, if its name leads to it."""
    module, name = (getattr(function, key, "") for key in ("__module__", "__qualname__"))
    if module != "__main__" and getattr(sys.modules.get(module), name, None) is decorated:
        return pkgutil.resolve_name, (f"{module}:{name}",)
    return None


def source_of(module: ModuleType) -> str:
    """The name of a module in a package or an installation. For any other, its file."""
    file = own_file(module)
    if not file or (module.__package__ and not _is_test(file)):
        return module.__name__
    return _from_here(file)


def folder_of(module: ModuleType | None) -> str:
    """Where a module of the user's that goes by its name is imported from."""
    if not (module and module.__package__ and (file := own_file(module))):
        return "."
    return _from_here(file.parents[module.__package__.count(".") + 1])


def _from_here(path: Path) -> str:
    return Path(os.path.relpath(path, Path.cwd().resolve())).as_posix()


def published(origin: Origin) -> Origin:
    """The same function at the top of the packages that export it, which is how people name it."""
    if origin.source.endswith(".py") or (function := _loaded(origin)) is None:
        return origin
    home = getattr(function, "origin", None) or origin_of(function)
    parts = home.source.split(".")
    for depth in range(1, len(parts) + 1):
        # networkx, for one, exports `algorithms.community` as `community`.
        for path in [home.function, *(f"{part}.{home.function}" for part in parts[depth + 1 :])]:
            place = replace(origin, source=".".join(parts[:depth]), function=path)
            if _loaded(place) is function:
                return place
    return origin


def aliases(origin: Origin, others: Iterable[Origin]) -> set[Origin]:
    """Those that name the same function, with the same parameters. Nothing is imported to tell."""
    alike = {other for other in others if other.parameters == origin.parameters}
    function = _loaded(origin) if alike else None
    return {other for other in alike if function is not None and _loaded(other) is function}


def _is_test(file: Path) -> bool:
    """A test file's module is named by how pytest was run, so it goes by its file."""
    return file.stem.startswith(("test_", "conftest")) or file.stem.endswith("_test")


def _loaded(origin: Origin) -> Any:
    """What is at this place, if it has been imported already."""
    found: object = sys.modules.get(origin.source)
    if origin.source.endswith(".py"):
        file, modules = Path(origin.source).resolve(), list(sys.modules.values())
        found = next(
            (m for m in modules if isinstance(m, ModuleType) and own_file(m) == file), None
        )
    for name in origin.function.split("."):
        found = found and inspect.getattr_static(found, name, None)
    return found
