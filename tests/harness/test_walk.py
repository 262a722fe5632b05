"""However a walk is shared out, held up or resumed, it claims no more than it judged."""

import math
from concurrent.futures import Executor as Futures
from dataclasses import replace
from functools import partial
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from tabulated import Listed

from graphaxioms.harness import check
from graphaxioms.harness.axioms import AXIOMS
from graphaxioms.harness.axioms.axiom import Effort
from graphaxioms.harness.axioms.graph import edits
from graphaxioms.harness.execution.executor import Executor
from graphaxioms.harness.execution.pool import Pool
from graphaxioms.harness.execution.shipping import Target
from graphaxioms.harness.execution.subject import Subject
from graphaxioms.harness.model.events import Progress, silent
from graphaxioms.harness.search import probe, walk
from graphaxioms.harness.search.cell import Coverage
from graphaxioms.harness.search.hangs import prober_for
from graphaxioms.harness.search.prober import Search
from graphaxioms.harness.store import corpus
from graphaxioms.methods import Answer, Answers, Graph
from graphaxioms.methods.algorithms.procedure import Procedure
from graphaxioms.methods.errors import OutsideDomain, TooLarge
from graphaxioms.methods.graphs import codes
from graphaxioms.methods.graphs.clustering import singletons
from graphaxioms.strategies import catalogue
from graphaxioms.strategies.classes.listing import Listing, Shard

#: Graphs on four nodes, by their degrees.
EDGE, STAR, PATH, TRIANGLE = (0, 0, 1, 1), (1, 1, 1, 3), (1, 1, 2, 2), (0, 2, 2, 2)
CLIQUE = (3, 3, 3, 3)


@pytest.fixture(autouse=True)
def _one_graph_in_each_shard(monkeypatch):
    monkeypatch.setattr(walk, "_GRAPHS_AT_ONCE", dict.fromkeys(Effort, 1))
    monkeypatch.setattr(corpus, "load", lambda folder: [])


def apart(graph):
    return singletons(graph.n)


def whole(graph):
    return (tuple(range(graph.n)),)


def raising(error):
    def cluster(graph):
        raise error("not this one")

    return cluster


def degrees(graph):
    return tuple(sorted(graph.strengths))


def planted(exceptions, usual=Graph.components):
    return lambda graph: exceptions.get(degrees(graph), usual)(graph)


def walked(cluster, *names, up_to=4, **declared):
    method = Listed(listing=lambda graph, seed: [cluster(graph)], quick_up_to=3, **declared)
    return check(method, axioms=names, exhaustive=up_to, examples=0, corpus=False).results


@pytest.mark.parametrize("name", ["fixed-point", "standard-consistency"])
def test_one_graph_left_undecided_ends_the_coverage(name):
    (result,) = walked(planted({CLIQUE: raising(TooLarge)}), name, up_to=5)
    assert (result.verdict, result.exhaustive_up_to) == ("unrefuted", 3)


@pytest.mark.parametrize("wrong", [CLIQUE, (4,) * 5])
def test_no_case_is_smallest_past_a_graph_left_undecided(wrong):
    cluster = planted({EDGE: raising(TooLarge), wrong: apart})
    (result,) = walked(cluster, "fixed-point", up_to=5)
    assert (result.verdict, result.counterexample.minimal) == ("refuted", "local")


def test_a_single_edit_refutes_even_if_the_sets_of_edits_are_too_many(monkeypatch):
    monkeypatch.setattr(edits, "_MOST_FOR_ALL", 0)
    (result,) = walked(planted({(2, 2, 2): apart}), "standard-consistency", up_to=3)
    assert (result.verdict, result.counterexample.minimal) == ("refuted", "local")


def test_a_size_is_covered_if_it_has_no_case_or_only_some_in_the_domain():
    (vacuous,) = walked(whole, "inter-edge-consistency")
    (partly,) = walked(lambda g: (apart if g.n > 1 else raising(OutsideDomain))(g), "fixed-point")
    assert [(r.verdict, r.exhaustive_up_to) for r in (vacuous, partly)] == [("unrefuted", 4)] * 2


