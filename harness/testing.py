"""`parametrize_with_axioms`: one pytest test for each claim."""

import hashlib
import inspect
import math
import os
import pickle
import sys
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from ..methods.errors import InputError, unknown
from ..methods.method import Method
from ..methods.registry import MethodLike, get, short_name
from .axioms import AXIOMS, AxiomLike, named
from .axioms.implementation.faults import IN_ORDER
from .checking import check, plan_for, run
from .execution import worker
from .execution.limits import TIMEOUT
from .execution.shipping import Target
from .model.results import Counterexample, Report, Result, Verdict
from .pytest_plugin import FIELDS, PREFIX, Sharing
from .search.cell import Cell
from .search.pipeline import together
from .search.plan import Plan, Row, listed, rows, stored_for
from .views import phrases, qualifiers, text

_MANY_FAULTS = {name for name, axiom in AXIOMS.items() if axiom.many_faults}
#: The same in every process of one run of pytest.
_SESSION = os.environ.get("PYTEST_XDIST_TESTRUNUID") or uuid.uuid4().hex


def parametrize_with_axioms(
    methods: Iterable[MethodLike],
    *,
    require: Iterable[AxiomLike] = (),
    expected_failures: Mapping[tuple[MethodLike, AxiomLike], str] | None = None,
    **settings: Any,
) -> pytest.MarkDecorator:
    """Give a test that calls its `axiom_check` fixture one case for each method and claim.

    Parameters
    ----------
    methods
        Functions, objectives or METHOD texts.
    require
        Axioms to add to the methods' claims, which may be your own.
    expected_failures
        For a method and an axiom, the reason why it is broken. That covers the faults that the
        corpus has for them, or one fault if it has none. The test fails once the axiom holds.
    **settings
        Any other keywords of `check`, except `axioms`.

    Examples
    --------
    >>> @parametrize_with_axioms(["components"], require=["fixed-point"])
    ... def test_axioms(axiom_check):
    ...     axiom_check()
    >>> [case.id for case in test_axioms.pytestmark[0].args[1]][:2]
    ['components-richness', 'components-standard-consistency']
    """
    if worker.loading:  # a worker imports the test file only for the method that it defines
        return pytest.mark.skip()
    inspect.signature(check).bind(**settings)
    if "axioms" in settings:
        raise InputError("each claim is a test; choose among them with pytest's -k")
    chosen = [methods] if isinstance(methods, str | Method) or callable(methods) else list(methods)
    table = [(method, Row.of(_unpacked(method), (), listed(require))) for method in chosen]
    # Each axiom as it was given, since the code of an own axiom is packed only when a test runs.
    given = {named(axiom).name: axiom for axiom in listed(require)}
    names = Counter(row.target.method.name for _, row in table)
    if namesakes := [method for method, row in table if names[row.target.method.name] > 1]:
        rows(namesakes, (), ())  # which refuses two functions of one name
    expected: dict[str, dict[str, str]] = {name: {} for name in names}
    failures = expected_failures or {}
    if not (isinstance(failures, Mapping) and all(type(key) is tuple for key in failures)):
        raise InputError('expected_failures is a dict such as {(method, "axiom"): "the reason"}')
    for (method, axiom), reason in failures.items():
        if (name := get(method).name) not in expected:
            raise unknown("method in expected_failures", name, expected)
        expected[name][named(axiom).name] = reason
        given.setdefault(named(axiom).name, axiom)
    # The corpus is read now, so that what one test stores is still news to the next.
    plan = plan_for(**_those_for(plan_for, settings))
    short, cases = Counter(map(short_name, expected)), []
    for method, row in table:
        name = row.target.method.name
        shown = short_name(name) if short[short_name(name)] == 1 else name
        for axiom in dict.fromkeys([*(claim.name for claim in row.claims), *expected[name]]):
            own = {named(claim).name: claim for claim in row.target.method.claims}
            claim = _Claim(
                method, axiom, (own | given).get(axiom, axiom), expected[name], plan, settings
            )
            cases.append(pytest.param(claim, id=f"{shown}-{axiom}"))
    return pytest.mark.parametrize("axiom_check", cases, indirect=True)


def _unpacked(method: MethodLike) -> Target:
    """Enough to tell its claims. Packing is slow, and must wait for the test's setup anyway."""
    return Target(get(method), None, TIMEOUT, isinstance(method, str), uuid.uuid4())


