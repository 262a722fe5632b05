"""Graphs, clusterings and the steps of a counterexample in words, for every view."""

import re
import shlex
from collections.abc import Iterable, Sequence
from decimal import Context
from pathlib import Path

from ...methods.files.text import counted as counted
from ...methods.graphs.clustering import Clustering
from ...methods.graphs.graph import Graph
from ...methods.graphs.numbers import Exact, exact
from ...methods.method import Origin
from ..model.case import Case
from ..model.results import (
    AGREES_WITH,
    CONNECTED_ONLY,
    Counterexample,
    Panel,
    Report,
    Verdict,
    compared_with,
    with_source,
)

_MOST_ITEMS = 40
_LONGEST_GIST = 120
#: Where the command line looks when it is given no `--reports`.
_DEFAULT_FOLDER = Path("reports")


def printable(text: object) -> str:
    """Users' text with control characters spelt out, so that it cannot steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def brief_number(value: Exact) -> str:
    """The exact value if it is short enough for a drawing, and otherwise three digits of it."""
    if max(value.as_integer_ratio()) < 10**6:
        return str(value)
    rounded = Context(3).divide(*value.as_integer_ratio()).normalize()
    return f"{'≈' * (rounded != value)}{rounded:g}"


def panel_graph(case: Case, panel: Panel) -> Graph:
    """A step's graph. The case's nodes keep their numbers, also those that the step leaves out."""
    if panel.edges is None:
        return case.edited_graph if panel.edited and case.edited_graph else case.graph
    names = (*case.graph.names, *map(_added_name, panel.added or ()))
    return Graph(len(names), labels=names).with_edges((u, v, exact(w)) for u, v, w in panel.edges)


def _added_name(written: str) -> str:
    """A node of a quotient graph is a frozen set, which is shown as `{0,3}`."""
    members = re.fullmatch(r"frozenset\((\{[\d, .]*\})\)", written)
    return members[1].replace(" ", "") if members else written


def panel_nodes(case: Case, panel: Panel) -> list[int]:
    """The nodes that take part in a step."""
    if panel.clustering is None:
        return list(range(panel_graph(case, panel).n))
    return sorted(node for cluster in panel.clustering for node in cluster)


def graph_text(graph: Graph, nodes: Iterable[int]) -> str:
    """The edges among these nodes, then those of them that have none."""
    names, inside = graph.names, set(nodes)
    edges = [edge for edge in graph.weighted_edges if inside.issuperset(edge[:2])]
    items = [f"{names[u]}-{names[v]}{f':{w}' if graph.weights else ''}" for u, v, w in edges]
    items += [str(names[v]) for v in sorted(inside.difference(*(edge[:2] for edge in edges)))]
    return abridged(items)


def clustering_text(graph: Graph, clustering: Clustering) -> str:
    clusters = (abridged([str(graph.names[node]) for node in cluster]) for cluster in clustering)
    return abridged([f"{{{cluster}}}" for cluster in clusters])


def caption(case: Case, panel: Panel) -> list[str]:
    """What the method made of a step: its clusters, its centres and any remark."""
    graph = panel_graph(case, panel)
    clusters = clustering_text(graph, panel.clustering) if panel.clustering else ""
    centres = [
        f"centre at {graph.names[u]}"
        if u == v
        else f"centre {offset} from {graph.names[u]} toward {graph.names[v]}"
        for u, v, offset in panel.centres
    ]
    return list(filter(None, [f"{panel.role} {clusters}".strip(), *centres, panel.remark]))


def change_step(panels: Sequence[Panel]) -> int:
    """The position of the step that `changes` lead to."""
    return next((i for i, panel in enumerate(panels) if panel.edited), 1)


def change_before(case: Case, panels: Sequence[Panel], position: int) -> list[str]:
    """The changes between a step and the one before it."""
    return list(map(" ".join, changes(case, panels))) if 0 < position == change_step(panels) else []


def graph_size(graph: Graph, between: str = " and ") -> str:
    return f"{counted(graph.n, 'node')}{between}{counted(len(graph.edges), 'edge')}"


def too_large(case: Case, panels: Sequence[Panel]) -> str:
    graphs = [case.graph, *(panel_graph(case, panel) for panel in panels)]
    nodes, edges = max(g.n for g in graphs), max(len(g.edges) for g in graphs)
    return f"{counted(nodes, 'node')} and {counted(edges, 'edge')} are too many to draw."


def changes(case: Case, panels: Sequence[Panel]) -> list[tuple[str, str]]:
    """What turns the first step into the second, as a verb and its objects.

    Nothing does if the second has other nodes altogether, or is one of several graphs that an axiom
    asked about, since those are not made one from another.
    """
    if case.kept:
        return [("keep", clustering_text(case.graph, case.kept))]
    first = set(range(case.graph.n))
    if case.edited_graph:
        after, nodes = case.edited_graph, first
    elif len(panels) == 2:
        after, nodes = panel_graph(case, panels[1]), set(panel_nodes(case, panels[1]))
        if panels[1].edges is None or nodes.isdisjoint(first):
            return []
    else:
        return []
    old, new = (
        {(u, v): w for u, v, w in graph.weighted_edges if {u, v} <= nodes}
        for graph in (case.graph, after)
    )

    def named(*groups: Iterable[Sequence[int]]) -> str:
        items = (item for group in groups for item in sorted(map(tuple, group)))
        return abridged(["-".join(str(after.names[node]) for node in item) for item in items])

    said = {
        "drop": named([node] for node in first - nodes),
        "add": named(new.keys() - old.keys(), ([node] for node in nodes.difference(first, *new))),
        "remove": named(old.keys() - new.keys()),
        "reweigh": named(edge for edge in old.keys() & new.keys() if old[edge] != new[edge]),
    }
    return [(verb, objects) for verb, objects in said.items() if objects]


def headline(found: Counterexample) -> str:
    method = with_source(found.method, found.source)
    if other := compared_with(found.axiom):
        source = found.axiom_origin.source if found.axiom_origin else None
        return f"{method} and {with_source(other, source)} disagree"
    if found.violation.verdict is Verdict.TIE_DEPENDENT:
        return f"{method} can break {found.axiom}, depending on ties"
    verb = "keeps failing" if found.violation.verdict is Verdict.PERSISTENT else "breaks"
    return f"{method} {verb} {found.axiom}"


def gist(found: Counterexample) -> str:
    """What went wrong, cut to fit a line: an exception's message can have any length."""
    said = found.violation.summary
    return said if len(said) <= _LONGEST_GIST else f"{said[:_LONGEST_GIST]}..."


