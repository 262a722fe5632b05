"""A method as bytes that load where the user's files are not."""

import io
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import lru_cache
from types import ModuleType
from typing import Any, cast

import cloudpickle

from ...methods.errors import InputError
from ...methods.method import Method
from ...methods.outside.origin import is_loose

_CACHED_FUNCTION = type(lru_cache(len))
#: cloudpickle's list of modules that go by value is one for the whole process.
_registering = threading.Lock()


@lru_cache(maxsize=64)
def pack(method: Method) -> bytes:
    """The same bytes for the same code, which `pickle.loads` turns back into the method.

    Functions of a script, a test file, a notebook or a lone file travel by value, with all that
    they use from such files. If those hold what cannot be pickled, such as a lock, they travel by
    name as packages do, and must be importable on arrival.
    """
    with _registering:
        with suppress(Exception):
            return _dumped(method, by_value=True)
        try:
            return _dumped(method, by_value=False)
        except Exception as error:
            raise InputError(
                f"{method.name} cannot be sent to a worker ({error}); create that object inside "
                "the function, or move the function to a module that can be imported"
            ) from None


def _dumped(method: Method, by_value: bool) -> bytes:
    stream = io.BytesIO()
    with ExitStack() as registered:
        _Pickler(stream, registered if by_value else None).dump(method)
    return pickle.dumps(_Parcel(stream.getvalue()))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, stream: io.BytesIO, registered: ExitStack | None) -> None:
        super().__init__(stream)
        self._registered = registered
        self._met: set[str] = set(cloudpickle.list_registry_pickle_by_value())

    def persistent_id(self, value: object) -> list[str] | None:
        """Sets of strings are sorted, as their order changes from one process to the next."""
        if type(value) is frozenset and all(type(item) is str for item in value):
            return sorted(value)
        return None

    def reducer_override(self, value: Any) -> Any:
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        loose = isinstance(home, str) and self._goes_by_value(home)
        if loose and isinstance(value, _CACHED_FUNCTION):
            return _cached, (value.__wrapped__, value.cache_parameters())
        reduced = super().reducer_override(value)
        if loose and isinstance(value, type) and reduced is not NotImplemented:
            make, (*arguments, _random_id, extra), *rest = reduced
            return make, (*arguments, None, extra), *rest
        return reduced

    def _goes_by_value(self, name: str) -> bool:
        module = sys.modules.get(name)
        if name == "__main__":
            return True
        if not (module and self._registered and is_loose(module)):
            return False
        if module.__name__ not in self._met:
            self._met.add(module.__name__)
            cloudpickle.register_pickle_by_value(module)
            self._registered.callback(cloudpickle.unregister_pickle_by_value, module)
        return True


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, items: list[str]) -> frozenset[str]:
        return frozenset(items)


class _Parcel(bytes):
    def __reduce__(self) -> tuple[Callable[[bytes], Method], tuple[bytes]]:
        return _opened, (bytes(self),)


def _opened(data: bytes) -> Method:
    return cast(Method, _Unpickler(io.BytesIO(data)).load())


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)
