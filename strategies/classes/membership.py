"""Whether one graph is in a class.

Every listed edge counts, whatever its weight, and so does one of weight 0. As in networkx, a
self-loop is a cycle of one edge: no tree or bipartite graph has one, it adds 2 to a degree, and it
makes no difference to being connected, planar or free of triangles.
"""

import networkx as nx

from ...methods.graphs.graph import Graph

#: K₃,₃ has the fewest edges of any graph that is not planar.
_FEWEST_NONPLANAR_EDGES = 9


def is_graph(graph: Graph) -> bool:
    return True


def is_connected(graph: Graph) -> bool:
    return len(_unweighted(graph).components()) == 1


def is_tree(graph: Graph) -> bool:
    return len(graph.edges) == graph.n - 1 and is_connected(graph)


def is_bipartite(graph: Graph) -> bool:
    """Put each node opposite the one that it is first reached from, and see if that works."""
    neighbours, side = _unweighted(graph).neighbours, dict[int, bool]()
    for root in range(graph.n):
        if root not in side:
            side[root], reached = False, [root]
            for u in reached:
                for v in neighbours[u]:
                    if v not in side:
                        side[v] = not side[u]
                        reached.append(v)
    return all(side[u] != side[v] for u, v in graph.edges)


def is_regular(graph: Graph) -> bool:
    return len(set(_unweighted(graph).strengths)) <= 1


def is_planar(graph: Graph) -> bool:
    edges = [(u, v) for u, v in graph.edges if u != v]
    if len(edges) < _FEWEST_NONPLANAR_EDGES:
        return True
    return len(edges) <= 3 * graph.n - 6 and nx.is_planar(nx.Graph(edges))  # Euler's bound first


def is_triangle_free(graph: Graph) -> bool:
    around = list(map(set, _unweighted(graph).neighbours))
    return all(u == v or around[u].isdisjoint(around[v]) for u, v in graph.edges)


def _unweighted(graph: Graph) -> Graph:
    return graph if graph.weights is None else Graph(graph.n, graph.edges)
