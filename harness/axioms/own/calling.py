"""Calling a user's statement about graphs, which is an axiom or the predicate of a class.

When such code goes wrong, nothing has been learnt about the method, so the run ends in an error.
"""

import dis
import inspect
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import permutations
from random import Random
from typing import Any, TypeVar

import numpy as np

from ....methods.errors import InputError, MethodFault, OutsideDomain, TooLarge
from ....methods.graphs.graph import Graph
from ...execution.subject import Call, Subject, fingerprint
from ..implementation.purity import changed_part

Outcome = TypeVar("Outcome")

_PACKAGE = __name__.partition(".")[0]
#: Freedom from labels is tested in every order up to the first size, and in a few up to the second.
_EVERY_ORDER_NODES, SMALL_NODES, _FEW_ORDERS = 4, 6, 3
#: What code that fails that test is told.
READS_LABELS = "depends on the names or the order of nodes or edges"


class StatementFault(InputError):
    """An axiom or a predicate has failed, and so there is no verdict."""

    @classmethod
    def on(cls, graph: Graph, statement: str, did: str, more: str = "") -> "StatementFault":
        """`statement` is such as "the axiom no-lone-leaf", and `did` such as "raised an error"."""
        edges = [(u, v, str(w))[: 3 if graph.weights else 2] for u, v, w in graph.weighted_edges]
        where = f"the graph with {graph.n} node{'s' * (graph.n > 1)} and the edges {edges!s:.400}"
        return cls(f"no verdict, as {statement} {did}, on {where}{more}")


class Lent:
    """A graph in networkx's form, for code that must leave it as it is.

    Weights are fractions, so that a graph which is made from this one is not rounded.
    """

    def __init__(self, graph: Graph, weighted: bool = False) -> None:
        self.graph, self._weighted = graph, weighted
        self.network = (Graph(graph.n, graph.edges) if weighted else graph).to_networkx()
        for u, v, weight in graph.weighted_edges if weighted else ():
            self.network[u][v]["weight"] = Fraction(weight)
        self._before = fingerprint(self.network)

    def changed_part(self) -> str:
        """Empty if nothing has changed."""
        if fingerprint(self.network) == self._before:
            return ""
        return changed_part(Lent(self.graph, self._weighted).network, self.network)


def call_on(
    subject: Subject, statement: str, lent: Lent, action: Callable[[Any], Outcome]
) -> Outcome:
    """What `action` makes of the networkx graph."""

    def guarded() -> Outcome:
        try:
            return action(lent.network)
        except (OutsideDomain, TooLarge, MethodFault, StatementFault, KeyboardInterrupt):
            raise
        except BaseException as error:
            shown = f"\n{_traceback(error)}"
            raise StatementFault.on(graph, statement, "raised an error", shown) from None

    graph = lent.graph
    outcome = subject.call(Call(graph, statement=statement), guarded)
    if part := lent.changed_part():
        advice = "; change G.copy() instead"
        raise StatementFault.on(graph, statement, f"changed its graph's {part}", advice)
    return outcome


def truth(returned: object, graph: Graph, statement: str) -> bool:
    """Nothing else counts as true or false, since a generator or a tuple always would."""
    if not isinstance(returned, bool | np.bool_):
        kind = "None" if returned is None else f"a value of type {type(returned).__name__}"
        raise StatementFault.on(graph, statement, f"returned {kind} and not True or False")
    return bool(returned)


def has_assertion(function: Callable[..., object]) -> bool:
    """Whether it asserts, or a function of its module that it calls does."""
    while isinstance(function, partial):
        function = function.func
    is_plain = inspect.isroutine(function)
    return _reaches_assertion(inspect.unwrap(function if is_plain else type(function).__call__))


@lru_cache(maxsize=64)
def _reaches_assertion(function: Any) -> bool:
    reached = [function]
    for each in (f for f in reached if hasattr(f, "__code__")):
        codes, values = [each.__code__], inspect.getclosurevars(each).nonlocals.values()
        for code in codes:
            # This also finds pytest's rewritten assertions, and such as `assert_allclose`.
            if any("assert" in f"{i.opname} {i.argrepr}".lower() for i in dis.Bytecode(code)):
                return True
            codes += filter(inspect.iscode, code.co_consts)
        named = (each.__globals__.get(name) for code in codes for name in code.co_names)
        functions = filter(
            inspect.isfunction, map(inspect.unwrap, filter(callable, [*values, *named]))
        )
        reached += {f for f in functions if f.__module__ == each.__module__}.difference(reached)
    return False


def renumberings(graph: Graph) -> Iterator[tuple[Sequence[int], Graph]]:
    """Orders of the nodes, each with the graph that has those as 0, 1, ... and its edges shuffled.

    They test freedom from labels: all orders on a tiny graph, a few on a small one, and else one.
    """
    random, nodes = Random(hash(graph.edges)), range(graph.n)
    if graph.n <= _EVERY_ORDER_NODES:
        orders: Iterable[Sequence[int]] = permutations(nodes)
    else:
        count = _FEW_ORDERS if graph.n <= SMALL_NODES else 1
        orders = [sorted(nodes, key=lambda _: random.random()) for _ in range(count)]
    for order in orders:
        new = {node: position for position, node in enumerate(order)}
        edges = sorted(graph.weighted_edges, key=lambda _: random.random())
        yield order, Graph(graph.n).with_edges((new[u], new[v], w) for u, v, w in edges)


def _traceback(error: BaseException) -> str:
    """From the first frame that is not this package's."""
    frames = error.__traceback__
    while frames and str(frames.tb_frame.f_globals.get("__name__")).startswith(f"{_PACKAGE}."):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()