def command(*words: str, folder: Path | None) -> str:
    """A command that reads this reports folder, quoted for a shell."""
    elsewhere = [] if folder in (None, _DEFAULT_FOLDER) else ["--reports", str(folder)]
    return shlex.join(["graphaxioms", *words, *elsewhere])


def show_command(key: str, folder: Path | None, *options: str) -> str:
    """The command that shows the case at an `Address`."""
    return command("show", key, *options, folder=folder)


def method_argument(name: str, origin: Origin | None) -> str | None:
    """The METHOD text that loads a method. None if no text does, as for a closure."""
    if origin and not origin.importable:
        return None
    if origin and origin.source.endswith(".py"):  # its name lacks the file's folder
        return ":".join([origin.source, origin.function, *map("=".join, origin.parameters)])
    return name


def declared(found: Counterexample) -> dict[str, str | bool]:
    """What must be said of its method once more to judge it, as keywords of `methods.get`."""
    said: dict[str, str | bool] = {}
    if CONNECTED_ONLY in found.notes:
        said["domain"] = "connected"
    if found.origin and found.origin.clusters and found.origin.weighted:
        said["weighted"] = True
    return said


def axiom_argument(found: Counterexample) -> str | None:
    """The text for `--axiom` that loads its axiom. None if no text does."""
    origin = found.axiom_origin
    if other := compared_with(found.axiom):
        return (text := method_argument(other, origin)) and AGREES_WITH + text
    if origin and not origin.importable:
        return None
    return found.violation.axiom_source or found.axiom


def script_command(found: Counterexample) -> str:
    """The command that prints its reproduction. There is none for a case that is not stored."""
    return show_command(*found.address, "--as", "python") if found.address else ""


def failed_claims(report: Report) -> list[str]:
    broken = [("broken", r) for r in report if r.breaks_claim]
    undecided = [("undecided", r) for r in report if r.leaves_claim_undecided]
    return [f"{state} claim: {report.name(r)}, {r.axiom}" for state, r in broken + undecided]


def abridged(items: list[str]) -> str:
    if len(items) > _MOST_ITEMS:
        items = [*items[:_MOST_ITEMS], f"and {len(items) - _MOST_ITEMS:,} more"]
    return " ".join(items)
