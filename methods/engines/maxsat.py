"""Every optimum of a weighted MaxSAT formula, by RC2 (Ignatiev, Morgado and Marques-Silva, 2019)."""

from collections.abc import Iterable, Iterator, Sequence

from pysat.examples.rc2 import RC2
from pysat.formula import WCNF


def cheapest_models(
    hard: Iterable[list[int]],
    soft: Iterable[tuple[int, int]],
    variables: Sequence[int],
    slack: int = 0,
) -> Iterator[tuple[int, list[int]]]:
    """Each model within `slack` of the least cost, as its cost and those `variables` that are true.

    A soft (literal, weight) costs its weight when false. Models that agree on `variables` are one.
    """
    formula = WCNF()
    formula.extend(hard)
    formula.nv = max(formula.nv, *variables, 0)
    for literal, weight in soft:
        if weight:  # python-sat takes a weight of 0 to mean hard
            formula.append([literal], weight=weight)
    with RC2(formula, exhaust=True, minz=True) as solver:
        least = None
        while (model := solver.compute()) is not None:
            least = solver.cost if least is None else least
            if solver.cost > least + slack:
                return
            true = set(model)
            yield solver.cost, [variable for variable in variables if variable in true]
            if not variables:
                return
            solver.add_clause([-v if v in true else v for v in variables])
