"""Judging a finding once more before it is reported, with nothing in common with the first time.

Outside code is judged again in a process that has made no other call, as a reproduction script is.
An exact method is judged again by MaxSAT.
"""

import time

from ...methods.errors import InputError
from ..axioms import PROMISES
from ..axioms.axiom import Axiom
from ..axioms.implementation.base import Check
from ..axioms.implementation.faults import FaultCheck, NoCrash, Terminates
from ..execution.board import Contact
from ..execution.executor import Executor
from ..execution.limits import Patience
from ..execution.state import has_own_threads
from .prober import Prober, Search
from .tally import Finding, Stage, Tally

#: Calls are made side by side again for as long as before, within these bounds.
_LEAST_RETRY_SECONDS, _MOST_RETRY_SECONDS, _MOST_RETRIES = 1, 20, 2000
_CONTROL_TRIES = 5
_DISTURBED = (
    "a case broke {} beside other calls and not alone, as when calls share a file or a port, so "
    "the search was made again as with --jobs 1"
)
_DAMAGED = (
    "{} now fails {} ({}). A call that was killed at its limit, or calls that ran side by side, "
    "may have left a file of its own broken or locked. Put that right, and check it again with "
    "--jobs 1 and a longer --timeout"
)


class WrongState(Exception):
    """A finding came from how workers were set up, so the search starts again on `executor`."""

    def __init__(self, executor: Executor) -> None:
        self.executor = executor


def confirm(prober: Prober, axiom: Axiom, finding: Finding) -> Finding | None:
    """The finding as it is to be reported, or None if it cannot be."""
    method, executor = prober.method, prober.executor
    # A check is about the code that ran, and the other axioms are about the optima.
    by_maxsat = method.exact and method.engine != "maxsat" and not isinstance(axiom, Check)
    confirmed = finding._replace(stage=Stage.CONFIRMED)
    if finding.case.intermittent or not (method.outside or by_maxsat):
        return confirmed
    if finding.stage < Stage.CONFIRMED:
        if prober.crew and isinstance(axiom, FaultCheck):  # they may have used up a device's memory
            prober.crew.dismiss_mates()
        if axiom in PROMISES and (damage := _damage_behind(prober, finding)):
            if not prober.hang:
                raise InputError(damage)
            executor.incidents.append(damage)
            return None
        with executor.fresh(engine="maxsat" if by_maxsat else None) as fresh:
            # The run's time may be up, but what it has found is worth a little more.
            fresh.deadline = max(fresh.deadline, time.monotonic() + executor.target.timeout + 1)
            again = _judge(fresh, prober, axiom, finding)
        same = again.findings.get(finding.kind)
        if not (same and same.violation.verdict is finding.violation.verdict):
            if _may_be_disturbed(prober, axiom, finding):
                (alone := Executor(executor.target)).incidents.append(_DISTURBED.format(axiom.name))
                raise WrongState(alone)
            if method.outside:
                # A broken promise was seen, whether or not it comes again.
                seen = axiom in PROMISES
                if executor.altered:
                    _require_same_state(executor, axiom, finding)
                return confirmed._replace(case=finding.case.as_intermittent()) if seen else None
            if again.judged:
                raise AssertionError(f"the exact engines disagree on {method.name}: {finding}")
    if executor.altered or isinstance(axiom, FaultCheck):
        _require_same_state(executor, axiom, finding)
    return confirmed


def _damage_behind(prober: Prober, finding: Finding) -> str | None:
    """A fault that this run has left on disk would recur in any process, and be no fault."""
    executor, history = prober.executor, prober.executor.history
    was_killed = history.killed_at if history.contact else set()
    if finding.case.size[:2] in was_killed and not prober.hang:
        said = finding.violation.summary.removesuffix(".")
        return _DAMAGED.format(prober.method.name, "where a slow call was killed", said)
    return damage_to(executor) if was_killed or (prober.crew and prober.crew.has_hurried) else None


def damage_to(executor: Executor) -> str | None:
    """What to tell the user, if the method now fails on a graph that it answered at first."""
    if not (control := executor.history.control):
        return None
    method = executor.target.method
    for _ in range(_CONTROL_TRIES):  # the method may fail by chance
        with executor.fresh() as fresh:
            search = Search(Prober(fresh, examine=None), (NoCrash(),), patience=Patience.LONG)
            tallies = search.probe([control.as_case(method.seeded)])
        if not (faults := [f for tally in tallies.values() for f in tally.findings.values()]):
            return None
        if faults[0].kind == "hang":
            break
    said = faults[0].violation.summary.removesuffix(".")
    return _DAMAGED.format(method.name, "on a graph that it answered at first", said)


def _may_be_disturbed(prober: Prober, axiom: Axiom, finding: Finding) -> bool:
    """Whether a finding that did not recur may have come from hurrying.

    A search without that could miss a rare fault, so a broken promise stands, unless there was a
    sign of a race, or calls that are made side by side go wrong again.
    """
    if not (prober.crew and prober.crew.has_hurried):
        return False
    if axiom not in PROMISES or prober.crew.history.contact is Contact.RACE:
        return True
    seconds = min(max(_LEAST_RETRY_SECONDS, prober.dispatcher.seconds), _MOST_RETRY_SECONDS)
    # Its own graph reaches the same code, and the variations of that differ from each other.
    tallies = Search(prober, PROMISES).within(seconds).probe([finding.case.graph] * _MOST_RETRIES)
    return any(tally.findings for tally in tallies.values())


def _judge(executor: Executor, parent: Prober | None, axiom: Axiom, finding: Finding) -> Tally:
    prober = Prober(executor, examine=None)
    prober.faults = parent.faults if parent else prober.faults
    return Search(prober, (axiom,), patience=Patience.LONG).judge(finding.case)


def needs_callers_state(executor: Executor, axiom: Axiom, finding: Finding) -> bool:
    """Whether the finding is gone once the method is merely imported, as a script does."""
    if not (executor.altered or executor.copied) or finding.case.intermittent:
        return False
    target = executor.target.as_imported()
    return bool(target.parcel) and _is_clear(
        _briefly(executor.fresh(target=target, copied=False), axiom, finding)
    )


def _require_same_state(executor: Executor, axiom: Axiom, finding: Finding) -> None:
    """A worker's state is only modelled on the caller's, so a copy of the caller has to agree."""
    # A copy hashes strings otherwise, which may be all that makes it answer.
    hashed = any(isinstance(label, str) for label in finding.case.graph.labels or ())
    if executor.target.by_name or executor.copied or hashed:
        return
    there = _briefly(executor.fresh(copied=True), axiom, finding)
    if _is_clear(there):
        raise WrongState(Executor(executor.target, copied=True))
    # Neither has the caller's threads. Code that starts its own does so again once imported anew.
    lacks_threads = has_own_threads() if axiom == Terminates() else there.cut_short
    if lacks_threads and needs_callers_state(executor, axiom, finding):
        anew = Executor(executor.target.as_imported())
        anew.incidents.append("your modules were imported anew, as their threads cannot travel")
        raise WrongState(anew)


def _briefly(executor: Executor, axiom: Axiom, finding: Finding) -> Tally:
    with executor:
        executor.incidents = []
        executor.find_out_how_to_load()
        executor.deadline = time.monotonic() + executor.target.timeout
        return _judge(executor, None, axiom, finding)


def _is_clear(tally: Tally) -> bool:
    return bool(tally.judged and not tally.findings)
