"""Judges at the edges of their premises, where random cases seldom fall."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, count, product
from random import Random

import planted
import pytest
import tabulated
from tabulated import Listed, as_method, as_tuples, inside, partitions, subsets

from graphaxioms.harness import check
from graphaxioms.harness.axioms import AXIOMS, vertex_optimality
from graphaxioms.harness.execution.subject import Subject
from graphaxioms.harness.model.case import Case
from graphaxioms.methods import Answer, Answers, Graph, Method, get, objective
from graphaxioms.methods.answers import Point
from graphaxioms.methods.centres.model import Model
from graphaxioms.methods.errors import MethodFault, OutsideDomain, TooLarge, Undefined
from graphaxioms.methods.graphs.clustering import singletons
from graphaxioms.methods.method import Objective
from graphaxioms.methods.objectives.optimiser import Optimiser
from graphaxioms.strategies import families

PAIR, WHOLE, APART = ((0, 1), (2,)), ((0, 1, 2),), singletons(3)


@dataclass(frozen=True)
class Scored(Objective):
    function: object
    optima = None

    def score(self, graph, clustering):
        return self.function(graph, clustering)


def verdict(name, case, listing=None, score=None, **declared):
    method = Listed(listing=listing, objective=score and Scored(score), **declared)
    try:
        violation = AXIOMS[name].judge(Subject(method), case)
    except (TooLarge, OutsideDomain, MethodFault) as error:
        return type(error)
    return violation and violation.verdict


def test_a_refinement_splits_only_clusters_that_gained_an_edge():
    name = "refinement-consistency"
    for old, new in product(partitions(4), repeat=2):
        for gained in subsets(cluster for cluster in old if len(cluster) > 1):
            edges = inside(gained)
            between = sorted(set(combinations(range(4), 2)) - inside(old))[:1]
            graph, edited = (4, frozenset(between)), (4, frozenset(edges))
            if graph != edited:
                answers = {graph: {old}, edited: {new}}.get
                case = Case(Graph.of(*graph), as_tuples(old), Graph.of(*edited))
                found = AXIOMS[name].judge(Subject(as_method(answers)), case)
                assert bool(found) == tabulated.breaks_consistency(
                    name, answers, graph, old, edited
                )


def apart_on_a_triangle(graph, seed):
    return [APART if len(graph.edges) > 2 else WHOLE]


@pytest.mark.parametrize(
    "change",
    [{"weights": (1, 2, 1)}, {"node_weights": (1, 2, 1)}, {"edges": ((0, 0), (0, 1), (1, 2))}],
)
def test_weights_and_loops_refute_no_graph_axiom(change):
    case = Case(families.path(3), WHOLE, families.clique(3))
    assert verdict("standard-consistency", case, apart_on_a_triangle) == "refuted"
    case = replace(case, edited_graph=replace(case.edited_graph, **change))
    assert verdict("standard-consistency", case, apart_on_a_triangle) is OutsideDomain


def test_a_tie_under_one_seed_makes_a_failure_tie_dependent():
    def listing(graph, seed):
        return apart_on_a_triangle(graph, seed) + [PAIR] * (seed == 2)

    case = Case(families.path(3), WHOLE, families.clique(3))
    assert verdict("standard-consistency", case, listing, seeded=True) == "tie-dependent"


@pytest.mark.parametrize("name", sorted(set(AXIOMS) - {"vertex-optimality"}))
def test_one_graph_of_each_shape_covers_only_what_the_manual_says(name):
    axiom, method = AXIOMS[name], get("cpm")
    is_simple = axiom.group in ("graph", "further") and name != "kleinberg-consistency"
    assert axiom.covers(method, 4) == (is_simple or name == "weighted-richness")
    assert not axiom.covers(replace(method, label_free=False), 4)
    assert axiom.group != "graph" or not axiom.covers(replace(method, seeded=True), 4)


def richness(wanted, listing, name="richness", **declared):
    return verdict(name, Case(families.cliques(wanted), wanted), listing, **declared)


def test_richness_tells_numberings_apart_for_a_method_that_sees_labels():
    random, seen = Random(0), set()
    for _ in range(10):
        every = subsets(combinations(range(3), 2))
        table = {edges: as_tuples(random.choice(partitions(3))) for edges in every}
        for wanted in map(as_tuples, partitions(3)):
            found = richness(
                wanted, lambda g, _, t=table: [t[frozenset(g.edges)]], label_free=False
            )
            assert found == (None if wanted in table.values() else "refuted")
            seen.add(found)
    assert seen == {None, "refuted"}


@pytest.mark.parametrize(("label_free", "most"), [(True, 7), (False, 5)])
def test_richness_is_refuted_only_where_every_graph_can_be_tried(label_free, most):
    def whole(graph, seed):
        return [[range(graph.n)]]

    found = [richness(singletons(n), whole, label_free=label_free) for n in (most, most + 1)]
    assert found == ["refuted", TooLarge]


def test_linked_cliques_show_the_richness_of_a_method_for_connected_graphs():
    wanted = families.groups([4, 4])
    assert richness(wanted, lambda graph, seed: [wanted], domain="connected") is None


def test_an_undefined_score_excuses_only_a_method_that_maximises_it():
    def undefined(graph, clustering):
        raise Undefined("0/0")

    found = [richness(PAIR, lambda *_: [WHOLE], score=undefined, exact=e) for e in (True, False)]
    assert found == [TooLarge, "refuted"]


@pytest.mark.parametrize(
    ("wanted", "merged", "expected"),
    [
        (PAIR, 0, None),
        (PAIR, 1, "tie-dependent"),
        (PAIR, 1.0 - 1e-15, "tie-dependent"),
        (PAIR, 2, "tie-dependent"),
        (WHOLE, None, None),
        (APART, None, None),
    ],
)
def test_weighted_richness_sees_a_tie_that_the_method_does_not_list(wanted, merged, expected):
    def score(graph, clustering):
        return 1 if clustering == PAIR else merged

    assert richness(wanted, lambda *_: [PAIR], "weighted-richness", score=score) == expected


@pytest.mark.parametrize("looped", [[], [2], [0, 1, 2]])
@pytest.mark.parametrize("weight", [Fraction(1, 500), 10**11])
def test_weighted_richness_tries_loops_and_extreme_weights(looped, weight):
    def listing(graph, seed):
        heaviest = max(graph.weights or [1])
        extreme = heaviest < weight if weight < 1 else heaviest > weight
        return [PAIR if extreme and [u for u, v in graph.edges if u == v] == looped else WHOLE]

    assert richness(PAIR, listing, "weighted-richness", score=lambda g, c: len(c)) is None


def edge(weight):
    return Graph(3).with_edges([(0, 1, weight)])


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize(
    ("close", "expected"),
    [((1, 1), "refuted"), ((1.0, 1.0), None), ((1, 1 + 1e-15), None), ((1 + 1e-15, 1), None)],
)
def test_an_exact_tie_is_an_order_and_a_float_tie_is_none(close, expected, flipped):
    """The first clustering loses clearly on one graph, and the two are close on the other."""

    def score(graph, clustering):
        scores = close if (graph == edge(2)) == flipped else (0, 1)
        return scores[clustering == APART]

    case = Case(edge(1), PAIR, edge(2), rival=APART)
    assert verdict("scale-invariance", case, score=score) == expected


def test_locality_asks_for_no_score_on_a_graph_without_nodes():
    case = Case(Graph(3), APART, Graph(3), rival=APART, details=(("rest", "absent"),))
    assert verdict("locality", case, score=lambda graph, clustering: len(clustering[0])) is None


@pytest.mark.parametrize(("loss", "expected"), [(1e-6, None), (1e-1, "refuted")])
def test_a_heavy_edge_hides_only_a_loss_that_rounding_could_cause(loss, expected):
    def score(graph, clustering):
        return 1.0 - loss * (graph == edge(10**10))

    assert verdict("monotonicity", Case(edge(1), PAIR, edge(10**10)), score=score) == expected


@pytest.mark.parametrize(
    ("name", "applies", "does_not"),
    [
        ("locality", "components", "nodes"),
        ("weight-scale-invariance", "cpm", "nodes"),
        ("reported-score", "cpm", "nodes"),
        ("optimal", get("nodes", objective="cpm"), "cpm"),
    ],
)
def test_an_axiom_applies_only_to_a_method_that_has_what_it_speaks_of(name, applies, does_not):
    assert not AXIOMS[name].why_not_applicable(get(applies))
    assert AXIOMS[name].why_not_applicable(get(does_not))


CHECKS = [name for name, axiom in AXIOMS.items() if axiom.group in ("implementation", "trait")]
FAULTS = ["terminates", "no-crash", "valid-partition"]
CPM = get("cpm:gamma=1/3")


@pytest.mark.parametrize("seed", [None, 7])
@pytest.mark.parametrize("name", CHECKS)
def test_a_check_calls_the_method_with_the_seed_of_its_case(name, seed):
    seeds = set()
    case = Case(edge(1), edited_graph=edge(2), seed=seed)
    verdict(name, case, lambda graph, seed: seeds.add(seed) or [PAIR], aim=CPM)
    assert seeds == {seed or 0}


def failing(name, on_call=0):
    calls = count()

    def call(*arguments):
        if next(calls) == on_call:
            raise MethodFault(name, "planted", "it failed")
        return [PAIR]

    return call


@pytest.mark.parametrize("name", FAULTS)
def test_a_failed_call_passes_the_checks_before_its_own_and_leaves_the_rest_open(name):
    found = [verdict(other, Case(edge(1)), failing(name)) for other in FAULTS]
    assert found == [None, None, "refuted", MethodFault, MethodFault][2 - FAULTS.index(name) :][:3]


def test_a_case_with_a_clustering_is_a_call_of_the_score_if_there_is_one():
    case = Case(edge(1), PAIR)
    assert verdict("no-crash", case, lambda *_: [PAIR], score=failing("no-crash")) == "refuted"
    assert verdict("no-crash", case, lambda *_: [PAIR]) is None


def test_an_intermittent_case_is_tried_until_it_fails():
    case = Case(edge(1)).as_intermittent()
    assert verdict("no-crash", case, failing("no-crash", on_call=50)) == "refuted"


@pytest.mark.parametrize("name", FAULTS[1:])
def test_one_bug_does_not_end_the_search_for_others(name):
    def listing(graph, seed):
        if graph.n in (2, 4):
            raise MethodFault(name, f"bug {graph.n}", "it failed")
        return [graph.components()]

    (result,) = check(
        Listed(listing=listing), axioms=[name], exhaustive=4, examples=0, corpus=False
    )
    assert [found.case.graph.n for found in result.counterexamples] == [2, 4]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("terminates", MethodFault), ("no-crash", "refuted"), ("valid-partition", "refuted")],
)
def test_to_fail_after_answering_is_not_deterministic_unless_it_is_a_hang(name, expected):
    assert verdict("deterministic", Case(edge(1)), failing(name, on_call=1)) == expected


@pytest.mark.parametrize("n", [2, 3])
def test_a_tiny_graph_is_asked_often_as_random_answers_may_agree(n):
    calls = count()

    def listing(graph, seed):
        return [singletons(n) if (next(calls) < 8) == (n == 2) else [range(n)]]

    assert verdict("deterministic", Case(Graph(n)), listing) == "refuted"


@pytest.mark.parametrize(("labels", "broken"), [((0, "a", 2), True), ((0, 1, 2), False)])
def test_another_hash_seed_is_tried_if_some_label_is_a_string(labels, broken):
    subject = Subject(Listed(listing=lambda *_: [PAIR]))
    subject.answer_elsewhere = lambda graph, seed, hash_seed, _: WHOLE if hash_seed else PAIR
    assert bool(AXIOMS["deterministic"].judge(subject, Case(Graph(3, labels=labels)))) == broken


def test_a_function_is_not_blamed_for_what_it_does_outside_its_domain():
    subject = Subject(get(planted.removes_edges, domain="connected"))
    with pytest.raises(OutsideDomain):
        AXIOMS["input-unchanged"].judge(subject, Case(edge(1)))


def test_an_edge_of_weight_0_connects_a_cluster():
    assert verdict("connected-clusters", Case(edge(0)), lambda *_: [PAIR]) is None


@pytest.mark.parametrize(
    ("factor", "before", "declared", "expected"),
    [
        ("2", [PAIR], {}, "refuted"),
        ("1/2", [PAIR], {}, "refuted"),
        ("2", [PAIR, WHOLE], {}, "tie-dependent"),
        ("2", [PAIR], {"score": lambda *_: 0}, "tie-dependent"),
        ("2", [PAIR], {"aim": get("cpm:gamma=1/2")}, "tie-dependent"),
        ("10", [PAIR], {}, "tie-dependent"),
        ("10", [PAIR], {"exact": True}, "refuted"),
        ("10", [PAIR], {"aim": CPM}, "refuted"),
        ("0", [PAIR], {}, None),
    ],
)
def test_a_scaled_graph_refutes_unless_a_tie_or_rounding_explains_it(
    factor, before, declared, expected
):
    def listing(graph, seed):
        return before if graph == case.graph else [APART]

    half = Fraction(1, 2)
    case = Case(
        edge(half), edited_graph=edge(half * Fraction(factor)), details=(("factor", factor),)
    )
    assert verdict("weight-scale-invariance", case, listing, **declared) == expected
    for other in edge(7), None:
        assert not verdict("weight-scale-invariance", replace(case, edited_graph=other), listing)


@pytest.mark.parametrize(("more", "expected"), [([], "refuted"), ([WHOLE], "tie-dependent")])
@pytest.mark.parametrize("name", ["label-invariance", "optimal"])
def test_one_of_several_answers_makes_a_trait_tie_dependent(name, more, expected):
    case = Case(replace(edge(1), labels=("a", "b", "c")))
    assert (
        verdict(name, case, lambda g, _: [APART, *more] if g.labels else [PAIR], aim=CPM)
        == expected
    )


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Reporting(Method):
    score: object

    def answers(self, graph, seed=0, clock=None):
        return Answers([Answer(PAIR, self.score)])


@pytest.mark.parametrize("error", [Fraction(sign, 10**k) for sign in (1, -1) for k in (5, 7)])
@pytest.mark.parametrize(("reported", "true"), list(product([Fraction, float], repeat=2)))
def test_a_score_may_be_off_by_a_millionth_only_in_floats(reported, true, error):
    method = Reporting(score=reported(1 + error), objective=Scored(lambda *_: true(1)))
    broken = abs(error) > 1e-6 or float not in (reported, true)
    assert bool(AXIOMS["reported-score"].judge(Subject(method), Case(edge(1)))) == broken


@pytest.mark.parametrize(
    ("aim", "case", "expected"),
    [
        (CPM, Case(families.clique(16)), "refuted"),
        (CPM, Case(families.clique(17)), TooLarge),
        (replace(objective(lambda c: c.edges), quick_up_to=2), Case(edge(1)), TooLarge),
        (Listed(listing=lambda *_: [PAIR], objective=CPM.objective), Case(edge(1)), TooLarge),
        (CPM, Case(edge(1), details=(("objective", "modularity"),)), TooLarge),
        (None, Case(edge(1)), None),
    ],
)
def test_only_a_proven_optimum_of_the_named_objective_refutes(aim, case, expected):
    assert verdict("optimal", case, lambda graph, _: [singletons(graph.n)], aim=aim) == expected


@dataclass(frozen=True)
class Hidden(Model):
    """It is cheapest at one placement, known by its distances, and next with all on vertex 1."""

    rows: tuple = ()

    def cost(self, weights, rows):
        return (
            1e-15
            * (sorted(map(tuple, rows)) != sorted(self.rows))
            * (1 + float(sum(r[1] for r in rows)))
        )


@pytest.mark.parametrize(
    ("lengths", "rows"),
    [
        ({(0, 1): 8, (0, 2): 4, (1, 2): 6}, [(5, 3, 9)]),
        ({(0, 1): 2, (1, 2): 5}, [(2, 0, 5), (1, 1, 6)]),
        ({(0, 1): 2, (0, 2): 5}, [(2, 0, 7), (2, 4, 3)]),
        ({(0, 1): 2, (1, 2): 6}, [(1, 1, 7), (5, 3, 3)]),
    ],
    ids=["an arc bottleneck", "a middle", "an assignment bottleneck", "two middles"],
)
def test_each_kind_of_placement_inside_an_edge_is_priced(lengths, rows):
    method = replace(get(f"p-median:p={len(rows)}"), model=Hidden(1, rows=rows))
    graph = Graph(3, tuple(lengths), tuple(lengths.values()))
    assert AXIOMS["vertex-optimality"].judge(Subject(method), Case(graph))


def test_the_methods_own_placement_is_priced_too():
    subject = Subject(replace(get("p-median:p=1"), model=Hidden(1, rows=[(1, 6)])))
    subject.answers = lambda *_: Answers([Answer(((0, 1),), centres=(Point(0, 1, 1),))])
    assert AXIOMS["vertex-optimality"].judge(subject, Case(Graph(2, ((0, 1),), (7,))))


@pytest.mark.parametrize("most", [5, 6])
def test_too_many_placements_on_vertices_decide_and_cover_nothing(most, monkeypatch):
    monkeypatch.setattr(vertex_optimality, "_MOST_ON_VERTICES", most)
    axiom, method = AXIOMS["vertex-optimality"], get("sum-of-squares:p=2")
    assert axiom.covers(method, 3) == (most == 6)
    with pytest.raises(TooLarge):
        axiom.judge(Subject(method), Case(families.path(most - 2)))


@pytest.mark.parametrize(("kept", "expected"), [(90, "persistent"), (89, None), (0, None)])
def test_a_jump_stays_if_each_step_keeps_nine_tenths_of_it(kept, expected):
    scores = iter([0, *(Fraction(kept, 100) ** step for step in range(1, 9))])
    case = Case(edge(1), PAIR, edge(2))
    assert verdict("continuity", case, score=lambda *_: next(scores)) == expected


@pytest.mark.parametrize("score", [lambda *_: 1 / 0, lambda *_: 0], ids=["scoring", "solving"])
def test_an_objective_that_fails_is_no_crash_of_the_method_that_aims_at_it(score):
    aim = Optimiser(objective=Scored(score))
    method = Listed(listing=lambda graph, seed: [graph.components()], aim=aim)
    report = check(method, axioms=["optimal"], exhaustive=1, examples=0, corpus=False)
    assert [(result.axiom, result.verdict) for result in report] == [("optimal", "inconclusive")]
