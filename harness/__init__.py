"""Axioms, and the search for cases that break them.

Names are imported on first use, so the pytest plugin costs nothing to those who don't need it.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .auditing.planted import planted_benchmark as planted_benchmark
    from .auditing.running import audit as audit
    from .auditing.stability import gamma_sweep as gamma_sweep
    from .axioms.own.decorator import axiom as axiom
    from .checking import check as check
    from .checking import compare as compare
    from .checking import judge as judge
    from .checking import replay as replay
    from .model.audit import Audit as Audit
    from .model.results import Report as Report
    from .model.results import Result as Result
    from .model.results import Verdict as Verdict
    from .testing import parametrize_with_axioms as parametrize_with_axioms

_HOMES = {
    "Audit": "model.audit",
    "Report": "model.results",
    "Result": "model.results",
    "Verdict": "model.results",
    "audit": "auditing.running",
    "axiom": "axioms.own.decorator",
    "check": "checking",
    "compare": "checking",
    "gamma_sweep": "auditing.stability",
    "judge": "checking",
    "parametrize_with_axioms": "testing",
    "planted_benchmark": "auditing.planted",
    "replay": "checking",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    importlib.import_module(".views", __name__)  # so that results can show themselves
    return getattr(importlib.import_module(f".{_HOMES[name]}", __name__), name)
