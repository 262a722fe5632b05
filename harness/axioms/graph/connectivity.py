"""The connectivity axiom: large clusters have no small cuts."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import networkx as nx

from ....methods.errors import InputError, describe
from ....methods.graphs.clustering import Clustering
from ....methods.graphs.cuts import min_cut
from ....methods.graphs.graph import Graph
from ....methods.graphs.numbers import Score
from ....methods.method import Method
from ....strategies.families import path, star
from ...execution.subject import Subject
from ...model.case import Case
from ..axiom import Effort
from ..panels import number
from .limit import LARGE, LimitAxiom, Step, Trend
from .series import FAMILIES, Member, member_for_script

#: A cut that stays this small while the cluster grows is below every f in the end.
SMALL_CUT = 2
#: While k grows fourfold, a cluster that has not levelled off grows by at least the first factor,
#: and one that keeps a share of the graph by the second.
_SOME, _STEADY = 1.4, 2.8
_LARGE_CLUSTER = 1024
#: The sizes at which a stated bound is looked up, to find where it begins to say something.
_SIZES = [2**power for power in range(3, 13)]


class Connectivity(LimitAxiom):
    """A cluster of n > 1 nodes has a minimum cut above f(n), where f grows without bound."""

    name = "connectivity"
    decided_by_count = "on a long path some cluster is large and has a small cut"
    families = tuple(FAMILIES)

    def has_bound(self, method: Method) -> bool:
        """An outside bound must reach 1 at a size that can be tried, or it forbids no bridge."""
        most = method.quick_up_to if method.exact else _SIZES[-1]
        return method.cut_bound is not None and (not method.origin or _bound(method, most) >= 1)

    def own_cases(self, method: Method) -> Iterator[Case | Graph]:
        """To test a bound, also sparse graphs of the first size at which it forbids a bridge."""
        yield from super().own_cases(method)
        if self.has_bound(method) and method.origin and not method.exact:
            n = next(n for n in _SIZES if _bound(method, n) >= 1)
            yield from (path(n), star(n - 1))

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        yield Case(graph)

    def against_bound(self, method: Method, graph: Graph, clustering: Clustering) -> str | None:
        for cluster in clustering:
            if (n := len(cluster)) > 1:
                cut, bound = min_cut(graph.subgraph(cluster)), _bound(method, n)
                if cut <= bound:
                    return (
                        f"A cluster of {n} nodes has a cut of {cut}, and f({n}) = {number(bound)}."
                    )
        return None

    def flaw(self, member: Member, clustering: Clustering) -> int:
        """The nodes of the largest cluster that has a small cut."""
        for cluster in sorted(clustering, key=len, reverse=True):
            if len(cluster) > 1 and min_cut(member.graph.subgraph(cluster)) <= SMALL_CUT:
                return len(cluster)
        return 0

    def trend(self, steps: Sequence[Step]) -> Trend:
        """It fails if such a cluster grows about as fast as k, to a size that few methods cap.

        Slower growth breaks the axiom too, but cannot be told from a bound that is yet to come. A
        padding that keeps k small counts only where it makes the cluster larger.
        """
        sizes = [step.flaw if step.flaw >= _SOME * step.flaw_alone else 0 for step in steps]
        growth = [size / max([1, *sizes[: max(0, i - 1)]]) for i, size in enumerate(sizes)][-3:]
        if growth[-1] < _SOME:
            return Trend.PASSES
        if min(growth) >= _STEADY and sizes[-1] >= _LARGE_CLUSTER and len(growth) == 3:
            return Trend.FAILS
        is_slow = all(_SOME <= factor < _STEADY for factor in growth)
        return Trend.HOPELESS if is_slow and steps[-1].member.graph.n >= LARGE else Trend.OPEN

    def failure(self, steps: Sequence[Step]) -> str:
        sizes = ", ".join(f"{step.flaw:,} nodes at k = {step.member.k:,}" for step in steps[-3:])
        return f"a cluster with a cut of at most {SMALL_CUT} edges keeps growing: {sizes}"

    @staticmethod
    def script(clusters: Any, graph: Any, series: Any, k: Any) -> None:
        sizes = []
        for G, _ in (member_for_script(graph, series, size) for size in (k // 4, k)):
            # In these graphs, only a bridge or a node of low degree makes a cut of at most 2.
            parts = (G.subgraph(cluster).copy() for cluster in clusters(G) if len(cluster) > 1)
            weak = (
                H
                for H in parts
                if min(dict(H.degree).values()) <= 2 or not nx.is_connected(H) or nx.has_bridges(H)
            )
            sizes.append(max(map(len, weak), default=0))
        assert sizes[1] < 1.4 * max(sizes[0], 1), f"a weak cluster keeps growing: {sizes}"


def _bound(method: Method, n: int) -> Score:
    assert method.cut_bound
    try:
        if math.isnan(bound := method.cut_bound(n)):
            raise ValueError("it is NaN")
    except Exception as error:
        raise InputError(f"{method.name}'s cut_bound({n}) failed: {describe(error)}") from None
    return bound
