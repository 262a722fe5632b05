"""The named formats, against what networkx and SciPy write and against their known traps."""

import random
from fractions import Fraction

import networkx as nx
import pytest
from scipy.io import mmwrite

from graphaxioms.methods import InputError
from graphaxioms.methods.files import read_network


@pytest.fixture
def read(tmp_path):
    def read(name, text, **options):
        (tmp_path / name).write_bytes(text.encode())
        return read_network(tmp_path / name, **options)

    return read


def edges(network):
    labels = network.graph.labels
    return {frozenset((labels[u], labels[v])): w for u, v, w in network.graph.weighted_edges}


def graphml(body, keys="", default="undirected"):
    return (
        f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{keys}'
        f'<graph edgedefault="{default}"><node id="a"/><node id="b"/>{body}</graph></graphml>'
    )


def gml(body, head=""):
    return f'graph [ {head} node [ id 0 label "a" ] node [ id 1 label "b" ] {body} ]'


def mtx(kind, body):
    return f"%%MatrixMarket matrix coordinate {kind}\n{body}"


WRITERS = {
    "g.gml": nx.write_gml,
    "g.graphml": nx.write_graphml,
    "g.net": nx.write_pajek,
    "g.mtx": lambda graph, path: mmwrite(path, nx.to_scipy_sparse_array(graph)),
    "dense.mtx": lambda graph, path: mmwrite(path, nx.to_numpy_array(graph)),
}
AB = '<edge source="a" target="b"/>'
WEIGHT = '<key id="w" for="edge" attr.name="weight" attr.type="int"><default>3</default></key>'


def drawn():
    graph = nx.relabel_nodes(nx.gnm_random_graph(12, 14, seed=1), lambda node: str(node + 1))
    graph.add_node("13")
    graph.add_edge("2", "2")
    draw = random.Random(0)
    for _, _, data in graph.edges(data=True):
        data["weight"] = draw.choice([0.1, 2.0, 1e-9, 1e9, 0.30000000000000004])
    return graph


@pytest.mark.parametrize("name", WRITERS)
def test_what_peers_write_reads_back_whatever_the_file_is_called(tmp_path, name):
    graph, path = drawn(), tmp_path / name
    WRITERS[name](graph, path)
    expected = {frozenset((u, v)): Fraction(str(w)) for u, v, w in graph.edges(data="weight")}
    assert read_network(path).graph.labels == tuple(graph)
    assert edges(read_network(path)) == expected
    assert read_network(path, unweighted=True).graph.weights is None
    windows = tmp_path / "download.txt"
    windows.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_network(windows) == read_network(path)


@pytest.mark.parametrize("name", WRITERS)
def test_damaged_files_never_crash(tmp_path, name):
    path, draw, refused = tmp_path / name, random.Random(1), 0
    WRITERS[name](drawn(), path)
    data = path.read_bytes()
    for _ in range(150):
        cut = draw.randrange(len(data))
        patch = draw.choice([b"", b'"', b"[", b"]", b"<", b"-", b"\n", b" ", b"x", b"9" * 30])
        path.write_bytes(data[:cut] + patch + data[cut + draw.choice([0, 1, 5, 10**6]) :])
        try:
            read_network(path)
        except InputError as error:
            refused += "\n" not in str(error)
    assert refused > 50


def test_graph6(read):
    graph = nx.petersen_graph()
    for header in True, False:
        network = read("g.g6", nx.to_graph6_bytes(graph, header=header).decode())
        assert set(edges(network)) == {frozenset(map(str, edge)) for edge in graph.edges}


@pytest.mark.parametrize(
    ("name", "text", "weight"),
    [
        ("g.gml", gml("edge [ source 0 target 1 weight 1e-09 ]"), Fraction(1, 10**9)),
        (
            "g.gml",
            gml("edge [ source 0 target 1 Weight 1.00000000000000000001 ]"),
            1 + Fraction(1, 10**20),
        ),
        ("g.gml", gml("edge [ source 0 target 1 ] edge [ source 1 target 0 ]"), 1),
        ("g.gml", gml("edge [ source 0 target 1 ] edge [ source 1 target 0 ]", "directed 1"), 1),
        ("g.graphml", graphml(AB, WEIGHT), 3),
        ("g.graphml", graphml(AB.replace("/>", '><data key="w"> 2.5 </data></edge>'), WEIGHT), 2.5),
        ("g.graphml", graphml(AB).replace("/xmlns", "/xmlns/graphml"), 1),
        ("g.graphml", graphml(AB + '<edge source="b" target="a"/>', default="directed"), 1),
        ("g.net", '*vertices 2\n2 b\n1 "a" 0.1 0.2\n*Arcs\n*EDGES\n1 2 4 c Blue\n1 2 4', 4),
        ("g.net", "% x\n*Network n\n*Vertices 2\n1 a\n2 b\n*Arcslist\n1 2\n2 1", 1),
        ("g.net", "*Vertices 2\n1 a\n2 b\n*Edges\n1 2 c Blue", 1),
        ("g.net", "*Vertices 2\n1 a\n2 b\n*Matrix\n0 0.5\n0.5 0.0", 0.5),
    ],
)
def test_one_edge_in_many_guises(read, name, text, weight):
    assert edges(read(name, text)) == {frozenset("ab"): weight}


