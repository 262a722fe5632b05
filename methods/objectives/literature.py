"""Four quality functions that were proposed in place of modularity.

Below, a cluster has n nodes, internal weight e, volume d and cut c, and the graph has weight m.
"""

import math
from fractions import Fraction

from ..graphs.graph import Graph
from ..graphs.numbers import Score
from ..method import Method
from .cluster import Cluster
from .enumerated import ClusterObjective, WholeObjective
from .optimiser import Optimiser

#: Each score is a function of sums of weights, and scaling those keeps the order of clusterings.
_INVARIANT = frozenset({"permutation-invariance", "scale-invariance"})


def surprise() -> Method:
    """Every optimum of asymptotic Surprise, which sets the weight inside against the pairs inside.

    S = m·D(q ‖ r), where q is the share of the weight that lies inside clusters, r is that of the
    pairs of nodes, and D is the Kullback–Leibler divergence in natural logarithms. S is 0 where
    q ≤ r, as that is no surprise. Traag, Aldecoa and Delvenne, "Detecting communities using
    asymptotical surprise", Physical Review E 92, 022816 (2015).
    """

    def score(clusters: list[Cluster]) -> float:
        m, pairs = clusters[0].total_edges, math.comb(clusters[0].total_nodes, 2)
        q = sum(c.edges for c in clusters) / m
        r = Fraction(sum(math.comb(c.size, 2) for c in clusters), pairs)
        if q <= r:
            return 0.0
        return m * sum(a * math.log(a / b) for a, b in ((q, r), (1 - q, 1 - r)) if a)

    return Optimiser(objective=WholeObjective(score), claims=_INVARIANT, quick_up_to=7)


def z_modularity() -> Method:
    """Every optimum of Z-modularity, which is modularity over its deviation in the null model.

    Z = (Σ e/m − p)/√(p(1 − p)), with p = Σ (d/2m)². Where one cluster has all the weight this is
    0/0, and is taken as its limit, 0. Miyauchi and Kawase, "Z-score-based modularity for community
    detection in networks", PLoS ONE 11, e0147805 (2016).
    """

    def score(clusters: list[Cluster]) -> float:
        m = clusters[0].total_edges
        p = sum(c.volume**2 for c in clusters) / (4 * m * m)
        modularity = sum(c.edges for c in clusters) / m - p
        return math.copysign(math.sqrt(modularity**2 / (p * (1 - p))), modularity) if p < 1 else 0.0

    return Optimiser(objective=WholeObjective(score), claims=_INVARIANT, quick_up_to=7)


def map_equation() -> Method:
    """Every clustering with the shortest two-level code for a random walk, which Infomap seeks.

    L = h(Σ c) − 2·Σ h(c) + Σ h(c + d) − Σ h(k) bits, with h(x) = (x/2m)·log₂(x/2m). The last sum is
    over the nodes' degrees k. It is minimised. Rosvall and Bergstrom, "Maps of random walks on
    complex networks reveal community structure", PNAS 105, 1118–1123 (2008).
    """

    def of_clusters(clusters: list[Cluster]) -> float:
        total = 2 * clusters[0].total_edges
        leaving = [float(c.cut / total) for c in clusters]
        inside = [float(c.volume / total) for c in clusters]
        modules = (_plogp(a + b) - 2 * _plogp(a) for a, b in zip(leaving, inside, strict=True))
        return _plogp(math.fsum(leaving)) + math.fsum(modules)

    objective = _CodeLength(of_clusters, minimise=True)
    return Optimiser(objective=objective, claims=_INVARIANT, quick_up_to=7)


class _CodeLength(WholeObjective):
    def shown(self, graph: Graph, gain: Score) -> Score:
        """With the entropy of the nodes, which no clustering changes and no `Cluster` shows."""
        total = 2 * graph.total_weight
        entropy = -math.fsum(_plogp(float(k / total)) for k in graph.strengths if k)
        return super().shown(graph, gain) + entropy


def _plogp(share: float) -> float:
    return share * math.log2(share) if share else 0.0


def modularity_density() -> Method:
    """Every optimum of modularity density: a cluster's mean degree inside, less that outside.

    D = Σ (2e − c)/n, over clusters. Li, Zhang, Wang, Zhang and Chen, "Quantitative function for
    community detection", Physical Review E 77, 036109 (2008).
    """

    def of_cluster(cluster: Cluster) -> Fraction:
        return (2 * cluster.edges - cluster.cut) / cluster.size

    claims = _INVARIANT | {"monotonicity", "locality", "continuity"}
    return Optimiser(objective=ClusterObjective(of_cluster), claims=claims, quick_up_to=9)
