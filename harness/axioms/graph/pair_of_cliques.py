"""The pair-of-cliques axiom, Willson and Warnow's test of the resolution limit."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any

from ....methods.errors import TooLarge
from ....methods.graphs.clustering import Clustering, from_clusters, renumbered
from ....methods.graphs.graph import Graph
from ....methods.method import Method
from ....strategies import families
from ...execution.subject import Subject
from ...model.case import Case
from ..axiom import Effort
from .limit import LARGE, LimitAxiom, Step, Trend
from .series import CLIQUES, Member, member_for_script

#: Two 128-cliques have this many edges, and so count as large.
_MANY_EDGES = 16_000
#: The largest cliques that are put beside each drawn graph, to test a stated bound.
_MOST_WITH_BOUND = 150


class PairOfCliques(LimitAxiom):
    """From some k on, a component of two k-cliques and a bridge is split into those cliques."""

    name = "pair-of-cliques"
    decided_by_count = "it cannot split every pair when there are many"
    families = (CLIQUES,)

    def has_bound(self, method: Method) -> bool:
        return method.first_split is not None

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        """The graph, if it has such a component, and in a sample the graph beside new ones."""
        first = max(2, subject.method.first_split or 0)
        if any(len(one) >= first for one, _ in _bridged_cliques(graph)):
            yield Case(graph)
        elif effort is Effort.SAMPLE:
            k = first + len(graph.edges) % 3
            if k > _MOST_WITH_BOUND:
                raise TooLarge(f"two {first}-cliques are past the sizes that are tried")
            yield Case(families.pair_of_cliques(k).beside(graph))

    def against_bound(self, method: Method, graph: Graph, clustering: Clustering) -> str | None:
        assert method.first_split is not None
        for pair in _bridged_cliques(graph):
            if (k := len(pair[0])) >= method.first_split and not set(pair) <= set(clustering):
                return f"Two bridged {k}-cliques are not split, against the method's own bound."
        return None

    def flaw(self, member: Member, clustering: Clustering) -> int:
        """1 unless each of the two cliques is a cluster."""
        cliques = renumbered(families.groups([member.k] * 2), member.numbers)
        return int(not set(cliques) <= set(clustering))

    def trend(self, steps: Sequence[Step]) -> Trend:
        """It fails if the last three members do, and the last is large.

        A padding that keeps k small counts only at sizes that are split without it.
        """
        if not steps[-1].flaw:
            return Trend.PASSES
        graph, failing = steps[-1].member.graph, [s for s in steps[-3:] if s.flaw > s.flaw_alone]
        is_large = graph.n >= LARGE or len(graph.edges) >= _MANY_EDGES
        return Trend.FAILS if is_large and len(failing) == 3 else Trend.OPEN

    def failure(self, steps: Sequence[Step]) -> str:
        sizes = [str(step.member.k) for step in takewhile(lambda step: step.flaw, reversed(steps))]
        return f"the cliques are not returned as two clusters at k = {', '.join(reversed(sizes))}"

    @staticmethod
    def script(clusters: Any, graph: Any, series: Any, k: Any) -> None:
        G, numbers = member_for_script(graph, series, k)
        cliques = {frozenset(numbers[:k]), frozenset(numbers[k:])}
        assert cliques <= clusters(G), f"two bridged {k}-cliques are not two clusters"


@lru_cache(maxsize=8)
def _bridged_cliques(graph: Graph) -> list[Clustering]:
    """The two cliques of each component that is two equal cliques and one edge between them."""
    found: list[Clustering] = []
    around = graph.neighbours
    for component in graph.components():
        k = len(component) // 2
        # All but the bridge's two ends have k − 1 neighbours, which with them make up their clique.
        inner = [node for node in component if len(around[node]) == k - 1]
        sides = from_clusters({frozenset([node, *around[node]]) for node in inner})
        if (
            len(sides) == 2
            and len(inner) == len(component) - 2
            and sorted(sides[0] + sides[1]) == list(component)
        ):
            found.append(sides)
    return found
