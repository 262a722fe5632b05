"""Results as plain text, for terminals and test output."""

from collections.abc import Sequence

from ..case import Case
from ..results import Counterexample, Panel, Report, Result, Verdict
from . import words


def report(results: Report) -> str:
    """The table, each counterexample that matters, and which claims fail."""
    methods = {result.method for result in results}
    shown = [r for r in results if len(methods) == 1 or r.breaks_claim or r.leaves_claim_undecided]
    found = [counterexample(found) for result in shown for found in result.counterexamples]
    return "\n\n".join([table(results), *found, claims(results)])


def table(results: Report) -> str:
    """One line to an axiom for a single method, and otherwise a grid."""
    methods = list(dict.fromkeys(result.method for result in results))
    if len(methods) == 1:
        lines = [(r.axiom, _marked(r), _evidence(r)) for r in results]
        return columns([(methods[0], "", ""), *lines]) + "\n\n* claimed"
    cells = {(result.method, result.axiom): result for result in results}
    rows: list[Sequence[str]] = [["", *methods]]
    for axiom in dict.fromkeys(result.axiom for result in results):
        row = [cells.get((method, axiom)) for method in methods]
        rows.append([axiom, *(_marked(result) if result else "" for result in row)])
        rows.append(["", *(_brief(result) if result else "" for result in row)])
    legend = (
        "* claimed    n≤7: holds on every graph up to 7 nodes    n=5 ID: a case with 5 nodes; "
        "see `graphaxioms show ID`"
    )
    limited = [r for r in results if r.cut_short or r.verdict is Verdict.INCONCLUSIVE]
    reasons = [f"{r.method}, {r.axiom}: {words.extent(r)}" for r in limited]
    return "\n".join([columns(rows), "", legend, *map(words.printable, reasons)])


def counterexample(found: Counterexample) -> str:
    """A proof that can be checked on paper."""
    case, (first, *later) = found.case, found.violation.panels
    lines = [*_step(case, first), *words.changes(case)]
    lines += [line for panel in later for line in _step(case, panel)]
    lines += [
        ("so", found.violation.summary),
        ("replay", f"graphaxioms show {found.id} --as python"),
    ]
    title = words.printable(f"{words.headline(found)}    [{found.id}: {words.size_text(found)}]")
    return f"{title}\n{columns([('', *line) for line in lines])}"


def claims(results: Report) -> str:
    broken = [f"broken claim: {r.method}, {r.axiom}" for r in results if r.breaks_claim]
    undecided = [
        f"undecided claim: {r.method}, {r.axiom}" for r in results if r.leaves_claim_undecided
    ]
    stands = f"No claim is broken ({sum(result.claimed for result in results)} checked)."
    return "\n".join(map(words.printable, broken + undecided)) or stands


def columns(rows: Sequence[Sequence[object]]) -> str:
    """Left-aligned columns."""
    cells = [[words.printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    return "\n".join(lines)


def _step(case: Case, panel: Panel) -> list[tuple[str, str]]:
    graph = words.panel_graph(case, panel)
    lines = [(panel.title, words.graph_text(graph, words.panel_nodes(case, panel)))]
    if graph.node_weights:
        lines.append(("", f"node weights {' '.join(map(str, graph.node_weights))}"))
    clusters = words.clustering_text(graph, panel.clustering) if panel.clustering else ""
    centres = [
        f"centre at {graph.names[u]}"
        if u == v
        else f"centre {offset} from {graph.names[u]} toward {graph.names[v]}"
        for u, v, offset in panel.centres
    ]
    said = [f"{panel.role} {clusters}".strip(), *centres, panel.remark]
    return lines + [("", ", ".join(filter(None, said)))] * any(said)


def _marked(result: Result) -> str:
    return result.verdict + "*" * result.claimed


def _evidence(result: Result) -> str:
    if found := result.counterexample:
        return f"{found.id}: {words.size_text(found)}"
    return words.extent(result)


def _brief(result: Result) -> str:
    if found := result.counterexample:
        grows = result.verdict is Verdict.PERSISTENT
        return found.id if grows else f"n={found.case.graph.n} {found.id}"
    if result.verdict is not Verdict.UNREFUTED:
        return ""
    return (
        f"n≤{result.exhaustive_up_to}"
        if result.exhaustive_up_to
        else words.counted(result.cases, "case")
    )
