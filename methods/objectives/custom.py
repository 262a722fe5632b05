"""`@objective`: a user's quality function as an exact method."""

import inspect
import math
import numbers
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from typing import Any, overload

from ..errors import MethodFault
from ..method import Method
from ..numbers import Score
from .objective import Optimiser
from .per_cluster import ClusterObjective
from .whole import WholeObjective


@overload
def objective(function: Callable[..., Score], /) -> Method: ...
@overload
def objective(
    *,
    satisfies: Iterable[str] = (),
    cut_bound: Callable[[int], Score] | None = None,
    first_split: int | None = None,
) -> Callable[[Callable[..., Score]], Method]: ...
def objective(
    function: Callable[..., Score] | None = None,
    /,
    *,
    satisfies: Iterable[str] = (),
    cut_bound: Callable[[int], Score] | None = None,
    first_split: int | None = None,
) -> Any:
    """Make a method that answers with every clustering of highest score.

    The function scores one `Cluster`, and the scores are summed. If its parameter is called
    `clusters` or `clustering`, it gets the list of them and scores the whole.
    """

    def decorate(function: Callable[..., Score]) -> Method:
        whole = next(iter(inspect.signature(function).parameters), "") in {"clusters", "clustering"}
        score = partial(_checked, function)
        return Optimiser(
            name=function.__name__,
            objective=WholeObjective(score) if whole else ClusterObjective(score),
            claims=frozenset(satisfies),
            cut_bound=cut_bound,
            first_split=first_split,
            outside=True,
            search_nodes=7 if whole else 9,
            family_nodes=8 if whole else 14,
        )

    return decorate if function is None else decorate(function)


def _checked(function: Callable[..., object], argument: object) -> Score:
    try:
        score = function(argument)
    except ZeroDivisionError:
        raise
    except Exception as error:
        raise MethodFault.crash(error) from error
    if isinstance(score, int | Fraction):
        return score
    if isinstance(score, numbers.Integral):
        return int(score)
    if isinstance(score, numbers.Real) and not math.isnan(score):
        return float(score)
    raise MethodFault("no-crash", "not a number", f"the score is {score!r}, which is not a number")