@pytest.mark.parametrize("at_once", [1, 2, 3, 5, "streamed"])
def test_a_later_shard_can_hold_a_smaller_case(at_once, monkeypatch):
    """Every graph of three edges fails after two removals, and only the path after one."""

    every, streamed = catalogue.all_graphs, at_once == "streamed"

    def path_last(n):
        is_path = [degrees(codes.decode_graph(n, code)) == PATH for code in every(n).tolist()]
        shapes = every(n)[np.argsort(is_path, kind="stable")]
        return shapes[np.argsort(np.bitwise_count(shapes), kind="stable")]

    def as_nauty_does(n, step):
        """A shard then says nothing of the edges in later ones, which here are fewer."""
        shapes = sorted(
            every(n), key=lambda code: degrees(codes.decode_graph(n, int(code))) == PATH
        )
        return [Shard(n, k, 0, partial(np.array, [code])) for k, code in enumerate(shapes)]

    in_order = Listing(catalogue.COUNTS, path_last).shards
    monkeypatch.setattr(Listing, "shards", staticmethod(as_nauty_does if streamed else in_order))
    monkeypatch.setattr(walk, "_GRAPHS_AT_ONCE", dict.fromkeys(Effort, 4 if streamed else at_once))
    odd = {EDGE: whole, (1, 1, 1, 1): whole, (0, 1, 1, 2): raising(OutsideDomain)}
    (result,) = walked(planted(odd, usual=apart), "refinement-consistency")
    found = result.counterexample
    assert (degrees(found.case.graph), len(found.case.edits), found.minimal) == (PATH, 1, "proven")


def test_a_shared_walk_goes_on_for_the_axiom_that_still_stands():
    names = "standard-consistency", "inter-edge-consistency"
    results = walked(planted({CLIQUE: apart}), *names, label_free=False)
    assert [result.counterexample.case.size[:2] for result in results] == [(4, 3), (4, 6)]


def test_a_screen_solves_kept_clusters_on_their_own_nodes_alone():
    subject, axiom = Subject(Procedure(cluster=planted({(0, 0): whole}))), AXIOMS["fixed-point"]
    screened = axiom.screen(subject, 4, np.array([0]), Effort.ALL)
    assert {case.kept for case in screened.suspects} == set(combinations(singletons(4), 2))


def test_without_a_walk_drawing_starts_at_one_node():
    method = Listed(listing=lambda graph, seed: [graph.components()][graph.n == 1 :], quick_up_to=2)
    (result,) = check(method, axioms=["no-crash"], exhaustive=0, examples=5, corpus=False)
    assert result.skipped


def outcome(target, names, folder=None, listener=silent, pool=None, seconds=math.inf):
    """What a walk to four nodes found and covered, and how many shards it took from a record."""
    # The tasks of a copied executor stay in this process, and still pass through the pool.
    prober, axioms = prober_for(Executor(target, copied=True)), tuple(map(AXIOMS.get, names))
    done = walk.Walk(Search(prober, axioms, listener).within(seconds), Pool(pool), folder)
    done.go(4)
    found = [
        (replace(done.tallies[a], reason=""), replace(done.coverage[a], resumed=0)) for a in axioms
    ]
    return found, done.coverage[axioms[0]].resumed


def test_a_size_on_which_time_runs_out_is_not_covered(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(probe, "time", clock)

    def slow(graph):
        clock.monotonic = lambda: 10**9
        return graph.components()

    method = Listed(listing=lambda graph, seed: [planted({TRIANGLE: slow})(graph)])
    ((tally, coverage),), _ = outcome(Target.of(method), ["fixed-point"], seconds=10**6)
    assert (tally.cut_short, coverage) == (True, Coverage(3, 3, 3))


def stop_near_the_end(event):
    if isinstance(event, Progress) and "4 nodes" in event.doing and event.done > 0.7:
        raise KeyboardInterrupt


@pytest.mark.parametrize("pool", [None, Futures()], ids=["alone", "pooled"])
@pytest.mark.parametrize(
    "names",
    [["fixed-point"], ["refinement-consistency"], ["no-crash", "connected-clusters"]],
    ids=str,
)
@pytest.mark.parametrize("odd", [whole, raising(TooLarge), raising(OutsideDomain)])
def test_a_resumed_walk_ends_as_a_whole_one_does(names, odd, pool, tmp_path, monkeypatch):
    def answers(self, graph, seed=0, clock=None):
        tied = (
            planted({TRIANGLE: odd, STAR: apart if odd is whole else whole})(graph),
            graph.components(),
        )
        return Answers(map(Answer, dict.fromkeys(tied)))

    monkeypatch.setattr(walk, "_CHECKPOINTED_FROM", 4)
    monkeypatch.setattr(Procedure, "answers", answers)
    monkeypatch.setattr(Procedure, "batch", lambda self, watch: None)
    target = Target.of("components")
    with pytest.raises(KeyboardInterrupt):
        outcome(target, names, tmp_path, stop_near_the_end)
    assert outcome(target._replace(by_name=False), names, tmp_path) == (
        once := outcome(target, names)
    )
    found, resumed = outcome(target, names, tmp_path, pool=pool)
    assert found == once[0]
    assert resumed in range(6, 9)
    assert outcome(target, names, tmp_path) == once
