"""The fractions that a score is given. Their arithmetic is most of the time that a solve takes."""

import operator
from collections.abc import Callable
from fractions import Fraction
from math import gcd
from typing import Any, TypeAlias

#: From the numerators and denominators of a/b and c/d, those of the result, not yet reduced.
Rule: TypeAlias = Callable[[int, int, int, int], tuple[int, int]]


def _arithmetic(name: str, rule: Rule, reflected: bool) -> Any:
    of_floats, general = getattr(operator, name), getattr(Fraction, f"__{'r' * reflected}{name}__")

    def method(self: Any, other: Any) -> Any:
        a, b, kind = self._numerator, self._denominator, type(other)
        if kind is Weight or kind is Fraction:
            c, d = other._numerator, other._denominator
        elif kind is int:
            c, d = other, 1
        elif kind is float:
            return of_floats(other, a / b) if reflected else of_floats(a / b, other)
        else:
            return general(self, other)
        above, below = rule(c, d, a, b) if reflected else rule(a, b, c, d)
        if below != 1:
            if below <= 0:  # a division by zero, or by a negative number
                return general(self, other)
            common = gcd(above, below)
            above, below = above // common, below // common
        result: Any = object.__new__(Weight)
        result._numerator, result._denominator = above, below
        return result

    return method


def _both_ways(name: str, rule: Rule) -> tuple[Any, Any]:
    return _arithmetic(name, rule, False), _arithmetic(name, rule, True)


def _comparison(name: str) -> Any:
    of_integers, general = getattr(operator, name), getattr(Fraction, f"__{name}__")

    def method(self: Any, other: Any) -> Any:
        if type(other) is int:
            return of_integers(self._numerator, other * self._denominator)
        return general(self, other)

    return method


class Weight(Fraction):
    """A `Fraction` with the same results, and shortcuts for the usual operands.

    `Fraction` asks abstract base classes what each operand is, and validates each result. This goes
    by the exact type, fills in the two slots of the result itself, and leaves the rest to it.
    """

    __slots__ = ()

    __add__, __radd__ = _both_ways("add", lambda a, b, c, d: (a * d + c * b, b * d))
    __sub__, __rsub__ = _both_ways("sub", lambda a, b, c, d: (a * d - c * b, b * d))
    __mul__, __rmul__ = _both_ways("mul", lambda a, b, c, d: (a * c, b * d))
    __truediv__, __rtruediv__ = _both_ways("truediv", lambda a, b, c, d: (a * d, b * c))
    __lt__, __le__, __gt__, __ge__ = map(_comparison, ("lt", "le", "gt", "ge"))

    def __pow__(self: Any, power: Any) -> Any:
        if type(power) is not int or power < 0:
            return Fraction.__pow__(self, power)
        result: Any = object.__new__(Weight)
        result._numerator, result._denominator = self._numerator**power, self._denominator**power
        return result

    def __float__(self: Any) -> float:
        return self._numerator / self._denominator  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        return repr(Fraction(self))
