"""Cutting the starts of a probe into parts, and keeping every worker of a crew busy with one."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from functools import partial

from ...methods.errors import OutOfTime
from ..axioms.axiom import Axiom
from ..execution.crew import Crew
from ..execution.executor import Stopped
from ..execution.limits import Patience
from .probe import Coded, Start
from .tally import Tallies

#: More workers start once probes have taken this long. Each gets about so much work at a time.
_WORTH_MATES_SECONDS, _PART_SECONDS = 0.3, 0.1
#: A part has at most this many times the starts of the last, as later ones may be slower.
_GROWTH = 4


@dataclass
class Part:
    """Starts that one worker at a time goes through, and how far it has come."""

    starts: Sequence[Start]
    done: int = 0
    tallies: Tallies = field(default_factory=Tallies)
    is_over: bool = False
    #: Of the last attempt: its limits, what ended it early, its seconds and those of them lost.
    patience: Patience = Patience.NORMAL
    stop: Stopped | OutOfTime | None = None
    seconds: float = 0
    lost: float = 0


class Dispatcher:
    def __init__(self) -> None:
        #: What all parts so far have taken.
        self.seconds = 0.0
        #: For each set of axioms, how many graphs or cases make a part.
        self._pace = defaultdict[tuple[Axiom, ...], int](int)

    def share_out(
        self,
        crew: Crew,
        axioms: tuple[Axiom, ...],
        starts: Sequence[Start],
        attempt: Callable[[Part], Part],
        is_over: Callable[[Part], bool],
    ) -> Tallies:
        """Each part is attempted in a thread of the crew's until this thread says that it is over.

        Parts are added up in order, so which of two equal cases is kept does not depend on timing.
        """
        backlog, tallies = _Backlog(starts), Tallies()
        parts, running = deque[Part](), set[Future[Part]]()
        while running or (backlog.left and not tallies.cut_short):
            width = crew.width if self.seconds > _WORTH_MATES_SECONDS else 1
            while backlog.left and len(running) < width and not tallies.cut_short:
                # The last parts are small, so that the workers end together.
                count = max(1, min(self._pace[axioms], backlog.left // (2 * width - 1)))
                parts.append(part := Part(backlog.take(count)))
                for axiom in axioms:  # so that it skips the cases that cannot be better
                    part.tallies[axiom].findings = dict(tallies[axiom].findings)
                running.add(crew.submit(partial(attempt, part)))
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for part in (future.result() for future in finished):
                self.seconds += part.seconds
                part.is_over = is_over(part)
                if part.is_over:
                    fitting = int(_count(part.starts) * _PART_SECONDS / part.seconds)
                    self._pace[axioms] = min(fitting, _GROWTH * (self._pace[axioms] + 1))
                else:
                    running.add(crew.submit(partial(attempt, part)))
            while parts and parts[0].is_over:
                tallies.add(parts.popleft().tallies)
        return tallies


class _Backlog:
    """Starts that are handed out a few at a time."""

    def __init__(self, starts: Sequence[Start]) -> None:
        self._starts, self.left = deque(starts), _count(starts)

    def take(self, most: int) -> list[Start]:
        taken: list[Start] = []
        while most and self._starts:
            start = self._starts.popleft()
            if isinstance(start, Coded) and len(start.graphs) > most:
                self._starts.appendleft(Coded(start.n, start.graphs[most:]))
                start = Coded(start.n, start.graphs[:most])
            taken.append(start)
            most -= _count([start])
        self.left -= _count(taken)
        return taken


def _count(starts: Iterable[Start]) -> int:
    """Each coded graph counts as one."""
    return sum(len(start.graphs) if isinstance(start, Coded) else 1 for start in starts)
