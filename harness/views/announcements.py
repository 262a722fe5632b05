"""The lines that tell of a claim's fault while the search goes on."""

from collections.abc import Callable, Container, Iterable
from typing import TypeAlias

from ..model.events import Event, Found, Suspected
from ..model.results import Counterexample, Result, Verdict, with_source
from . import phrases

Say: TypeAlias = Callable[[str], None]
#: An axiom's name, and the kind that tells its faults apart.
_Fault: TypeAlias = tuple[str, str]


def line(standing: str, found: Counterexample) -> str:
    """A finding in one line. Whether it is smallest is left to the report, which knows more."""
    size = phrases.graph_size(found.case.graph, ", ")
    once = ", intermittent" * found.case.intermittent
    said = f"{phrases.headline(found)} [{found.id}: {size}{once}] {phrases.gist(found)}"
    return phrases.printable(f"{standing}: {said}")


class Announcer:
    """Listens to one method's search, and tells of each fault of a claim at most twice.

    Use it in a `with` block, and give `settle` the results. Whatever was announced and is not
    among them is taken back as the block ends, also if the search was interrupted.
    """

    def __init__(self, say: Say, claims: Container[str]) -> None:
        self._say, self._claims = say, claims
        self._suspected: dict[_Fault, Counterexample] = {}
        self._confirmed: dict[_Fault, Counterexample] = {}

    def __call__(self, event: Event) -> None:
        if isinstance(event, Found):
            self._confirm(event.counterexample)
        elif isinstance(event, Suspected):
            self._suspect(event.counterexample)

    def __enter__(self) -> "Announcer":
        return self

    def __exit__(self, *error: object) -> None:
        for suspect in self._suspected.values():
            self._say(_guarded("not confirmed, so no verdict", "was suspected to break", suspect))

    def settle(self, results: Iterable[Result]) -> None:
        """Make what was said agree with the results."""
        reported = {_fault(c): c for r in results for c in r.counterexamples if self._matters(c)}
        for found in reported.values():
            self._confirm(found)
        # A search starts again if it learns that a fault came from how its workers were set up.
        for fault, found in self._confirmed.items():
            if fault not in reported:
                self._say(_guarded("withdrawn, so no verdict", "was said to break", found))

    def _matters(self, found: Counterexample) -> bool:
        """A claim stands if only some ties or seeds break it."""
        return found.axiom in self._claims and found.violation.verdict is not Verdict.TIE_DEPENDENT

    def _suspect(self, suspect: Counterexample) -> None:
        if self._matters(suspect) and _fault(suspect) not in self._suspected | self._confirmed:
            self._suspected[_fault(suspect)] = suspect
            self._say(_guarded("suspected, not yet confirmed", "may break", suspect))

    def _confirm(self, found: Counterexample) -> None:
        if self._matters(found) and _fault(found) not in self._confirmed:
            self._confirmed[_fault(found)] = found
            self._suspected.pop(_fault(found), None)
            self._say(line("seen once" if found.case.intermittent else "confirmed", found))


def _fault(found: Counterexample) -> _Fault:
    return found.axiom, found.violation.kind


def _guarded(standing: str, verb: str, found: Counterexample) -> str:
    """A line that is no verdict. It has no id, since there is no case to show."""
    method, size = with_source(found.method, found.source), phrases.graph_size(found.case.graph)
    said = f"{method} {verb} {found.axiom} on {size} ({phrases.gist(found).removesuffix('.')})"
    return phrases.printable(f"{standing}: {said}")
