"""The phrases that every view uses for graphs, clusterings and how far a search went."""

from collections.abc import Iterable

from ...methods.clustering import Clustering
from ...methods.graph import Graph
from ..case import Case
from ..results import Counterexample, Panel, Result, Verdict

_MOST_ITEMS = 40


def printable(text: object) -> str:
    """Users' text with control characters spelt out, so that it cannot steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def panel_graph(case: Case, panel: Panel) -> Graph:
    return case.edited_graph if panel.edited and case.edited_graph else case.graph


def panel_nodes(case: Case, panel: Panel) -> list[int]:
    """The nodes that take part in a step."""
    if panel.clustering is None:
        return list(range(case.graph.n))
    return sorted(node for cluster in panel.clustering for node in cluster)


def graph_text(graph: Graph, nodes: Iterable[int]) -> str:
    """The edges among these nodes, then those of them that have none."""
    names, inside = graph.names, set(nodes)
    edges = [edge for edge in graph.weighted_edges if inside.issuperset(edge[:2])]
    items = [f"{names[u]}-{names[v]}{f':{w}' if graph.weights else ''}" for u, v, w in edges]
    items += [str(names[v]) for v in sorted(inside.difference(*(edge[:2] for edge in edges)))]
    return _abridged(items)


def clustering_text(graph: Graph, clustering: Clustering) -> str:
    clusters = (_abridged([str(graph.names[node]) for node in cluster]) for cluster in clustering)
    return _abridged([f"{{{cluster}}}" for cluster in clusters])


def changes(case: Case) -> list[tuple[str, str]]:
    """What turns the first step into the second, as a verb and its objects."""
    if case.kept:
        return [("keep", clustering_text(case.graph, case.kept))]
    if not case.edited_graph:
        return []
    names, old, new = case.graph.names, set(case.graph.edges), set(case.edited_graph.edges)
    groups = {"add": new - old, "remove": old - new, "reweigh": old & new & set(case.edits)}
    return [
        (verb, _abridged([f"{names[u]}-{names[v]}" for u, v in sorted(edges)]))
        for verb, edges in groups.items()
        if edges
    ]


def headline(found: Counterexample) -> str:
    verb = {
        Verdict.REFUTED: "breaks",
        Verdict.PERSISTENT: "keeps failing",
        Verdict.TIE_DEPENDENT: "can break, depending on ties,",
    }[found.violation.verdict]
    return f"{found.method} {verb} {found.axiom}"


def size_text(found: Counterexample) -> str:
    if found.violation.verdict is Verdict.PERSISTENT:
        return "first of a growing series"
    graph = found.case.graph
    proof = "smallest possible" if found.minimal == "proven" else "not proven smallest"
    return f"{counted(graph.n, 'node')}, {counted(len(graph.edges), 'edge')}, {proof}"


def extent(result: Result) -> str:
    """How much was searched."""
    parts = [] if result.verdict is Verdict.NOT_APPLICABLE else [counted(result.cases, "case")]
    if result.skipped:
        parts.append(f"{result.skipped:,} skipped")
    if result.exhaustive_up_to:
        parts.append(f"no refutation on any graph up to {counted(result.exhaustive_up_to, 'node')}")
    if result.cut_short:
        parts.append("the time budget made the search smaller")
    return "; ".join([*parts, *result.notes])


def _abridged(items: list[str]) -> str:
    if len(items) > _MOST_ITEMS:
        items = [*items[:_MOST_ITEMS], f"and {len(items) - _MOST_ITEMS:,} more"]
    return " ".join(items)
