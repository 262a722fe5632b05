"""Minimum sum of squares on a network (Carrizosa, Mladenović and Todosijević, 2013)."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import chain

import numpy as np

from ..clustering import Clustering, mask_of
from ..method import Answer, Answers, Method
from . import search, tokens
from .centroids import Centroids, all_nodes, every_subset
from .incumbent import Incumbent
from .method import CentreMethod
from .model import Model
from .network import ROUNDING

#: With more nodes than this, the search runs first, in case the proof is cut short.
_QUICK_NODES = 15


def sum_of_squares(p: int = 2) -> Method:
    """p centres, anywhere on the edges, with the least sum of squared distances.

    Node i pays hᵢ minₖ dᵢₖ². Each set of nodes has its best centre in closed form, so this is a
    score per cluster, with a limit on the number of clusters.
    """
    return _SumOfSquares(model=Model(2), p=p, exact=True, label_free=True, family_nodes=12)


class _SumOfSquares(CentreMethod):
    def optima(self, best: Incumbent) -> Answers | None:
        network = best.network
        if self.p == 1:
            return _one_centre(best)
        if network.n > _QUICK_NODES:
            search.improve(best)
        if tokens.items(network.n, self.p) > tokens.MAX_ITEMS:
            return None
        centroids = Centroids(best, network.direct_edges, every_subset)
        cost_of, centre_of = cache(centroids.cost), cache(centroids.centre)

        def cost(clustering: Clustering) -> Fraction:
            total = sum(map(cost_of, map(mask_of, clustering)), Fraction())
            return total * network.grain * network.step**2

        found, exact = self._contenders(best, centroids)
        first = next(found)
        optimal: Iterable[Clustering] = chain([first], found)
        least = cost(first)
        if not exact:
            costs = {}
            for clustering in optimal:
                best.tick()
                costs[clustering] = cost(clustering)
            least = min(costs.values())
            optimal = (clustering for clustering in costs if costs[clustering] == least)
        return Answers(
            (Answer(c, least, tuple(map(centre_of, map(mask_of, c)))) for c in optimal),
            proven=True,
            bound=least,
            includes=lambda clustering: len(clustering) == self.p and cost(clustering) == least,
        )

    def _contenders(
        self, best: Incumbent, centroids: Centroids
    ) -> tuple[Iterator[Clustering], bool]:
        """Clusterings that include every optimum, and whether they are sure to be all optimal.

        The engines take 64-bit integers. If the costs do not fit exactly they are rounded down.
        """
        network, masses = best.network, centroids.masses.clip(1)
        ceiling = Fraction(best.cost * (1 + ROUNDING)) / (network.grain * network.step**2)
        multiple, most = 1, tokens.ROOM // 2 / ceiling
        for mass in set(masses.tolist()):
            if (multiple := math.lcm(multiple, mass)) > most:
                break
        exact = multiple <= most
        above, below = (multiple if exact else most).as_integer_ratio()
        top = math.floor(ceiling * above / below)
        scaled = centroids.moments.astype(object) * above // (masses.astype(object) * below)
        costs = np.minimum(scaled, top + 1).astype(np.int64)
        return tokens.cheapest(costs, self.p, top, 0 if exact else self.p, self.engine), exact


def _one_centre(best: Incumbent) -> Answers:
    """No point of an edge is nearer to a node than both its ends, which rules out most edges."""
    network, prices = best.network, best.prices
    edges = [
        (u, v)
        for u, v in network.direct_edges
        if np.minimum(prices[u], prices[v]) @ network.float_weights
        <= best.cost * (1 + 3 * ROUNDING)
    ]
    centroids = Centroids(best, edges, all_nodes)
    cost = centroids.cost(0) * network.grain * network.step**2
    answer = Answer((tuple(range(network.n)),), cost, (centroids.centre(0),))
    return Answers([answer], proven=True, bound=cost)
