"""NetworKit, on one thread so that a seed decides the answer."""

from fractions import Fraction
from typing import Any

from ..method import Method
from . import adapted


def louvain(resolution: Fraction = Fraction(1)) -> Method:
    """NetworKit's PLM, the parallel Louvain method."""
    return adapted(run_louvain, objective=f"modularity:gamma={resolution}", resolution=resolution)


def leiden(resolution: Fraction = Fraction(1)) -> Method:
    """NetworKit's ParallelLeiden."""
    return adapted(run_leiden, objective=f"modularity:gamma={resolution}", resolution=resolution)


def to_networkit(G: Any, seed: int, weight: str) -> Any:
    import networkit

    networkit.setNumberOfThreads(1)
    networkit.setSeed(seed, False)
    number = {node: position for position, node in enumerate(G)}
    graph = networkit.Graph(len(G), weighted=True)
    for u, v, w in G.edges(data=weight):
        graph.addEdge(number[u], number[v], w)
    return graph


def run_louvain(G: Any, seed: int, weight: str, resolution: float) -> Any:
    from networkit.community import PLM

    graph = to_networkit(G, seed, weight)
    return PLM(graph, gamma=resolution).run().getPartition().getVector()


def run_leiden(G: Any, seed: int, weight: str, resolution: float) -> Any:
    from networkit.community import ParallelLeiden

    graph = to_networkit(G, seed, weight)
    return ParallelLeiden(graph, gamma=resolution).run().getPartition().getVector()
