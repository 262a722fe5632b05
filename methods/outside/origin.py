"""Where an outside function lives and how it is called, as plain data."""

import inspect
import site
import sys
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any


@dataclass(frozen=True)
class Origin:
    """Enough to name a function, and to write a script that calls it."""

    #: A module, or a file's path from the folder in which the run took place.
    source: str
    function: str
    #: Whether the function clusters a graph. If not, it is an objective's score.
    clusters: bool = False
    #: Keyword arguments, each value as a Python literal.
    parameters: tuple[tuple[str, str], ...] = ()
    #: The parameter that takes the seed.
    seed: str | None = None
    #: Whether every edge has a `weight`, and whether a parameter of that name is told so.
    weighted: bool = False
    takes_weight: bool = False

    @property
    def name(self) -> str:
        """The same on every machine and from every folder, as the corpus needs."""
        parts = (f"{key}={value}" for key, value in self.parameters)
        return ":".join([Path(self.source).name, self.function, *parts])


def origin_of(function: Callable[..., Any]) -> Origin:
    while isinstance(function, partial):
        function = function.func
    named = function if hasattr(function, "__qualname__") else type(function)
    module = sys.modules.get(named.__module__)
    source = source_of(module) if module else str(named.__module__)
    return Origin(source, named.__qualname__.rpartition("<locals>.")[2])


def source_of(module: ModuleType) -> str:
    if not (is_loose(module) and (file := _file(module))):
        return module.__name__
    here = Path.cwd().resolve()
    return file.relative_to(here).as_posix() if file.is_relative_to(here) else file.name


def is_loose(module: ModuleType) -> bool:
    """Whether it is a script, a test file or a lone file, which no installation provides."""
    file = _file(module)
    if file is None or file.suffix != ".py" or any(map(file.is_relative_to, _installed())):
        return False
    is_test = file.stem.startswith(("test_", "conftest")) or file.stem.endswith("_test")
    return is_test or not module.__package__


def _file(module: ModuleType) -> Path | None:
    file = inspect.getattr_static(module, "__file__", None)
    return Path(file).resolve() if isinstance(file, str) else None


@cache
def _installed() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    return [Path(folder).resolve() for folder in folders]
