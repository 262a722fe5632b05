"""Whether a graph is in the class that a search is kept among, which a user's predicate may say."""

from collections.abc import Callable
from functools import lru_cache

from ...methods.graphs.graph import Graph
from ...strategies import classes
from ..execution.subject import Subject
from .own.calling import READS_LABELS, Lent, StatementFault, call_on, renumberings, truth


def membership(subject: Subject) -> Callable[[Graph], bool] | None:
    """None if every graph is a member."""
    if not (name := subject.method.among):
        return None
    if not (among := classes.named(name)).needs_filter:
        return lru_cache(maxsize=16)(among.contains)
    words, predicate = f"the predicate {name}", subject.method.companions[name]

    def accepts(graph: Graph) -> bool:
        return truth(call_on(subject, words, Lent(graph), predicate), graph, words)

    @lru_cache(maxsize=16)
    def contains(graph: Graph) -> bool:
        """One graph stands for all of its shape, so the predicate sees and may use no more."""
        shape = Graph(graph.n, graph.edges)
        is_member = accepts(shape)
        if any(accepts(moved) != is_member for _, moved in renumberings(shape)):
            raise StatementFault.on(shape, words, READS_LABELS)
        return is_member

    return contains