def _those_for(function: Callable[..., object], settings: Mapping[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in settings.items() if k in inspect.signature(function).parameters}


@dataclass(frozen=True, repr=False)
class _Claim:
    method: MethodLike
    #: The axiom's name in results, and the axiom as the user gave it.
    axiom: str
    given: AxiomLike
    #: The method's expected failures, with their reasons.
    expected: Mapping[str, str]
    plan: Plan
    settings: Mapping[str, Any]

    def for_test(self, test: pytest.Item, sharing: Sharing | None = None) -> Callable[[], Result]:
        return partial(self._run, test, sharing)

    def _run(self, test: pytest.Item, sharing: Sharing | None) -> Result:
        __tracebackhide__ = True
        reason, declared = self.expected.get(self.axiom), _those_for(get, self.settings)
        group = self._group(get(self.method, **declared), sharing.fellows()) if sharing else {}
        claims = list(group.values()) or [self]
        axioms = [claim.given for claim in claims]
        (row,) = rows([self.method], axioms, axioms, **declared, **_those_for(rows, self.settings))
        target = row.target
        if sharing and len(group) > 1 and target.parcel:
            shared = sharing.once(
                (list(group), _situation(target.parcel)), partial(self._search, row)
            )
            report = self._own_part(shared, [claim.axiom for claim in claims])
        else:
            report = self._search(
                row._replace(axioms=[a for a in row.axioms if a.name == self.axiom])
            )
        result = report.results[0]
        values = map(
            phrases.printable,
            (result.method, result.axiom, result.verdict, qualifiers.outline(result)),
        )
        test.user_properties += zip((PREFIX + field for field in FIELDS), values, strict=True)
        stored = stored_for(target.method, self.plan.stored)
        if complaints := list(self._complaints(report, stored)):
            pytest.fail("\n\n".join(complaints), pytrace=False)
        if reason is not None:
            if result.breaks_claim or result.leaves_claim_undecided:
                pytest.xfail(reason)
            stale = f"{self.axiom} is {result.verdict} now, but is expected to fail: {reason}"
            pytest.fail(f"{stale}\nRemove it from expected_failures.", pytrace=False)
        if result.verdict is Verdict.NOT_APPLICABLE:
            pytest.skip(qualifiers.extent(result))
        return result

    def _group(self, method: Method, fellows: Mapping[str, "_Claim"]) -> dict[str, "_Claim"]:
        """Those tests that the pipeline can search for along with this one, with their claims."""
        claims = {
            test: claim
            for test, claim in fellows.items()
            if claim.method is self.method and claim.axiom in AXIOMS.keys() - self.expected.keys()
        }
        names = [claim.axiom for claim in claims.values()]
        if self.axiom not in names or len(set(names)) < len(names):  # a repeat searches again
            return {}
        for group in together(method, [Cell(AXIOMS[name], claimed=True) for name in names]):
            if AXIOMS[self.axiom] in group:
                return {
                    test: claim for test, claim in claims.items() if AXIOMS[claim.axiom] in group
                }
        return {}

    def _search(self, row: Row) -> Report:
        """Together the axioms make about twice the calls of one, and so get twice the budget."""
        __tracebackhide__ = True
        # With no time budget the search is the same each time, however busy the machine is.
        budget = (
            math.inf if self.axiom in self.expected else self.plan.budget * min(2, len(row.axioms))
        )
        plan = replace(self.plan, budget=budget)
        return run([row], plan, **_those_for(run, self.settings), session=_SESSION)

    def _own_part(self, report: Report, axioms: Sequence[str]) -> Report:
        """What a search for this claim alone reports: its result, and what broke on the way."""
        own = [result for result in report if result.axiom == self.axiom]
        on_the_way = [
            result
            for result in report
            if result.axiom != self.axiom
            and result.counterexamples
            and (result.axiom not in axioms or result.axiom in IN_ORDER)
        ]
        return Report((*own, *on_the_way))

    def _complaints(self, report: Report, stored: list[Counterexample]) -> Iterator[str]:
        """The first line is what pytest's summary shows."""
        for result in report:
            if not (result.breaks_claim or result.leaves_claim_undecided):
                continue
            shown = list(result.counterexamples)
            if result.axiom not in self.expected:
                yield text.claims(Report((result,)))
            elif result.axiom in _MANY_FAULTS and any(c.axiom == result.axiom for c in stored):
                if not (shown := [found for found in shown if found.id in result.new_faults]):
                    continue
                yield f"{result.axiom} is expected to fail, but the corpus does not have this fault"
            elif len(shown) > 1:
                yield (
                    f"{result.axiom} is expected to fail, but has {len(shown)} faults; "
                    "only a corpus can tell which are known, so give reports= and commit it"
                )
            else:
                continue
            yield from map(text.counterexample, shown)
            if not shown:
                yield phrases.printable(qualifiers.extent(result))


def _situation(parcel: bytes) -> str:
    """A digest of all that a worker is given: the method, variables, patches and environment."""
    contents = pickle.loads(parcel)
    contents = contents._replace(caller=0, patches=sorted(contents.patches))
    environment = sorted(item for item in os.environ.items() if not item[0].startswith("PYTEST_"))
    situation = contents, environment, Path.cwd(), sys.executable
    return hashlib.sha256(repr(situation).encode()).hexdigest()
