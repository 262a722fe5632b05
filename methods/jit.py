"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk.

    The cache misses edits to a callee in another file, so kernels that call each other share one.
    """
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


def suited_to(array: NDArray[Any], compiled: Function) -> Function:
    """The kernel, or its plain Python source when `array` holds integers too big for 64 bits."""
    return cast(Function, cast(Any, compiled).py_func) if array.dtype.hasobject else compiled
