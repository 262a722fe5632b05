"""The community functions of networkx."""

from fractions import Fraction
from typing import Any

from ..method import Method
from . import adapted


def louvain(resolution: Fraction = Fraction(1)) -> Method:
    """networkx's louvain_communities."""
    return adapted(run_louvain, objective=f"modularity:gamma={resolution}", resolution=resolution)


def greedy(resolution: Fraction = Fraction(1)) -> Method:
    """networkx's greedy_modularity_communities, by Clauset, Newman and Moore."""
    return adapted(run_greedy, objective=f"modularity:gamma={resolution}", resolution=resolution)


def label_propagation() -> Method:
    """networkx's label_propagation_communities, which is semi-synchronous."""
    return adapted(run_label_propagation)


def girvan_newman() -> Method:
    """networkx's girvan_newman, at its level of highest modularity."""
    return adapted(run_girvan_newman, objective="modularity")


def run_louvain(G: Any, seed: int, weight: str, resolution: float) -> Any:
    from networkx import community

    return community.louvain_communities(G, weight=weight, resolution=resolution, seed=seed)


def run_greedy(G: Any, weight: str, resolution: float) -> Any:
    from networkx import community

    return community.greedy_modularity_communities(G, weight=weight, resolution=resolution)


def run_label_propagation(G: Any) -> Any:
    from networkx import community

    return community.label_propagation_communities(G)


def run_girvan_newman(G: Any) -> Any:
    from networkx import community, connected_components

    levels = [list(connected_components(G)), *community.girvan_newman(G)]
    return max(levels, key=lambda level: community.modularity(G, level) if G.edges else 0)
