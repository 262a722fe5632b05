"""The scores that a Python function gives, and the partitions that have the highest sum of them.

A score is a fraction of any size or a float. −∞ forbids a clustering, and NaN or a division by zero
leaves it undefined. Either way it is no candidate. But nothing is known of how an undefined one
compares, so to ask whether it is an answer raises `Undefined`, and an axiom skips that case.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any, TypeVar, cast

import numpy as np

from ..answers import Answer, Answers, Engine
from ..engines import maxsat, subsets
from ..errors import OutsideDomain, Undefined
from ..graphs.clustering import Clustering, mask_of
from ..graphs.numbers import INT64_ROOM, Exact, Integers, Score, common_scale, integer_array
from .optimiser import TOLERANCE

Kind = TypeVar("Kind", bound=Hashable)

#: Floats are counted in this many steps of their magnitude, and listed as ties within a few.
_FLOAT_STEPS, _FLOAT_SLACK = 2**40, 32
#: Past this many denominators, their common multiple costs more than the fractions do.
_MOST_DENOMINATORS = 1000
_LONGEST_SHORTLIST = 100_000


def is_candidate(score: Score) -> bool:
    return type(score) is not float or score > -math.inf


def is_rounded(scores: Iterable[Score]) -> bool:
    return any(type(score) is float and math.isfinite(score) for score in scores)


def defined(score: Score) -> Score:
    if score != score:
        raise Undefined("the score of a clustering divides by zero or is NaN")
    return score


def best_partitions(
    kinds: Sequence[Kind], scores: Mapping[Kind, Score], engine: Engine, size: float | None = None
) -> Answers:
    """Every partition with the highest sum, given each subset's kind and each kind's score.

    Subsets go by their bit masks, and the empty one scores 0. If any score is a finite float,
    `size` is the magnitude against which rounding is measured.
    """
    place = {kind: position for position, kind in enumerate(scores)}
    places = np.fromiter(map(place.__getitem__, kinds), np.int64, len(kinds))
    given = list(scores.values())
    values = _exactly(given, len(kinds).bit_length(), size)
    # Membership is looser than listing, so a tie never turns into a loss by rounding.
    slack, allowance = (0, 0) if size is None else (_FLOAT_SLACK, round(TOLERANCE * _FLOAT_STEPS))

    def includes(clustering: Clustering) -> bool:
        if _total(places, values, clustering) >= least:
            return True
        defined(_total(places, given, clustering))
        return False

    found = _maximise(places, values, slack, engine)
    scored = (Answer(c, _total(places, given, c)) for c in found)
    answers = Answers(scored, proven=True, includes=includes)
    least = _total(places, values, answers.first.clustering) - allowance
    answers.bound = answers.first.score
    return answers


def _total(places: Integers, scores: Sequence[Score], clustering: Clustering) -> Any:
    first, *others = [scores[places[mask_of(cluster)]] for cluster in clustering] or [0]
    return sum(others, first)


def _exactly(scores: Sequence[Score], terms: int, size: float | None) -> Sequence[Exact]:
    """The scores with floats in whole steps, and with −∞ and NaN too low for any optimum."""
    if float not in set(map(type, scores)):
        return cast(Sequence[Exact], scores)
    if math.inf in (distinct := set(filter(is_candidate, scores))):
        raise OutsideDomain("a cluster's score is infinitely good")
    if size is None:
        values = {score: cast(Exact, score) for score in distinct}
    else:
        shift = _FLOAT_STEPS.bit_length() - math.frexp(size)[1]
        up, down = max(shift, 0), max(-shift, 0)
        ratios = {score: score.as_integer_ratio() for score in distinct}
        values = {s: (above << up) // (below << down) for s, (above, below) in ratios.items()}
    farthest = max(max(values.values()), -min(values.values()))
    lowest = -2 * terms * (farthest + 2**20)
    return [values.get(score, lowest) for score in scores]


def _maximise(
    places: Integers, values: Sequence[Exact], slack: int, engine: Engine
) -> Iterator[Clustering]:
    """The partitions within `slack` of the best. Subset S is worth `values[places[S]]`."""
    n = len(places).bit_length() - 1

    def solved(table: Integers) -> Iterator[Clustering]:
        found = (maxsat if engine == "maxsat" else subsets).maximise(table[places], slack)
        # An engine may allow the slack at each step, which would depend on the nodes' numbers.
        least = found.value - slack
        return (c for c in found.clusterings if not slack or _total(places, values, c) >= least)

    if engine == "maxsat" or len({value.denominator for value in values}) <= _MOST_DENOMINATORS:
        values = common_scale(values)[0]
        table = integer_array(values, 2 * n)
        if engine == "maxsat" or not table.dtype.hasobject:
            return solved(table)
    # The values outgrow 64 bits. Their leading bits usually leave few partitions to compare.
    longest = min(3**n // 200 + 16, _LONGEST_SHORTLIST)
    for _ in range(2):
        scale = Fraction(INT64_ROOM // (4 * n), max(max(values), -min(values)) or 1)
        above, below = scale.as_integer_ratio()
        rough = np.array([v.numerator * above // (v.denominator * below) for v in values])
        near = subsets.maximise(rough[places], n + math.ceil(slack * scale)).clusterings
        totals = {c: _total(places, values, c) for c in islice(near, longest)}
        best = max(totals.values())
        if len(totals) < longest:
            return (clustering for clustering, total in totals.items() if total >= best - slack)
        # A penalty may have drowned the rest. Below this, a cluster is in no optimum anyway.
        hopeless = best - n * (max(values) + slack + 1)
        values = [max(value, hopeless) for value in values]
    return solved(np.array(values, object))
