"""The classes of graphs that a search can be kept among: trees, planar graphs and so on."""

from collections.abc import Callable
from dataclasses import dataclass, field

from hypothesis import strategies as st

from ...methods.errors import InputError, unknown
from ...methods.graphs.graph import Graph
from .. import catalogue
from ..catalogue import nauty
from ..draws import graphs
from . import drawing, listing, membership
from .listing import Listing, Shard

__all__ = ["ALL", "CLASSES", "GraphClass", "Shard", "named"]


@dataclass(frozen=True)
class GraphClass:
    """A class of graphs: how to recognise a member, list them all, and draw one.

    Examples
    --------
    >>> trees = named("tree")
    >>> trees.count(16), trees.plural
    (19320, 'trees')
    >>> [len(shard.graphs()) for shard in trees.shards(8, step=10)]
    [10, 10, 3]
    >>> trees.contains(Graph(3, ((0, 1),)))
    False
    """

    name: str
    #: What results call one member, and several.
    singular: str = field(repr=False)
    plural: str = field(repr=False)
    #: Whether a graph is a member. `membership` says how weights and self-loops count.
    contains: Callable[[Graph], bool] = field(repr=False)
    #: A strategy for simple unweighted members, from the least and the most nodes.
    draws: Callable[[int, int], st.SearchStrategy[Graph]] = field(repr=False)
    _listing: Listing = field(repr=False)
    #: If so, all else is as for all graphs, and the caller must keep only those that the predicate
    #: of this name accepts. That is outside code, which nothing here calls.
    needs_filter: bool = field(default=False, repr=False)

    @property
    def most_nodes(self) -> int:
        """The largest size that can be listed in full, with the programs that are installed."""
        installed = all(map(nauty.find, self._listing.programs))
        return self._listing.most_nodes if installed else catalogue.MAX_NODES

    def require_size(self, n: int) -> None:
        """Refuse a walk that could not be finished."""
        if not 0 <= n <= (most := self._listing.most_nodes):
            raise InputError(
                f"a walk over all {self.plural} goes to between 0 and {most} nodes, not {n}"
            )
        if n > catalogue.MAX_NODES:
            for program in self._listing.programs:
                nauty.require(program)

    def count(self, n: int) -> int:
        """How many graphs the shards on n nodes must add up to, by the OEIS."""
        return self._listing.counts[n]

    def shards(self, n: int, step: int) -> list[Shard]:
        """Disjoint shares of the simple members on n ≥ 1 nodes, one of each isomorphism class.

        Each has `step` graphs at most, unless nauty makes it: then it may have none or very many.
        """
        self.require_size(n)
        return self._listing.shards(n, step)


def _described(
    adjective: str,
    contains: Callable[[Graph], bool],
    draws: Callable[[int, int], st.SearchStrategy[Graph]],
    listed: Listing,
) -> GraphClass:
    words = f"{adjective} graph", f"{adjective} graphs"
    return GraphClass(adjective, *words, contains, draws, listed)


ALL = GraphClass("all", "graph", "graphs", membership.is_graph, graphs, listing.ALL)
CLASSES = {
    among.name: among
    for among in (
        ALL,
        _described("connected", membership.is_connected, drawing.connected, listing.CONNECTED),
        GraphClass("tree", "tree", "trees", membership.is_tree, drawing.trees, listing.TREES),
        _described("bipartite", membership.is_bipartite, drawing.bipartite, listing.BIPARTITE),
        _described("regular", membership.is_regular, drawing.regular, listing.REGULAR),
        _described("planar", membership.is_planar, drawing.planar, listing.PLANAR),
        _described(
            "triangle-free",
            membership.is_triangle_free,
            drawing.triangle_free,
            listing.TRIANGLE_FREE,
        ),
    )
}


def named(text: str) -> GraphClass:
    """A built-in class, or for `file.py:function` the graphs that this predicate accepts."""
    if ":" in text:
        words = f"graph that satisfies {text}", f"graphs that satisfy {text}"
        return GraphClass(text, *words, membership.is_graph, graphs, listing.ALL, needs_filter=True)
    if text.lower() not in CLASSES:
        raise unknown("class of graphs", text, CLASSES)
    return CLASSES[text.lower()]
