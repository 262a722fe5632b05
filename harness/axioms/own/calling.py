"""Calling a user's statement about graphs, which is an axiom or the predicate of a class.

When such code goes wrong, nothing has been learnt about the method, so the run ends in an error.
"""

import traceback
from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any, TypeVar

import numpy as np

from ....methods.errors import InputError, MethodFault, OutsideDomain, TooLarge
from ....methods.graphs.graph import Graph
from ...execution.subject import Call, Subject
from ..implementation.purity import changed_part

Outcome = TypeVar("Outcome")

_PACKAGE = __name__.partition(".")[0]


class StatementFault(InputError):
    """An axiom or a predicate has failed, and so there is no verdict."""

    @classmethod
    def on(cls, graph: Graph, statement: str, did: str, more: str = "") -> "StatementFault":
        """`statement` is such as "the axiom no-lone-leaf", and `did` such as "raised an error"."""
        edges = [(u, v, str(w))[: 3 if graph.weights else 2] for u, v, w in graph.weighted_edges]
        where = f"the graph with {graph.n} node{'s' * (graph.n > 1)} and the edges {edges!s:.400}"
        return cls(f"no verdict, as {statement} {did}, on {where}{more}")


def call_on(
    subject: Subject, statement: str, graph: Graph, weighted: bool, action: Callable[[Any], Outcome]
) -> Outcome:
    """What `action` makes of the graph in networkx's form, which it must leave as it is."""

    def guarded() -> Outcome:
        try:
            return action(network)
        except (OutsideDomain, TooLarge, MethodFault, StatementFault, KeyboardInterrupt):
            raise
        except BaseException as error:
            shown = f"\n{_traceback(error)}"
            raise StatementFault.on(graph, statement, "raised an error", shown) from None

    network = network_of(graph, weighted)
    outcome = subject.call(Call(graph, statement=statement), guarded)
    if part := changed_part(network_of(graph, weighted), network):
        advice = "; change G.copy() instead"
        raise StatementFault.on(graph, statement, f"changed its graph's {part}", advice)
    return outcome


def truth(returned: object, graph: Graph, statement: str) -> bool:
    """Nothing else counts as true or false, since a generator or a tuple always would."""
    if not isinstance(returned, bool | np.bool_):
        kind = "None" if returned is None else f"a value of type {type(returned).__name__}"
        raise StatementFault.on(graph, statement, f"returned {kind} and not True or False")
    return bool(returned)


def network_of(graph: Graph, weighted: bool) -> Any:
    """Weights are fractions, so that a graph which is made from this one is not rounded."""
    network = Graph(graph.n, graph.edges).to_networkx()
    for u, v, weight in graph.weighted_edges if weighted else ():
        network[u][v]["weight"] = Fraction(weight)
    return network


def renumbering(graph: Graph, attempt: int) -> tuple[list[int], Graph]:
    """The nodes in a random order, and the graph with those as 0, 1, ... and its edges shuffled."""
    random = Random(hash((graph.edges, attempt)))
    order = random.sample(range(graph.n), graph.n) if attempt else [*reversed(range(graph.n))]
    moved = graph.subgraph(order)
    return order, moved.with_edges(random.sample(moved.weighted_edges, len(moved.edges)))


def _traceback(error: BaseException) -> str:
    """From the first frame that is not this package's."""
    frames = error.__traceback__
    while frames and str(frames.tb_frame.f_globals.get("__name__")).startswith(f"{_PACKAGE}."):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()
