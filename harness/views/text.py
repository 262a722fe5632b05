"""Results as plain text, for terminals and test output."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from ..model.case import Case
from ..model.results import Counterexample, Panel, Report, Result, Verdict, compared_with
from . import phrases, qualifiers

#: The width of a grid when there is no terminal to measure.
_GRID_WIDTH = 120
#: With less room than this, a last column goes below its row.
_NARROWEST_COLUMN = 28


class Unbroken(str):
    """Text that is never wrapped, such as a command to copy."""


def report(results: Report, all_named: bool = False) -> str:
    """The cases against claims, the table, and which claims fail.

    One method's other findings get a line each, with the command that shows them. They are given
    in full below the table if there is no such command, if the user named the axioms, or
    if no other axiom has a finding.
    """
    if len(results.results) == 1 and _is_comparison(results.results[0]):
        return _comparison(results)
    against_claims = [counterexample(c) for r in results if _fails(r) for c in r.counterexamples]
    if len(set(map(results.name, results))) != 1:
        return "\n\n".join([_grids(results), *against_claims, claims(results)])
    with_findings = [r for r in results if r.counterexamples]
    others = [r for r in with_findings if not _fails(r)]
    brief = [
        r
        for r in others
        if with_findings[1:] and not all_named and all(c.address for c in r.counterexamples)
    ]
    in_full = [counterexample(c) for r in others if r not in brief for c in r.counterexamples]
    return "\n\n".join([*against_claims, _listing(results, brief), *in_full, claims(results)])


def replay(
    results: Report, left_out: Sequence[str] = (), unloaded: Sequence[Counterexample] = ()
) -> str:
    """What is newly found, still broken and fixed. The corpus cannot tell when a fault began.

    `left_out` names the methods that were not run, and `unloaded` has the cases of axioms that were
    not loaded.
    """

    def row(result: Result, *said: str) -> tuple[str, ...]:
        return "", results.name(result), result.axiom + "*" * result.claimed, *said

    new = [(r, c) for r in results for c in r.counterexamples if c.id in r.new_faults]
    stored = [(r, id_, fails) for r in results for id_, fails in r.replayed.items()]
    listed = {(found.method, found.axiom) for found in unloaded}
    run = [r for r in results if (r.method, r.axiom) not in listed]
    sizes = {c.id: qualifiers.size_and_class(c) for r in results for c in r.counterexamples}
    caveats = [(r, "; ".join(qualifiers.caveats(r))) for r in results]
    undecided = Verdict.INCONCLUSIVE
    always = {
        "newly found": [row(r, c.id, sizes[c.id]) for r, c in new],
        "still broken": [row(r, id_, sizes.get(id_, "")) for r, id_, fails in stored if fails],
        "fixed, and kept as regressions": [row(r, id_) for r, id_, fails in stored if not fails],
    }
    if_any: dict[str, list[tuple[str, ...]]] = {
        "undecided": [row(r, qualifiers.extent(r)) for r in run if r.verdict is undecided],
        "with caveats": [row(r, said) for r, said in caveats if said and r.verdict != undecided],
        "not replayed unless named, as they run outside code": [("", name) for name in left_out],
        "not replayed, as their axiom is not loaded": _how_to_load(unloaded),
    }
    sections = always | {title: rows for title, rows in if_any.items() if rows}
    blocks = [f"{title}: {len(rows)}\n{columns(rows)}".rstrip() for title, rows in sections.items()]
    blocks += map(paragraph, qualifiers.defaults_key(results))
    blocks += [counterexample(found) for result, found in new if result.claimed]
    return "\n\n".join([*blocks, claims(results)])


def counterexample(found: Counterexample, width: int | None = None) -> str:
    """A proof that can be checked on paper."""
    case, panels = found.case, found.violation.panels
    steps = [_step(case, panel) for panel in panels]
    steps.insert(phrases.change_step(panels), phrases.changes(case, panels))
    lines = [*(line for step in steps for line in step), ("so", found.violation.summary)]
    lines += [("note", note) for note in qualifiers.case_notes(found)]
    title = f"{phrases.headline(found)}    [{found.id}: {qualifiers.size_text(found)}]"
    if command := phrases.script_command(found):
        lines.append(("replay", Unbroken(command)))
    return f"{paragraph(title, width)}\n{columns([('', *line) for line in lines], width)}"


def claims(results: Report) -> str:
    stands = f"No claim is broken ({sum(result.claimed for result in results)} checked)."
    return "\n".join(map(phrases.printable, phrases.failed_claims(results))) or stands


def paragraph(text: str, width: int | None = None) -> str:
    return columns([(text,)], width)


def columns(rows: Sequence[Sequence[object]], width: int | None = None) -> str:
    """Left-aligned columns. The last wraps at `width`, by default the terminal's. 0 is never."""
    # Output that is not a terminal keeps its lines whole, for whatever reads them.
    width = shutil.get_terminal_size((0, 0)).columns if width is None else width
    cells = [[phrases.printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)][:-1]
    lines = []
    for row, (*leading, last) in zip(rows, cells, strict=True):
        start = "".join(map(str.ljust, leading, widths))
        if not width or len(start + last) <= width or isinstance(row[-1], Unbroken):
            lines.append(start + last)
            continue
        if start and width - len(start) < _NARROWEST_COLUMN:
            lines.append(start)
            start = " " * 4
        lines += textwrap.wrap(
            last,
            width,
            initial_indent=start,
            subsequent_indent=" " * len(start),
            break_long_words=False,
            break_on_hyphens=False,
        )
    return "\n".join(map(str.rstrip, lines))


