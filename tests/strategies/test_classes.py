"""Each class of graphs against networkx, and against the counts of the OEIS."""

import pickle
from dataclasses import replace
from random import Random

import networkx as nx
import numpy as np
import pytest
from hypothesis import HealthCheck, find, given, settings

from graphaxioms.methods import InputError
from graphaxioms.methods.graphs import codes
from graphaxioms.methods.graphs.graph import Graph
from graphaxioms.strategies import catalogue, classes
from graphaxioms.strategies.catalogue import nauty
from graphaxioms.strategies.classes import listing

BY_NETWORKX = {
    "all": lambda G: True,
    "connected": nx.is_connected,
    "tree": nx.is_tree,
    "bipartite": nx.is_bipartite,
    "regular": nx.is_regular,
    "planar": nx.is_planar,
    "triangle-free": lambda G: not any(nx.triangles(G).values()),
}
each_class = pytest.mark.parametrize("among", classes.CLASSES.values(), ids=classes.CLASSES)
needs_nauty = pytest.mark.skipif(not nauty.find("geng"), reason="needs nauty")


def as_graph(n, member):
    assert isinstance(member, Graph) == (n > codes.MAX_NODES)
    return member if n > codes.MAX_NODES else codes.decode_graph(n, int(member))


def is_member(among, graph):
    simple = graph == Graph.of(graph.n, [(u, v) for u, v in graph.edges if u != v])
    return simple and BY_NETWORKX[among.name](graph.to_networkx())


def listed(among, n, step=5_000):
    """The members, made from pickled shards, whose order of edges is checked on the way."""
    members, fewest = [], 0
    for position, shard in enumerate(pickle.loads(pickle.dumps(among.shards(n, step)))):
        graphs, fewest = shard.graphs(), max(fewest, shard.fewest_edges)
        coded = n <= codes.MAX_NODES
        edges = np.bitwise_count(graphs).tolist() if coded else [len(g.edges) for g in graphs]
        assert (shard.n, shard.position) == (n, position)
        assert [fewest, *edges] == sorted([fewest, *edges])
        members += graphs.tolist() if coded else graphs
    return members


@each_class
def test_small_members_are_those_that_networkx_accepts(among):
    for n in range(1, 7):
        every = {code: as_graph(n, code) for code in catalogue.all_graphs(n).tolist()}
        members = [code for code, graph in every.items() if is_member(among, graph)]
        assert listed(among, n, step=7) == members
        assert [code for code, graph in every.items() if among.contains(graph)] == members


@each_class
def test_weights_do_not_count_and_self_loops_do_as_in_networkx(among):
    random = Random(0)
    for _ in range(150):
        n = random.randint(1, 7)
        pairs = [(random.randrange(n), random.randrange(n)) for _ in range(random.randrange(3 * n))]
        graph = Graph(n).with_edges((u, v, random.randrange(3)) for u, v in pairs)
        assert among.contains(graph) == BY_NETWORKX[among.name](graph.to_networkx())


@each_class
def test_the_catalogue_gives_the_known_counts_without_nauty(among, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert among.most_nodes == (20 if among.name == "tree" else 9)
    for n in range(1, 10):
        assert sum(len(shard.graphs()) for shard in among.shards(n, 999)) == among.count(n)


@pytest.mark.parametrize(
    ("name", "n", "count"),
    [
        ("tree", 11, 235),
        ("tree", 13, 1_301),
        pytest.param("bipartite", 11, 32_303, marks=needs_nauty),
        pytest.param("triangle-free", 11, 105_071, marks=needs_nauty),
        pytest.param("regular", 10, 176, marks=needs_nauty),
        pytest.param("regular", 11, 546, marks=needs_nauty),
    ],
)
def test_larger_sizes_have_the_known_counts(name, n, count):
    among = classes.named(name)
    members = listed(among, n, step=100)
    assert len(members) == len(set(members)) == count == among.count(n)
    assert all(is_member(among, as_graph(n, member)) for member in Random(0).sample(members, 50))


@needs_nauty
@each_class
def test_what_is_generated_agrees_with_the_catalogue(among, monkeypatch):
    """As codes and as graphs, in many shards. Only the shapes need be the same."""

    def shapes(members):
        return sorted(sorted(as_graph(7, member).strengths) for member in members)

    shipped = shapes(listed(among, 7))
    monkeypatch.setattr(catalogue, "MAX_NODES", 6)
    monkeypatch.setattr(listing, "_GRAPHS_IN_A_RUN", 1 + among.count(7) // 3)
    assert shapes(listed(among, 7)) == shipped
    monkeypatch.setattr(codes, "MAX_NODES", 6)
    assert shapes(members := listed(among, 7, step=4)) == shipped
    assert all(is_member(among, graph) for graph in members[::20])


@each_class
@pytest.mark.parametrize(("least", "most", "examples"), [(1, 5, 30), (8, 14, 50), (99, 100, 3)])
def test_draws_are_varied_members(among, least, most, examples):
    shapes = set()

    @settings(max_examples=examples, suppress_health_check=list(HealthCheck))
    @given(among.draws(least, most))
    def draw(graph):
        assert least <= graph.n <= most
        assert is_member(among, graph)
        shapes.add(tuple(sorted(graph.strengths)))

    draw()
    assert len(shapes) > examples // 6


@pytest.mark.parametrize("name", ["tree", "regular", "planar"])
def test_draws_shrink(name):
    found = find(classes.named(name).draws(1, 8), lambda g: len(g.edges) >= 3, random=Random(0))
    assert len(found.edges) == 3


@each_class
def test_a_class_is_a_value(among):
    assert {pickle.loads(pickle.dumps(among))} == {classes.named(among.name.upper())}


def test_a_predicate_is_left_for_the_caller_to_apply():
    own = classes.named("mine.py:odd")
    assert (own.needs_filter, classes.ALL.needs_filter) == (True, False)
    assert listed(own, 4) == catalogue.all_graphs(4).tolist()
    assert own != replace(own, contains=bool)


def test_what_cannot_be_listed_is_refused(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="did you mean 'tree'"):
        classes.named("trees")
    with pytest.raises(InputError, match="all trees goes to between 0 and 20 nodes, not 21"):
        classes.named("tree").require_size(21)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="nauty's geng on the PATH"):
        classes.ALL.require_size(10)
    (tmp_path / "geng").write_text("#!/bin/sh\necho broken >&2; exit 1")
    (tmp_path / "geng").chmod(0o755)
    with pytest.raises(InputError, match="nauty's planarg on the PATH"):
        classes.named("planar").require_size(10)
    with pytest.raises(InputError, match="geng failed: broken"):
        classes.ALL.shards(10, 1)[0].graphs()
