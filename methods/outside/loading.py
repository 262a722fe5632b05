"""From `file.py:function` or `package.module:function` to a method."""

import ast
import contextlib
import importlib
import importlib.util
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol, runtime_checkable

from ..errors import InputError, describe, unknown
from ..graphs.numbers import exact
from ..method import Method, Origin
from ..own_code import own_file
from .algorithm import Algorithm
from .origin import folder_of, source_of

#: The folders that were put on the path for a method's sake.
method_folders: list[str] = []
_files_run = ContextVar[dict[Path, ModuleType]]("files run")


@runtime_checkable
class _Adjustable(Protocol):
    """A method made by `@objective`."""

    @property
    def defaults(self) -> Mapping[str, object]: ...

    def given(self, parameters: Mapping[str, object]) -> Method: ...


def load(source: str, attribute: str, parameters: Mapping[str, str]) -> Method:
    module, found = _imported(source, attribute)
    method = found if isinstance(found, Method) else Algorithm.of(found)
    source, folder = source_of(module), folder_of(module)
    if isinstance(method, Algorithm):
        origin = replace(
            method.origin, source=source, function=attribute, importable=True, folder=folder
        )
        values = {key: _value(text) for key, text in parameters.items()}
        return replace(method, name=origin.name, origin=origin).given(values)
    origin = Origin(source, attribute, folder=folder)
    method = replace(method, name=origin.name, origin=origin)
    if not parameters:
        return method
    if not (isinstance(method, _Adjustable) and (defaults := method.defaults)):
        raise InputError(f"{source}:{attribute} takes no parameters")
    return method.given({k: _exact_value(text, defaults.get(k)) for k, text in parameters.items()})


def function_at(text: str) -> Any:
    """What `file.py:function` or `package.module:function` names."""
    source, _, attribute = text.rpartition(":")
    if not (source and attribute):
        raise InputError(f"name a function of {text}, as in {text.rstrip(':')}:my_function")
    return _imported(source, attribute)[1]


@contextlib.contextmanager
def each_file_once() -> Iterator[None]:
    """A file that holds both a method and an axiom is then one module, as a worker will have it."""
    token = _files_run.set({})
    try:
        yield
    finally:
        _files_run.reset(token)


def _imported(source: str, attribute: str) -> tuple[ModuleType, Any]:
    try:
        with contextlib.chdir(Path.cwd()):  # in case importing it moves elsewhere
            module = _file(Path(source)) if source.endswith(".py") else _import(source, Path())
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{source} could not be loaded: {describe(error)}") from None
    return module, reduce(_attribute, attribute.split("."), module)


def _file(path: Path) -> ModuleType:
    known = _files_run.get({})
    module = known.get(key := path.resolve())
    if not module or sys.modules.get(module.__name__) is not module:
        module = known[key] = _run_file(path)
    return module


def search_last(folders: list[str]) -> None:
    """Look for modules in these folders, in this order, after everywhere else."""
    usual = [entry for entry in sys.path if entry not in (*method_folders, *folders)]
    sys.path[:], method_folders[:] = [*usual, *folders], folders


def _attribute(holder: Any, name: str) -> Any:
    if not hasattr(holder, name):
        public = (other for other in dir(holder) if not other.startswith("_"))
        raise unknown("function", name, public)
    return getattr(holder, name)


def _import(name: str, folder: Path) -> ModuleType:
    """As `python -m` does, look in a folder too."""
    _look_in(folder.resolve())
    return importlib.import_module(name)


def _run_file(path: Path) -> ModuleType:
    """Run the file as it is now. As for a script, the files beside it can be imported."""
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    path = path.resolve()
    _look_in(root := path.parent)
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root = root.parent
    name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    if root != path.parent:  # it is part of a package, and may import from that
        _look_in(root)
        if _is_free(name, path):
            return importlib.import_module(name)
    if not _is_free(name := path.stem, path):
        name = f"_{name.replace('.', '_')}_as_method"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Not through the loader, whose bytecode cache misses an edit made within the second.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def _is_free(name: str, path: Path) -> bool:
    """Whether importing this name would give this file, and so hide no other module."""
    with suppress(ImportError, ValueError):
        spec = importlib.util.find_spec(name)
        return bool(spec and spec.origin and Path(spec.origin).resolve() == path)
    return False


def _look_in(folder: Path) -> None:
    """Let modules be imported from here, in place of their namesakes beside another method.

    So `old/mine.py` and `new/mine.py` each get their own `helper.py`.
    """
    entry = os.fspath(folder)
    others = [other for other in method_folders if other != entry]
    for name, module in list(sys.modules.items()):
        top = name.partition(".")[0]
        file = own_file(module) if isinstance(module, ModuleType) else None
        homes = (Path(other, place) for other in others for place in (top, f"{top}.py"))
        if file and any(map(file.is_relative_to, homes)) and _holds(folder, top):
            del sys.modules[name]
    if entry in method_folders or entry not in sys.path:
        search_last([entry, *others])
    importlib.invalidate_caches()


def _holds(folder: Path, module: str) -> bool:
    return (folder / f"{module}.py").is_file() or (folder / module / "__init__.py").is_file()


def _exact_value(text: str, default: object) -> object:
    """As `_value`, but a number is exact, unless it is a decimal in place of a float."""
    if "/" in text or not isinstance(default, float):
        with suppress(InputError):
            return Fraction(exact(text)) if isinstance(default, Fraction) else exact(text)
    return _value(text)


def _value(text: str) -> object:
    """A Python literal, `true` or `false`, a fraction as a float, or else the text itself."""
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return ast.literal_eval(text.title() if text.lower() in {"true", "false", "none"} else text)
    with suppress(ValueError, ZeroDivisionError, OverflowError):
        return float(Fraction(text))
    return text