def _is_comparison(result: Result) -> bool:
    """One that is claimed is reported as any other claim is."""
    return bool(compared_with(result.axiom)) and not result.claimed


def _comparison(results: Report) -> str:
    """The case on which two methods disagree, or how far none was found."""
    (result,) = results
    if result.counterexample:
        return counterexample(result.counterexample)
    outcome = "no disagreement was found" if result.verdict is Verdict.UNREFUTED else result.verdict
    said = f"{result.method} and {compared_with(result.axiom)}: {outcome}"
    lines = [f"{said} ({qualifiers.extent(result)})", *qualifiers.defaults_key(results)]
    return "\n".join(map(paragraph, lines))


def _how_to_load(cases: Sequence[Counterexample]) -> list[tuple[str, ...]]:
    """A row for each case, with the command that replays it if there can be one."""
    rows: list[tuple[str, ...]] = []
    for found in cases:
        method = phrases.method_argument(found.method, found.origin)
        if compared_with(found.axiom):
            how = "in Python, call compare(first, second, reports=...)"
        else:
            how = "in Python, call replay(method, axioms=[axiom], reports=...)"
        if method and (axiom := phrases.axiom_argument(found)):
            folder = found.address.folder if found.address else None
            words = ["replay", method, "--axiom", axiom]
            for option, value in phrases.declared(found).items():
                words += [f"--{option}", value] if isinstance(value, str) else [f"--{option}"]
            how = Unbroken(phrases.command(*words, folder=folder))
        rows.append(("", found.method, found.axiom, found.id, how))
    return rows


def _fails(result: Result) -> bool:
    return result.breaks_claim or result.leaves_claim_undecided


class _Line(NamedTuple):
    """A line of one method's table."""

    cells: tuple[str, ...]
    #: The main evidence, and then what qualifies it.
    evidence: list[str]

    def row(self, letters: Mapping[str, str]) -> tuple[str, ...]:
        """With a mark in place of each qualifier that is a footnote."""
        main, rest = self.evidence[:1], self.evidence[1:]
        said = "; ".join([*main, *(part for part in rest if part not in letters)])
        marks = ",".join(sorted(letters[part] for part in rest if part in letters))
        return *self.cells, f"{said} [{marks}]" if marks else said


