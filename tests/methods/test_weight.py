"""The fractions that a score is given compute what Python's own do."""

import copy
import math
import operator
import pickle
from decimal import Decimal
from fractions import Fraction
from itertools import product

import networkx as nx
import numpy as np
import pytest

from graphaxioms.methods import objective
from graphaxioms.methods.objectives.weight import Weight

FRACTIONS = [Fraction(text) for text in ("0", "1", "-2", "3/4", "-5/6", "1/6", "1e-400")]
OTHERS = [0, 2, -3, True, 0.0, -0.1, math.inf, math.nan, np.float64(0.5), Decimal(2), 1j, "2"]


def outcome(function, *operands):
    try:
        result = function(*operands)
    except (ArithmeticError, TypeError) as error:
        return type(error)
    return repr(result), isinstance(result, Fraction) and hash(result)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "name", ["add", "sub", "mul", "truediv", "pow", "lt", "le", "gt", "ge", "eq"]
)
def test_every_operator_agrees_on_every_kind_of_operand(name):
    function = getattr(operator, name)
    for a, b in product(FRACTIONS, FRACTIONS + OTHERS):
        for other in [b, Weight(b)] if isinstance(b, Fraction) else [b]:
            assert outcome(function, Weight(a), other) == outcome(function, a, b)
            assert outcome(function, other, Weight(a)) == outcome(function, b, a)


def test_conversions_agree():
    for a, convert in product(FRACTIONS, (float, int, str, copy.deepcopy, operator.neg, math.sqrt)):
        assert outcome(convert, abs(Weight(a)) * Weight(1)) == outcome(convert, abs(a))
        assert pickle.loads(pickle.dumps(Weight(a))) == a


def test_a_score_comes_back_as_a_plain_fraction():
    solution = objective(lambda cluster: cluster.edges / 3).solve(nx.path_graph(3))
    assert (type(solution.score), solution.score) == (Fraction, Fraction(2, 3))
