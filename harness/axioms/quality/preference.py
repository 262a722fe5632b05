"""The two axioms that say a change must keep the order of two clusterings."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations_with_replacement
from typing import NamedTuple

from ....methods.graphs.clustering import Clustering, from_clusters, restricted
from ....methods.graphs.graph import Edge, Graph
from ....methods.graphs.numbers import Exact, Score
from ....strategies.moves import simpler_numbers
from ...execution.subject import Subject
from ...model.case import Case
from ...model.results import Panel, Verdict, Violation
from ..axiom import Effort
from ..panels import number
from .base import TINY, QualityAxiom, chance, order, plain, reweighed, rivals, weights_of

_FACTORS: tuple[Exact, ...] = (2, Fraction(1, 3), 10, Fraction(1, 10), 1000, Fraction(1, 1000))
_NEW_WEIGHTS: tuple[Exact, ...] = (1, 10, 1000)
_ORDERS = {1: "beats", 0: "ties with", -1: "loses to"}


class _Contest(NamedTuple):
    """Two clusterings of one graph. Nodes that they leave out are not part of it."""

    graph: Graph
    clustering: Clustering
    rival: Clustering

    def scores(self, subject: Subject) -> list[Score]:
        nodes = sorted(chain.from_iterable(self.clustering))
        graph = self.graph if len(nodes) == self.graph.n else self.graph.subgraph(nodes)
        return [subject.score(graph, restricted(c, nodes)) for c in (self.clustering, self.rival)]

    def panels(self, title: str, scores: list[Score], edited: bool) -> Iterator[Panel]:
        for role, clustering, score in zip(("first", "second"), self[1:], scores, strict=True):
            yield Panel(title, clustering, role, f"score {number(score)}", edited)


def _reordered(subject: Subject, before: _Contest, after: _Contest, how: str) -> Violation | None:
    old, new = before.scores(subject), after.scores(subject)
    was, now = order(subject, old, before.graph), order(subject, new, after.graph)
    if was is None or now is None or was == now:
        return None
    return Violation(
        Verdict.REFUTED,
        f"The first clustering {_ORDERS[was]} the second, but {_ORDERS[now]} it {how}.",
        (*before.panels("graph", old, False), *after.panels("then", new, True)),
    )


class ScaleInvariance(QualityAxiom):
    """Multiplying every weight by one number keeps the order of any two clusterings."""

    name = "scale-invariance"
    vacuous_up_to = 1

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        graph, random = plain(graph), chance(graph)
        for clustering, rival in rivals(subject, graph, random, 2) if graph.edges else ():
            for factor in _FACTORS if graph.n <= TINY else random.sample(_FACTORS, 2):
                yield Case(graph, clustering, _scaled(graph, factor), rival=rival)

    def nearby(self, subject: Subject, case: Case) -> Iterator[Case]:
        graph = plain(case.graph)
        factor = _factor(graph, case.edited_graph or graph) or 1
        for other in (factor, *simpler_numbers(factor), *_FACTORS):
            yield replace(case, graph=graph, edited_graph=_scaled(graph, other))
        yield from self.cases(subject, graph, Effort.SAMPLE)

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        graph, edited = case.graph, case.edited_graph
        clustering, rival = case.clustering, case.rival
        if not (clustering and edited and rival and (factor := _factor(graph, edited))):
            return None
        if weights_of(edited) != weights_of(_scaled(graph, factor)):
            return None
        return _reordered(
            subject,
            _Contest(graph, clustering, rival),
            _Contest(edited, clustering, rival),
            f"once every weight is multiplied by {factor}",
        )


def _scaled(graph: Graph, factor: Exact) -> Graph:
    return graph.with_edges((u, v, weight * factor) for u, v, weight in graph.weighted_edges)


def _factor(graph: Graph, edited: Graph) -> Exact:
    return Fraction(edited.total_weight, graph.total_weight) if graph.total_weight else 0


class Locality(QualityAxiom):
    """Which of two clusterings of some nodes is better depends only on the edges at those nodes.

    The nodes in question are those of the clusters on which the two differ. The rest may have other
    edges among them, be `apart` as singletons, or be `absent` if no edge is left to them. These
    steps lead from any graph to any other that agrees with it around those nodes.
    """

    name = "locality"
    #: Two clusterings into two clusters that share one of them are the same.
    vacuous_up_to = 2

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        graph, random = plain(graph), chance(graph)
        for clustering, rival in rivals(subject, graph, random, 2):
            shared = set(clustering) & set(rival)
            if not (rest := sorted(chain.from_iterable(shared))):
                continue
            among = {(u, v) for u, v in graph.edges if u in rest and v in rest}
            pairs: list[Edge] = list(combinations_with_replacement(rest[-8:], 2))
            bare = reweighed(graph, dict.fromkeys(among, 0))
            weights = _NEW_WEIGHTS if graph.n <= TINY else [random.choice(_NEW_WEIGHTS)]
            edits = [{random.choice(pairs): weight} for weight in weights]
            for edited in dict.fromkeys([bare, *(reweighed(graph, edit) for edit in edits)]):
                if edited != graph:
                    yield Case(graph, clustering, edited, rival=rival)
            if len(shared) < len(rest):
                yield Case(graph, clustering, graph, rival=rival, details=(("rest", "apart"),))
            if not all(bare.strengths[node] for node in rest):
                yield Case(graph, clustering, bare, rival=rival, details=(("rest", "absent"),))

    def judge(self, subject: Subject, case: Case) -> Violation | None:
        graph, edited = case.graph, case.edited_graph
        clustering, rival = case.clustering, case.rival
        # With equal clusterings every node may be absent, and no score is asked of an empty graph.
        if not (clustering and edited and rival) or clustering == rival:
            return None
        shared = set(clustering) & set(rival)
        rest = set(chain.from_iterable(shared))
        if not rest.issuperset(chain.from_iterable(case.edits)):
            return None
        others: list[tuple[int, ...]] = list(shared)
        how = "when edges change away from the clusters in which they differ"
        if case.detail("rest") == "apart":
            others = [(node,) for node in rest]
            how = "when the clusters that they share are broken up"
        elif case.detail("rest") == "absent":
            others = [tuple(v for v in cluster if edited.strengths[v]) for cluster in shared]
            how = "without nodes that have no edge to the clusters in which they differ"
        then = (from_clusters([*set(c) - shared, *others]) for c in (clustering, rival))
        return _reordered(subject, _Contest(graph, clustering, rival), _Contest(edited, *then), how)