def _listing(results: Report, brief: Sequence[Result]) -> str:
    """One method: a line for each axiom, claims first, and then for each of the `brief` cases."""
    ordered = sorted(results, key=lambda r: (not _fails(r), not r.claimed))
    axioms = [
        _Line((r.axiom, qualifiers.marked(r)), qualifiers.evidence_parts(r))
        for r in ordered
        if r not in brief
    ]
    findings = [
        _Line(
            (r.axiom, found.violation.verdict + "*" * r.claimed, phrases.show_command(*address)),
            [*qualifiers.size_parts(found), *qualifiers.caveats_after_size(r, found)],
        )
        for r in brief
        for found in r.counterexamples
        if (address := found.address)
    ]
    uses = Counter(part for line in axioms + findings for part in line.evidence[1:])
    letters = qualifiers.lettered(part for part, count in uses.items() if count > 1)
    method = phrases.printable(results.results[0].method)
    blocks = [f"{method}\n{columns([line.row(letters) for line in axioms])}".rstrip()]
    if findings:
        rows = [line.row(letters) for line in findings]
        blocks.append(f"Findings that break no claim:\n{columns(rows)}")
    key = paragraph(" ".join([qualifiers.CLAIM_KEY, *qualifiers.defaults_key(results)]))
    return "\n\n".join([*blocks, f"{_footnotes(letters)}\n{key}".lstrip()])


def _footnotes(letters: Mapping[str, str]) -> str:
    return columns([(f"[{letter}]", caveat) for caveat, letter in letters.items()])


def _grids(results: Report) -> str:
    """As many methods side by side as fit, each grid with the axioms that its methods have."""
    letters = qualifiers.footnotes(results)
    cells = {(results.name(r), r.axiom): _grid_cell(r, letters) for r in results}
    methods, axioms = (list(dict.fromkeys(cell[side] for cell in cells)) for side in (0, 1))

    def grid(shown: list[str]) -> str:
        rows = [("", *shown)]
        for axiom in axioms:
            row = [cells.get((method, axiom), ()) for method in shown]
            rows += zip_longest([axiom], *row, fillvalue="")
        return columns([row for row in rows if any(row[1:])], width=0)

    blocks, width = [], shutil.get_terminal_size((_GRID_WIDTH, 0)).columns
    while methods:
        count = 1
        while methods[count:] and max(map(len, grid(methods[: count + 1]).splitlines())) <= width:
            count += 1
        blocks.append(grid(methods[:count]))
        methods = methods[count:]
    blocks.append(_footnotes(letters))
    key = [qualifiers.CLAIM_KEY, *qualifiers.cell_key(results), *qualifiers.defaults_key(results)]
    blocks.append("\n".join(map(paragraph, [*key, *_how_to_show(results)])))
    return "\n\n".join(filter(None, blocks))


def _grid_cell(result: Result, letters: Mapping[str, str]) -> list[str]:
    """Its lines: the verdict, the evidence and each counterexample's id."""
    verdict, marks = qualifiers.marked(result), qualifiers.footnote_marks(result, letters)
    ids = [case.address.key if case.address else case.id for case in result.counterexamples]
    return [f"{verdict} [{marks}]" if marks else verdict, qualifiers.brief(result), *ids]


def _step(case: Case, panel: Panel) -> list[tuple[str, str]]:
    graph = phrases.panel_graph(case, panel)
    lines = [(panel.title, phrases.graph_text(graph, phrases.panel_nodes(case, panel)))]
    if graph.node_weights:
        lines.append(("", f"node weights {phrases.abridged(list(map(str, graph.node_weights)))}"))
    if said := phrases.caption(case, panel):
        lines.append(("", ", ".join(said)))
    return lines


def _how_to_show(results: Report) -> Iterator[str]:
    """The command for the ids in a grid, and the ids that it will not find."""
    found = [case for result in results for case in result.counterexamples]
    for folder in dict.fromkeys(case.address.folder for case in found if case.address):
        command = phrases.show_command("ID", folder)
        yield Unbroken(f"To see a counterexample, run `{command}`.")
    if 0 < len(missing := [case.id for case in found if not case.address]) < len(found):
        yield f"Not stored: {phrases.abridged(missing)}."
