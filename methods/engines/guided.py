"""Every optimum of a 0/1 program, by MaxSAT guided by a linear relaxation.

HiGHS solves the relaxation while cuts are added. Its duals, rounded to integers, give an exact
bound and a small MaxSAT formula for the rest. Where that formula is hard, the search branches on a
variable and tries again on each side. Floats only advise: wrong duals cost time and nothing else.

To use it, describe the problem as a `Program` and take the last item of `search`:

    for best in search(Program(gains, equalities, cuts, rounded), deadline):
        report(best.value, best.bound)

Items come at short intervals. Catch `KeyboardInterrupt` around the loop to keep the latest.
"""

import heapq
import math
import time
from collections.abc import Generator, Iterator
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from .optima import Bits, Floats, GaveUp
from .program import Box, Certificate, Program, Rows
from .relaxation import Relaxation
from .residual import best_solutions

__all__ = ["Best", "Program", "Rows", "search"]

#: Cutting stops when this many rounds have closed less than this share of the gap.
_ROUNDS, _PROGRESS = 4, 0.05
#: MaxSAT is tried on up to this many soft clauses, for this many SAT calls, before branching.
_SOFT_CLAUSES, _SAT_CALLS = 100, 300


class Best(NamedTuple):
    """The best value found, and a value that nothing beats.

    When the two meet, `solutions` lazily lists every optimum, heedless of the deadline. Otherwise
    it holds the best found.
    """

    value: int
    bound: int
    solutions: Iterator[Bits]


def search(program: Program, deadline: float = math.inf) -> Iterator[Best]:
    """Ever better results, at least one, until the proof or `time.monotonic()` reaches `deadline`.

    The program has at least one variable and one solution.
    """
    return _Search(program, deadline).run()


class _Search:
    def __init__(self, program: Program, deadline: float) -> None:
        self._program, self._deadline = program, deadline
        self._solution = program.rounded((program.gains > 0).astype(float))
        self._value = program.value(self._solution)
        whole = Box(np.zeros(len(program.gains), bool), np.ones(len(program.gains), bool))
        rows = program.equalities
        self._first = Certificate.of(program, whole, rows, np.zeros(len(rows.limits)))
        #: Every solution as good as the best is in an open box or listed by a closed one.
        self._open = [(-self._first.bound, 0, whole)]
        self._closed: list[tuple[int, Iterator[Bits]]] = []
        self._order = count(1)

    def run(self) -> Iterator[Best]:
        if self._first.bound > self._value:
            yield self._unproven(self._first.bound)
        relaxation = Relaxation(self._program)
        while self._open and -self._open[0][0] >= self._value:
            negated, _, box = heapq.heappop(self._open)
            try:
                certificate, point = yield from self._tighten(relaxation, box, -negated)
                self._settle(certificate, point, min(certificate.bound, -negated))
            except GaveUp:
                return
        yield Best(self._value, self._value, self._optima())

    def _unproven(self, bound: int) -> Best:
        bound = max(bound, -self._open[0][0]) if self._open else bound
        return Best(self._value, bound, iter([self._solution]))

    def _tighten(
        self, relaxation: Relaxation, box: Box, bound: int
    ) -> Generator[Best, None, tuple[Certificate, Floats | None]]:
        """Add cuts while they help. Returns the best certificate, and the optimal point if any."""
        program, gaps = self._program, []
        relaxation.confine(box)
        best = None
        while True:
            advice = relaxation.solve(self._deadline)
            latest = Certificate.of(program, box, relaxation.rows, advice.duals)
            best = latest if best is None or latest.bound <= best.bound else best
            if advice.optimal and best.bound > self._value:
                self._offer(program.rounded(advice.point))
            if best.bound <= self._value or not (advice.optimal or advice.unfinished):
                return best, None
            if min(bound, best.bound) > self._value:
                yield self._unproven(min(bound, best.bound))
            if time.monotonic() >= self._deadline:
                raise GaveUp
            if advice.unfinished:
                continue
            gaps.append(best.bound - self._value)
            fractional = _fractionality(advice.point).max() > 1e-6
            if len(gaps) > _ROUNDS and fractional and gaps[-1] / gaps[-1 - _ROUNDS] > 1 - _PROGRESS:
                return best, advice.point
            cuts = program.cuts(advice.point)
            if not len(cuts.limits):
                return best, advice.point if fractional else None
            if len(gaps) > 1 and gaps[-1] < gaps[-2]:  # dropping without progress could cycle
                relaxation.drop_idle_cuts()
            relaxation.add(cuts)

    def _settle(self, certificate: Certificate, point: Floats | None, bound: int) -> None:
        """Close the certificate's box by its bound or by MaxSAT, or else split it in two."""
        program, value = self._program, self._value
        if bound < value:
            return
        if bound == value:
            ties = best_solutions(program, certificate, value, math.inf, math.inf)
            self._closed.append((value, ties))
            return
        box = certificate.narrowed(value)
        doubt = np.zeros(1) if point is None else _fractionality(point) * box.free
        can_split = doubt.max() > 1e-6
        if not can_split or _soft_clauses(certificate, value) <= _SOFT_CLAUSES:
            calls = _SAT_CALLS if can_split else math.inf
            solutions = best_solutions(program, certificate, value, self._deadline, calls)
            try:
                if (first := next(solutions, None)) is not None:
                    self._offer(first)
                    self._closed.append((program.value(first), chain([first], solutions)))
                return
            except GaveUp:
                if not can_split:
                    raise
        pull = (abs(program.gains) / program.largest_gain).astype(float) + 1e-3
        chosen = np.arange(len(doubt)) == (doubt * pull).argmax()
        for side in (False, True):
            heapq.heappush(self._open, (-bound, next(self._order), box.fixing(chosen, side)))

    def _offer(self, solution: Bits) -> None:
        if (value := self._program.value(solution)) > self._value:
            self._solution, self._value = solution, value

    def _optima(self) -> Iterator[Bits]:
        yield self._solution
        for value, solutions in self._closed:
            if value == self._value:
                yield from (s for s in solutions if not np.array_equal(s, self._solution))


def _fractionality(point: Floats) -> Floats:
    return np.minimum(point, 1 - point)


def _soft_clauses(certificate: Certificate, value: int) -> int:
    """About how many terms the gap leaves soft."""
    free = certificate.box.free
    terms = np.concatenate([abs(certificate.reduced_gains[free]), certificate.multipliers])
    return int(((terms > 0) & (terms <= certificate.gap(value))).sum())
