"""The method under test, as the axioms see it."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from ..methods.clustering import Clustering
from ..methods.errors import TooLarge
from ..methods.graph import Graph
from ..methods.method import Answers, Method
from ..methods.numbers import Score

SEEDS = (0, 1, 2, 3, 4)
#: The most tied answers on one graph that are gone through one by one.
MAX_TIES = 25_000


class Subject:
    """Every call of the method goes through here. Recent answers are remembered."""

    def __init__(self, method: Method) -> None:
        self.method = method
        self.seeds = SEEDS if method.seeded else SEEDS[:1]
        self.batch = method.batch()
        # An exact method's answers hold on to their solver, so fewer of them are kept.
        self.answers = lru_cache(maxsize=128 if method.exact else 2**14)(self.fresh_answers)

    def fresh_answers(self, graph: Graph, seed: int) -> Answers:
        """Raises `OutsideDomain`, `TooLarge`, or `MethodFault` if the method itself fails."""
        self.method.require_domain(graph)
        answers = self.method.answers(graph, seed)
        if self.method.exact and not answers.proven:
            raise TooLarge(f"{self.method.name} is not exact on {graph.n} nodes")
        return answers

    def clusterings(self, graph: Graph, seed: int) -> Iterator[Clustering]:
        answers = iter(self.answers(graph, seed))
        yield from (answer.clustering for answer in islice(answers, MAX_TIES))
        if next(answers, None):
            raise TooLarge(f"more than {MAX_TIES:,} answers are tied")

    def score(self, graph: Graph, clustering: Clustering) -> Score:
        """The raw score of any clustering, for a method that has an objective."""
        assert self.method.objective
        return self.method.objective.score(graph, clustering)
