"""Exact numbers: reading them, and scaling them to integers."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError

Exact: TypeAlias = int | Fraction
Score: TypeAlias = int | Fraction | float
Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Bits: TypeAlias = NDArray[np.bool_]

#: Sums below this are safe in compiled 64-bit arithmetic.
INT64_ROOM = 2**62

_HUGE_EXPONENT = re.compile(r"[eE][-+]?0*[1-9][0-9_]{3}")


def exact(value: object) -> Exact:
    """The number as it is written, so that 0.1 is one tenth. Whole numbers come back as `int`.

    >>> exact(0.1), exact("2/3"), exact("4.0")
    (Fraction(1, 10), Fraction(2, 3), 4)
    """
    if isinstance(value, int):
        return int(value)
    if _HUGE_EXPONENT.search(text := str(value)):
        raise InputError(f"{text!r} is out of range: an exponent has three digits at most")
    try:
        number = Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{text!r} is not a number") from None
    return number.numerator if number.denominator == 1 else number


def intricacy(number: Exact) -> int:
    """How hard a weight is to read: 0 for 1, then whole numbers, then fractions."""
    return abs(number.numerator - 1) + 8 * (number.denominator - 1)


def common_scale(values: Sequence[Exact]) -> tuple[list[int], int]:
    """The values as integers over their least common denominator, and that denominator."""
    scale = math.lcm(*{value.denominator for value in values})
    return [value.numerator * (scale // value.denominator) for value in values], scale


def integer_array(values: Sequence[int], terms: int) -> Integers:
    """An int64 array if a sum of `terms` of the values is safe, else one of Python integers."""
    fits = max(map(abs, values), default=0) * terms < INT64_ROOM
    return np.array(values, dtype=np.int64 if fits else object)
