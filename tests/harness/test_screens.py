"""A screen finds what judging every case one by one does, and clears no case that that skips."""

import math
from dataclasses import replace

import numpy as np
import pytest
from copies import copy_of

from graphaxioms.harness import axioms, check
from graphaxioms.harness.axioms.axiom import Effort
from graphaxioms.harness.execution.subject import Subject
from graphaxioms.methods import get, objective
from graphaxioms.methods.errors import MethodFault, OutsideDomain, Undefined
from graphaxioms.methods.graphs import codes, shapes
from graphaxioms.strategies import catalogue

CONSISTENCY = ["standard-consistency", "refinement-consistency", "inter-edge-consistency"]


@objective
def rounded(clusters):
    """Its ties hold only up to rounding."""
    return sum((2 * c.edges - c.cut) * 0.1 / c.size for c in clusters)


@objective
def two_way_cut(clusters):
    """A cluster of no volume is undefined, and a graph with no edges is outside the domain."""
    return -sum(c.cut / c.volume for c in clusters) if len(clusters) == 2 else -math.inf


METHODS = {name: get(name) for name in ("modularity", "cpm:gamma=1/3", "ikc", "adaptive-scale")}
METHODS["rounded"] = rounded


def one_by_one(subject, axiom, n, graphs, effort):
    each = (codes.decode_graph(n, code) for code in graphs.tolist())
    return [case for graph in each for case in axiom.cases(subject, graph, effort)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", [*CONSISTENCY, "fixed-point"])
def test_a_screen_flags_exactly_what_the_judge_does(method, name):
    subject, axiom = Subject(METHODS[method]), axioms.named(name)
    effort = Effort.ALL if name == "fixed-point" else Effort.SINGLE
    # The sparsest graphs have too many ties for a function's batch.
    first = 10 * (method in ("adaptive-scale", "rounded"))
    for n, part in (
        (1, slice(1)),
        (5, slice(34)),
        (7, slice(first, 60 if effort is Effort.ALL else 15)),
    ):
        graphs = catalogue.all_graphs(n)[part]
        screened = axiom.screen(subject, n, graphs, effort)
        cases = one_by_one(subject, axiom, n, graphs, effort)
        assert screened.cases == len(cases)
        suspects = [(c.graph, c.clustering, c.kept, c.edits) for c in screened.suspects]
        broken = [
            (c.graph, c.clustering, c.kept, c.edits) for c in cases if axiom.judge(subject, c)
        ]
        assert sorted(map(repr, suspects)) == sorted(map(repr, broken))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", CONSISTENCY)
def test_a_screen_of_all_edits_finds_the_fewest_that_fail_on_each_graph(method, name):
    subject, axiom = Subject(METHODS[method]), axioms.named(name)
    for n, graphs in (5, catalogue.all_graphs(5)[3:]), (6, catalogue.all_graphs(6)[40:110:14]):
        for graph in graphs[:, None]:
            cases = one_by_one(subject, axiom, n, graph, Effort.ALL)
            screened = axiom.screen(subject, n, graph, Effort.ALL)
            count, suspects = (screened.cases, list(screened.suspects)) if screened else (0, [])
            broken = [case.size for case in cases if axiom.judge(subject, case)]
            assert all(axiom.judge(subject, case) for case in suspects)
            assert [case.size for case in suspects] == sorted(broken)[:1]
            assert count <= len(cases) if broken else count == len(cases)


@pytest.mark.parametrize("name", [*CONSISTENCY, "fixed-point"])
def test_a_batch_changes_no_verdict_and_hides_no_skipped_case(name):
    def result(engine):
        method = replace(two_way_cut, origin=None)
        method = method if engine == "batch" else replace(method, objective=unbatched)
        return check(method, axioms=[name], exhaustive=4, examples=0, corpus=False).results[0]

    class Unbatched(type(two_way_cut.objective)):
        def batch(self, watch=None):
            return None

    unbatched = Unbatched(two_way_cut.objective.function)
    fast, slow = result("batch"), result("none")
    assert (fast.verdict, fast.exhaustive_up_to) == (slow.verdict, slow.exhaustive_up_to)
    assert [c.case.size for c in fast.counterexamples] == [
        c.case.size for c in slow.counterexamples
    ]
    assert 0 < fast.skipped <= slow.skipped
    assert fast.cases <= slow.cases


def test_a_batch_passes_on_what_a_judge_would_skip():
    batch, edge = two_way_cut.remembering().batch(), np.array([codes.encode([(0, 1)])])
    with pytest.raises(OutsideDomain):
        batch.answers(3, np.array([0, *edge]))
    with pytest.raises(Undefined):
        batch.includes(3, edge, edge)


def test_a_batch_calls_the_function_only_under_watch_and_on_the_graph_it_names():
    watched = []

    def watch(graph, action):
        watched.append(graph)
        try:
            return action()
        finally:
            watched.pop()

    @objective
    def fragile(clusters):
        assert clusters[0].total_edges == len(watched[-1].edges)
        return [0][clusters[0].edges == 6]

    batch = fragile.remembering().batch(watch)
    assert batch.answers(4, catalogue.all_graphs(4)[:-1])[0].size == 10 * 15
    with pytest.raises(MethodFault, match="IndexError"):
        batch.answers(4, catalogue.all_graphs(4))


@pytest.mark.parametrize("name", ["standard-consistency", "fixed-point"])
def test_many_ties_are_all_listed_or_left_to_the_judge(name):
    subject, graphs = Subject(objective(lambda cluster: cluster.edges)), catalogue.all_graphs(6)
    assert list(subject.batch.answers(6, graphs)[0]).count(0) == 203
    assert axioms.named(name).screen(subject, 6, graphs[:1], Effort.SAMPLE) is None


def test_only_a_score_that_cannot_see_names_has_a_batch():
    assert copy_of("modularity").batch()
    assert not objective(lambda cluster, G: min(cluster.nodes)).batch()


def test_renumbering_keeps_shapes_apart_and_brings_their_copies_together():
    graphs, random = np.repeat(catalogue.all_graphs(7), 4), np.random.default_rng(0)
    moved = shapes.renumbered(graphs, random.permuted(np.tile(range(7), (len(graphs), 1)), axis=1))
    numbers = shapes.numberings(7, moved)
    assert (np.sort(numbers) == range(7)).all()
    found = set(zip(shapes.renumbered(moved, numbers).tolist(), graphs.tolist(), strict=True))
    assert 1044 <= len(dict(found)) == len(found) < 1060
