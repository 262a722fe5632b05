"""Axioms, and the search for cases that break them.

Names are imported on first use, so the pytest plugin costs nothing to those who don't need it.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .checking import check
    from .results import Report, Result, Verdict

__all__ = ["Report", "Result", "Verdict", "check"]

_HOMES = {"check": "checking", "Report": "results", "Result": "results", "Verdict": "results"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_HOMES[name]}", __name__), name)
