"""One method against one axiom, with the time that is left for it."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...methods.method import Method
from ..axioms.axiom import Axiom, Effort
from ..progress import Advance, silent
from .probe import Prober, Start
from .tally import Tally


@dataclass(frozen=True)
class Cell:
    method: Method
    axiom: Axiom
    prober: Prober
    deadline: float = math.inf
    advance: Advance = silent

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def within(self, seconds: float) -> "Cell":
        return replace(self, deadline=time.monotonic() + seconds)

    def probe(self, starts: Sequence[Start], effort: Effort = Effort.SAMPLE) -> Tally:
        return self.prober(self.axiom, starts, effort, self.seconds_left)

    def tell(self, doing: str, done: float | None = None) -> None:
        self.advance(f"{self.method.name}, {self.axiom.name}: {doing}", done)
