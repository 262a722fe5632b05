"""Telling a hang from a call that is slow, or that had to load something first.

A hang is abrupt: no answer on the long limit, beside simpler graphs that take no time. So a call
that passes a limit is first shrunk on the short limit. A method that is only slow ends up on a
graph that takes a little longer than that, and answers there when it is given the long one.

That wait takes 20 seconds. A search that is in a hurry goes on meanwhile as if the hang were
confirmed, reports nothing of it, and starts again if the call answers after all.
"""

from concurrent.futures import wait
from contextlib import ExitStack

from ...methods.errors import InputError, OutOfTime
from ..axioms.implementation.faults import Terminates, violation_by
from ..execution.crew import Crew, Vigil
from ..execution.executor import Executor, Stopped
from ..execution.limits import HUGE_NODES, Patience
from ..execution.subject import Call
from ..model.case import Case
from .confirm import WrongState, damage_to
from .prober import Prober, Search
from .shrink import shrink
from .tally import Finding, Stage

#: A suspect is shrunk for each of these times in turn, for as long as it stays suspect.
_SHRINK_ROUNDS = (5, 10, 20, 40, 80)
#: A method that keeps passing limits for no reason that can be found is taken to be slow.
_MOST_WARM_UPS = 5
#: A search goes on beside a call that has taken this share of the timeout, and at least this long.
_LINGERING, _LEAST_LINGERING_SECONDS = 0.4, 0.3


def prober_for(executor: Executor) -> Prober:
    return Prober(executor, examine)


def examine(prober: Prober, stop: Stopped, patience: Patience) -> None:
    """Find out why a call passed a limit, and set the executor's limits to suit."""
    assert stop.blamed
    executor, case = prober.executor, stop.blamed[1].as_case(prober.method.seeded)
    if case.graph.n > HUGE_NODES and patience is not Patience.LONG:  # and so not the user's own
        return
    if executor.patience is Patience.SHORT:  # a hang is known, and only a smaller one is news
        if not prober.hang or case.size[:2] >= prober.smallest_suspect:
            return
        prober.smallest_suspect = case.size[:2]
    try:
        with executor.fresh() as fresh:
            _examine(prober, fresh, stop, patience)
    except OutOfTime:
        prober.faults[Terminates()].doubt = "a call passed its limit too late to find out why"


def _examine(prober: Prober, fresh: Executor, stop: Stopped, patience: Patience) -> None:
    assert stop.blamed
    executor, (fault, call) = prober.executor, stop.blamed
    suspect = call.as_case(prober.method.seeded)
    case = _shrunk(prober, Finding(suspect, violation_by(fault, suspect)))
    smallest = Call(case.graph, case.seed or 0, case.clustering) if case else call
    if case and prober.hang and prober.hang.case.size <= case.size:
        return
    if case and prober.crew and _lingers(prober, prober.crew, smallest):
        prober.accept_hang(Finding(case, violation_by(fault, case), Stage.SHRUNK))
    elif case and (hang := fresh.overrun(smallest, Patience.LONG)):
        prober.accept_hang(Finding(case, violation_by(hang, case), Stage.CONFIRMED))
    elif patience is Patience.SHORT:
        return
    elif (
        not case
        or len(executor.warm_ups) > _MOST_WARM_UPS
        or fresh.overrun(smallest, Patience.SHORT)
    ):
        executor.too_many_nodes = call.graph.n
    elif (stop.passed, patience) == ("time", Patience.LONG) and not fresh.overrun(
        call, Patience.SHORT
    ):
        case = suspect.as_intermittent()
        prober.accept_hang(Finding(case, violation_by(fault, case), Stage.CONFIRMED))
    else:
        executor.incidents.append("a call passed a limit once, and not when it was made again")
        executor.warm_ups.append(smallest)
        executor.patience = max(executor.patience, Patience.LONG)
        executor.forget_overruns()


def _lingers(prober: Prober, crew: Crew, call: Call) -> bool:
    """Whether it takes far longer than the short limit. If so, its vigil replaces any other."""
    seconds = max(_LINGERING * crew.limits.timeout, _LEAST_LINGERING_SECONDS)
    with ExitStack() as stack:
        stack.callback((vigil := Vigil(crew, call)).close)
        if wait([vigil.outcome], seconds).done:
            return False
        stack.pop_all()
    if prober.vigil:
        prober.vigil.close()
    prober.vigil = vigil
    return True


def end_vigil(prober: Prober) -> None:
    """Wait for the call that the search has taken for a hang."""
    if not (prober.vigil and prober.hang and (crew := prober.crew)):
        return
    fault, case = prober.vigil.outcome.result(), prober.hang.case
    prober.vigil.close()
    prober.vigil = None
    # The other workers may hold something that every call waits for, or a killed one have left it.
    if fault and (damage := damage_to(crew)) and crew.history.contact:
        raise InputError(damage)
    if not fault or damage:
        raise WrongState(Executor(crew.target))
    prober.accept_hang(hang := Finding(case, violation_by(fault, case), Stage.CONFIRMED))
    prober.faults[Terminates()].record(hang)


def _shrunk(prober: Prober, suspect: Finding) -> Case | None:
    """None if shrinking does not end, or has come down to a case that is in time."""
    hasty = Prober(prober.executor, examine=None)
    hasty.faults = prober.faults
    search = Search(hasty, (Terminates(),), patience=Patience.SHORT)
    for seconds in _SHRINK_ROUNDS:
        suspect = shrink(timed := search.within(seconds), suspect)
        if timed.seconds_left > 0:
            return suspect.case
        if search.seconds_left < 0:
            raise OutOfTime
        if not Search(hasty, search.axioms, patience=Patience.NORMAL).judge(suspect.case).findings:
            break
    return None
