"""Random search: Hypothesis draws graphs, which are probed a batch at a time."""

from collections.abc import Container
from contextlib import suppress

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity

from ...methods.graphs.graph import Graph
from ...strategies import classes
from ..axioms.axiom import Axiom
from .probe import Start, Steered
from .prober import Search
from .tally import Tallies

#: Batches grow to this many graphs, which is enough to keep every worker busy.
_MOST_AT_ONCE = 64


class _Enough(BaseException):
    """Ends a run of Hypothesis from inside its test."""


def draw(
    search: Search,
    nodes: tuple[int, int],
    examples: int,
    seed: int,
    known: Container[tuple[Axiom, str]] = (),
    steered: bool = False,
) -> Tallies:
    """Probe graphs with `nodes` in this range, until an axiom fails firmly in a way not `known`.

    If `steered`, Hypothesis heads for graphs whose optimum wins narrowly.
    """
    draws = search.axioms[0].inputs(search.method).draws
    assert draws
    among = classes.named(search.method.among or "all")
    is_built = among is not classes.ALL and not among.needs_filter
    graphs = among.draws(*nodes) if is_built else draws(search.method, *nodes)
    tallies, batch, drawn = Tallies(), list[Start](), 0
    errors: list[Exception] = []

    def probe_batch() -> None:
        search.tell("drawing graphs", min(1, drawn / examples))
        tallies.add(found := search.probe(batch))
        batch.clear()
        if (margin := found[search.axioms[0]].margin) is not None:
            hypothesis.target(-margin)

    def has_news() -> bool:
        return any((a, f.kind) not in known for a in search.axioms for f in tallies[a].firm)

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),  # the `ci` profile would ignore the seed
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.target],  # graph moves shrink faster
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(graphs)
    def test(graph: Graph) -> None:
        nonlocal drawn
        batch.append(Steered(graph) if steered else graph)
        drawn += 1
        if steered or len(batch) >= min(_MOST_AT_ONCE, drawn / 2):
            try:
                probe_batch()
            except Exception as error:  # Hypothesis would take it for a flaky failure
                errors.append(error)
            if errors or tallies.cut_short or has_news():
                raise _Enough

    with suppress(_Enough):
        test()
        if batch:
            probe_batch()
    if errors:
        raise errors[0]
    return tallies