@pytest.mark.parametrize(
    ("name", "text", "labels"),
    [
        (
            "g.gml",
            'graph [ node [ id 5 label 007 ] node [ id 6 label "é &amp; 1e5" ] ]',
            ("007", "é & 1e5"),
        ),
        ("g.gml", 'graph [ node [ id 5 label "x" ] node [ id 6 label "x" ] ]', ("5", "6")),
        ("g.net", "*Vertices 3\n*Edges\n1 2", ("1", "2", "3")),
        ("g.net", '*Vertices 2\n1 "x y"\n2 "x y"', ("1", "2")),
        ("g.mtx", "%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1", ("1", "2")),
    ],
)
def test_labels(read, name, text, labels):
    assert read(name, text).graph.labels == labels


@pytest.mark.parametrize(("ids", "labels"), [(["n0", "n1"], ("x", "y")), (["p", "q"], ("p", "q"))])
def test_graphml_names_replace_only_serial_ids(read, ids, labels):
    graph = nx.Graph()
    graph.add_nodes_from((node, {"name": name}) for node, name in zip(ids, "xy", strict=True))
    assert read("g.graphml", "".join(nx.generate_graphml(graph))).graph.labels == labels


def test_attributes(read):
    text = gml(
        "node [ id 2 weight 0.1 ] edge [ source 0 target 1 value 7 ] edge [ source 1 target 2 ]"
    )
    network = read("g.gml", text)
    assert network.graph.node_weights == (1, 1, Fraction(1, 10))
    assert network.graph.weights is None
    assert "ignored edge attribute 'value'" in network.summary
    network = read("g.gml", text, weight="value")
    assert network.graph.weights == (7, 1)
    assert "took 1 for 1 edge without a weight" in network.summary
    assert read("g.gml", text, unweighted=True).graph.node_weights is None


def test_or_library_takes_the_last_length_and_names_p(read):
    network = read("p.txt", " 4 3 2 \n 1 2 30 \n 2 3 46\n 2 1 7\n", format="orlib")
    assert edges(network) == {frozenset("12"): 7, frozenset("23"): 46}
    assert network.graph.n == 4
    assert "p=2" in network.summary


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("gml", gml("edge [ source 0 target 1 ]", "directed 1"), "'a' to 'b'.*directed"),
        ("gml", gml("edge [ source 0 target 1 weight -1.5 ]"), "negative"),
        ("gml", gml("edge [ source 0 target 1 weight 2 ] edge [ source 0 target 1 ]"), "conflicts"),
        ("gml", gml("edge [ source 0 target 9 ]"), "undefined target 9"),
        ("gml", gml("node [ id 2 weight -1 ]"), "node '2'.*negative"),
        ("gml", gml("\n\n?"), "on line 3"),
        ("gml", "graph [ ]", "no nodes"),
        pytest.param("gml", gml("x [ " * 5000 + "] " * 5000), "nested too deeply", id="nesting"),
        ("graphml", graphml(AB, default="directed"), "directed"),
        ("graphml", graphml(AB.replace("/>", ' directed="true"/>')), "directed"),
        ("graphml", graphml('<edge source="a" target="c"/>'), "'c', which is not declared"),
        ("graphml", graphml('<node id="a"/>'), "used twice"),
        ("graphml", graphml('<node id="c"><graph/></node>'), "nested"),
        ("graphml", graphml("\n<edge>"), "line 2"),
        (
            "graphml",
            '<!DOCTYPE g [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + graphml("&b;"),
            "entities",
        ),
        ("pajek", "*Vertices 2\n*Arcs\n1 2", "line 3.*directed"),
        ("pajek", "*Vertices 2\n*Edges\n0 1", "line 3.*from 1 to 2"),
        ("pajek", "*Vertices 2\n*Edges\n1 2 x", "line 3.*not a number"),
        ("pajek", "*Vertices 3\n1 2\n1 3", r"\*Edges missing"),
        ("pajek", "*Vertices 1000000000000", "past the limit"),
        ("mtx", mtx("pattern general", "2 2 1\n1 2"), "directed"),
        ("mtx", mtx("pattern general", "2 3 1\n1 2"), "square"),
        ("mtx", mtx("real symmetric", "2 2 1\n2 1 1,5"), "line 3"),
        ("mtx", mtx("integer symmetric", "2 2 1\n2 1 1.5"), "line 3"),
        ("mtx", mtx("integer symmetric", f"2 2 1\n2 1 {10**30}"), "out of range"),
        ("mtx", mtx("real symmetric", "2 2 1\n2 1 1e-400"), "line 3"),
        ("mtx", mtx("real symmetric", "2 2 2\n2 1 1"), "Truncated"),
        ("mtx", mtx("real symmetric", f"{10**12} {10**12} 1\n2 1 1"), "past the limit"),
        ("mtx", mtx("real symmetric", f"2 2 {10**12}\n2 1 1"), "past the limit"),
        ("graph6", "A_\nA_", "one graph6 code, not 2"),
        ("graph6", "~~~~~~~~", "not valid graph6"),
        ("graph6", "&AO", "directed"),
        ("orlib", "3 2 1\n1 2 5", "declares 2 edges, and 1"),
        ("orlib", "3 1 1\n1 4 5", "line 2.*from 1 to 3"),
        ("orlib", f"{10**12} 1 1\n1 2 5", "past the limit"),
        ("xlsx", "a b", "unknown format"),
    ],
)
def test_bad_files_are_refused(read, format, text, message):
    with pytest.raises(InputError, match=message):
        read("network", text, format=format)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.gml: No such file"):
        read_network(tmp_path / "gone.gml")
