"""The method × axiom table, split by group of axioms, as the page, Markdown and LaTeX show it."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..axioms import AXIOMS
from ..model.results import Counterexample, Report, Result, Verdict, compared_with
from .phrases import counted
from .qualifiers import footnotes

_TITLES = {
    "graph": "Graph axioms",
    "quality": "Quality-function axioms",
    "centres": "Centre models",
    "implementation": "Checks on implementations",
    "trait": "Traits",
    "further": "Further axioms",
    "comparison": "Comparisons",
    None: "Other axioms",
}


class Table(NamedTuple):
    title: str
    axioms: list[str]
    #: Each method's cells, in the order of the axioms, with `None` where it was not checked.
    rows: dict[str, list[Result | None]]
    #: The letter for each caveat of its cells.
    footnotes: dict[str, str]


def tables(report: Report) -> list[Table]:
    """One for each group that was checked, with only the methods and axioms that were."""
    cells = {(report.name(result), result.axiom): result for result in report}
    methods = dict.fromkeys(method for method, _ in cells)
    checked = dict.fromkeys(axiom for _, axiom in cells)
    ordered = [axiom for axiom in {**AXIOMS, **checked} if axiom in checked]
    found = []
    groups: dict[str, str] = {name: a.group for name, a in AXIOMS.items() if a.group in _TITLES}
    groups |= {axiom: "comparison" for axiom in checked if compared_with(axiom)}
    for group, title in _TITLES.items():
        axioms = [a for a in ordered if groups.get(a) == group]
        rows = {method: [cells.get((method, axiom)) for axiom in axioms] for method in methods}
        if rows := {method: row for method, row in rows.items() if any(row)}:
            letters = footnotes(cell for row in rows.values() for cell in row if cell)
            found.append(Table(title, axioms, rows, letters))
    return found


def statement(axiom: str, results: Iterable[Result] = ()) -> str:
    """Only results know that of a user's axiom, which may have been reworded between them."""
    if axiom in AXIOMS:
        return AXIOMS[axiom].statement
    return " / ".join(
        dict.fromkeys(r.statement for r in results if r.axiom == axiom and r.statement)
    )


def overview(report: Report) -> str:
    methods, axioms = set(map(report.name, report)), {result.axiom for result in report}
    tally = Counter(result.verdict for result in report)
    counts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in Verdict if tally[verdict])
    checked = f"{counted(len(methods), 'method')} and {counted(len(axioms), 'axiom')}"
    return f"{checked}: {counts or 'nothing checked'}."


def counterexamples(report: Report) -> list[Counterexample]:
    """All of them, those that break a claim first."""
    ordered = sorted(report, key=lambda result: not result.breaks_claim)
    return [found for result in ordered for found in result.counterexamples]
