"""Getting a method into another process, as it is in this one.

A function of a module travels by name, and the other process imports that module, with whatever
importing it does. The user's own modules travel too, with the variables that the caller may have
set since it imported them. A function of a script or a notebook, or a closure, has no name to
import, and travels by value. A worker that still differs from the caller refuses to load, and a
copy of the caller takes its place.
"""

import io
import math
import os
import pickle
import sys
import threading
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ...methods.errors import InputError, describe
from ...methods.method import Method
from ...methods.outside import loading
from ...methods.registry import MethodLike, get
from .limits import TIMEOUT
from .own_modules import OwnModule, install, own_modules, snapshot
from .pickling import Pickler, places
from .state import Patch, patches, require_patches

#: Every worker is sent the parcel, so for a larger one workers are copies of the caller.
_MOST_PARCEL_BYTES = 2**30
_unpacking = threading.RLock()


class Target(NamedTuple):
    """A method, with what another process needs in order to call it."""

    method: Method
    #: What `unpack` turns into the method. None if it cannot be pickled, or is too large.
    parcel: bytes | None
    timeout: float
    #: Whether it was named by a METHOD text. Its modules are then as importing leaves them.
    by_name: bool
    #: Lets a pool's process tell a target that it has met from a new one.
    key: uuid.UUID

    @classmethod
    def of(cls, given: MethodLike, timeout: float | None = None, **declared: Any) -> "Target":
        """`declared` are the keywords of `methods.get`."""
        method = get(given, **declared)
        by_name = isinstance(given, str) and not isinstance(declared.get("objective"), Method)
        return cls.packed(method, timeout, by_name)

    @classmethod
    def packed(cls, method: Method, timeout: float | None, by_name: bool) -> "Target":
        if timeout is not None and not 0 < timeout < math.inf:
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout}")
        parcel = pack(method, with_variables=not by_name)
        return cls(method, parcel, timeout or TIMEOUT, by_name, uuid.uuid4())

    def as_imported(self) -> "Target":
        """The same, but without the variables and patches that the caller has set."""
        return self._replace(parcel=pack(self.method, with_variables=False), key=uuid.uuid4())


class _Parcel(NamedTuple):
    modules: dict[str, OwnModule]
    #: Where to look for others, which the method imports only when it is called.
    folders: list[str]
    #: The file of the caller's script, which a pool of the method's own may want to import.
    script: str | None
    #: The method and then the script's functions and classes that it uses, by their names.
    pickles: bytes
    #: What a worker must also have, to behave as the caller does.
    patches: set[Patch]
    caller: int


def pack(method: Method, with_variables: bool) -> bytes | None:
    with suppress(Exception):
        if len(data := pickle.dumps(_parcel(method, with_variables))) <= _MOST_PARCEL_BYTES:
            return data
    return None


def _parcel(method: Method, with_variables: bool) -> _Parcel:
    own = own_modules() if method.outside else {}
    modules = {name: snapshot(module, with_variables) for name, module in own.items()}
    pickler = Pickler(stream := io.BytesIO(), places(own.values(), _is_function))
    pickler.dump(method)
    pickler.dump(dict(pickler.of_script))
    script = getattr(sys.modules["__main__"], "__file__", None)
    patched = patches(own) if with_variables and method.outside else set()
    return _Parcel(modules, loading.method_folders, script, stream.getvalue(), patched, os.getpid())


def unpack(data: bytes, in_worker: bool = False) -> Method:
    """The method. A worker also stands in for the caller's script."""
    parcel: _Parcel = pickle.loads(data)
    with _unpacking:
        install(parcel.modules, parcel.caller)
        loading.search_last(parcel.folders)
        unpickler = pickle.Unpickler(io.BytesIO(parcel.pickles))
        try:
            method: Method = unpickler.load()
            of_script = unpickler.load()
        except (Exception, SystemExit) as error:
            raise InputError(f"another process could not load it: {describe(error)}") from None
    if in_worker:
        require_patches(parcel.patches, parcel.modules)
        vars(sys.modules["__main__"]).update(of_script)
        if parcel.script and Path(parcel.script).is_file():
            sys.modules["__main__"].__file__ = parcel.script
    return method


def _is_function(value: object) -> bool:
    """Decorated or not."""
    return callable(value) and not issubclass(type(value), type | Method)
