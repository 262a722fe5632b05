"""What the quality axioms share: weighted graphs, raw scores, and comparing them safely."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from random import Random
from typing import ClassVar

from hypothesis import strategies as st

from ....methods.algorithms.procedure import Procedure
from ....methods.graphs.clustering import Clustering, all_clusterings, from_membership
from ....methods.graphs.graph import Edge, Graph
from ....methods.graphs.numbers import Exact, Score
from ....methods.method import Method, Objective
from ....methods.objectives.optimiser import Optimiser, beats, usual_magnitude
from ....strategies.draws import weighted_graphs
from ....strategies.moves import simpler_numbers
from ...execution.subject import Call, Subject
from ...model.case import Case
from ...model.results import Panel
from ..axiom import Axiom, Inputs
from ..fixed_count import because_of_count
from ..panels import number

#: Up to this many nodes, every choice of clusterings and edits is tried. Past it, a few are.
TINY = 3
#: With the tolerance of `beats`, this allows some 500 roundings of terms that grow with a weight.
_HIDDEN_SHARE = 1e-4


class QualityAxiom(Axiom):
    group = "quality"
    #: What a fixed number of clusters does to the axiom. See `because_of_count`.
    decided_by_count: ClassVar[str | None] = None
    vacuous_up_to: ClassVar[int] = 0

    def why_not_applicable(self, method: Method) -> str | None:
        if method.objective and isinstance(method, Optimiser | Procedure):
            return because_of_count(method, self.decided_by_count, self.vacuous_up_to)
        return "it is not defined by a quality function"

    def inputs(self, method: Method) -> Inputs:
        return Inputs(_weighted_graphs)

    def nearby(self, subject: Subject, case: Case) -> Iterator[Case]:
        """The shrinker moves both graphs alike, so here each changed weight is tried alone."""
        yield from super().nearby(subject, case)
        if edited := case.edited_graph:
            old, new = weights_of(case.graph), weights_of(edited)
            for pair in case.edits:
                for weight in simpler_numbers(new.get(pair, 0)):
                    yield replace(case, edited_graph=reweighed(edited, {pair: weight}))
                for weight in simpler_numbers(old.get(pair, 0)):
                    yield replace(case, graph=reweighed(case.graph, {pair: weight}))


def _weighted_graphs(method: Method, least: int, most: int) -> st.SearchStrategy[Graph]:
    return weighted_graphs(least, most)


def order(subject: Subject, scores: Sequence[Score], *graphs: Graph) -> int | None:
    """1, 0 or −1 as the first score is better, equal or worse. None if rounding hides which."""
    assert subject.method.objective
    first, second = map(subject.method.objective.gain, scores)
    if not isinstance(first, float) and not isinstance(second, float):
        return (first > second) - (first < second)
    measure = partial(_term_size, subject.method.objective)
    size = max(subject.call(Call(graph), partial(measure, graph)) for graph in graphs)
    return beats(first, second, size) - beats(second, first, size) or None


def _term_size(objective: Objective, graph: Graph) -> float:
    """How large the terms of a float score may be. Heavy weights can cancel and leave no trace."""
    heaviest = float(max(graph.weights or (1,)))
    hidden = usual_magnitude(objective, Graph(1)) * heaviest * _HIDDEN_SHARE
    return max(usual_magnitude(objective, graph), hidden)


def scored(title: str, clustering: Clustering, score: Score, edited: bool = False) -> Panel:
    return Panel(title, clustering, "clustering", f"score {number(score)}", edited)


def plain(graph: Graph) -> Graph:
    """The graph without labels, node weights or edges of weight 0, and with its edges sorted."""
    return Graph(graph.n).with_edges(sorted(edge for edge in graph.weighted_edges if edge[2]))


def weights_of(graph: Graph) -> dict[Edge, Exact]:
    return {(u, v): weight for u, v, weight in graph.weighted_edges if weight}


def reweighed(graph: Graph, changes: Mapping[Edge, Exact]) -> Graph:
    weights = sorted({**weights_of(graph), **changes}.items())
    return graph.with_edges((u, v, weight) for (u, v), weight in weights if weight)


def chance(graph: Graph) -> Random:
    """Random choices that are the same each time this graph comes up."""
    return Random(hash((graph.n, graph.edges, graph.weights or ())))


def some_clusterings(
    subject: Subject, graph: Graph, random: Random, count: int
) -> list[Clustering]:
    """Allowed clusterings that follow the edges, and as many that do not."""
    found = list(all_clusterings(graph.n)) if graph.n <= TINY else []
    fixed = subject.method.fixed_clusters
    for index in range(0 if found else count):
        if index % 2:
            groups = fixed or random.randint(2, graph.n)
            found.append(from_membership(random.randrange(groups) for _ in range(graph.n)))
        elif fixed:
            found.append(_joined_along_edges(graph, random, fixed))
        else:
            kept = random.sample(graph.edges, random.randint(0, min(graph.n, len(graph.edges))))
            found.append(Graph(graph.n, tuple(kept)).components())
    return [c for c in dict.fromkeys(found) if _allows(subject, graph, c)]


def _joined_along_edges(graph: Graph, random: Random, clusters: int) -> Clustering:
    """Singletons, merged along random edges until this many clusters are left, or no edge."""
    home = list(range(graph.n))
    for u, v in random.sample(graph.edges, len(graph.edges)):
        if len(set(home)) > clusters:
            home = [home[u] if other == home[v] else other for other in home]
    return from_membership(home)


def _allows(subject: Subject, graph: Graph, clustering: Clustering) -> bool:
    assert subject.method.objective
    return subject.method.objective.allows(graph, clustering)


def rivals(
    subject: Subject, graph: Graph, random: Random, count: int
) -> Iterator[tuple[Clustering, Clustering]]:
    """Pairs of clusterings. Past the tiny graphs they differ by one node, so the race is close."""
    clusterings = some_clusterings(subject, graph, random, count)
    if graph.n <= TINY:
        yield from combinations(clusterings, 2)
        return
    for clustering in clusterings:
        home = {node: cluster[0] for cluster in clustering for node in cluster}
        node = random.randrange(graph.n)
        other = random.choice(graph.neighbours[node] or range(graph.n))
        if home[node] != home[other]:
            home[node] = home[other]
        else:  # on its own, or where that would be one cluster too many, into any
            home[node] = random.choice(clustering)[0] if subject.method.fixed_clusters else -1
        rival = from_membership(home[v] for v in range(graph.n))
        if rival != clustering and _allows(subject, graph, rival):
            yield clustering, rival
