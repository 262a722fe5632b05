"""The best partition for any score per subset, as an exact cover in MaxSAT."""

from itertools import chain

from pysat.card import CardEnc, EncType

from ..clustering import from_clusters, members
from ..numbers import Integers
from .maxsat import cheapest_models
from .optima import Optima


def maximise(table: Integers, slack: int = 0) -> Optima:
    """Every partition within `slack` of the best. `table` is indexed by bit mask."""
    n, scores = len(table).bit_length() - 1, table.tolist()

    def beaten_by_a_split(mask: int) -> bool:
        part = mask
        while part := (part - 1) & mask:
            if scores[part] + scores[mask ^ part] > scores[mask] + slack:
                return True
        return False

    clusters = [mask for mask in range(1, len(scores)) if not beaten_by_a_split(mask)]
    variable = {mask: index + 1 for index, mask in enumerate(clusters)}
    hard, top, price = [], len(clusters), []
    for node in range(n):
        holding = [mask for mask in clusters if mask >> node & 1]
        literals = [variable[mask] for mask in holding]
        once = CardEnc.equals(literals, 1, top_id=top, encoding=EncType.ladder)
        hard += once.clauses
        top = max(top, once.nv)
        price.append(max(-(-scores[mask] // mask.bit_count()) for mask in holding))
    # Every cover pays each node's price once, so a cluster costs what it falls short of its price.
    soft = [(-variable[m], sum(price[node] for node in members(m)) - scores[m]) for m in clusters]
    models = cheapest_models(hard, soft, list(variable.values()), slack)
    first = next(models)
    value = sum(price) - first[0]
    covers = (chosen for _, chosen in chain([first], models))
    return Optima(
        value, value, (from_clusters(members(clusters[v - 1]) for v in c) for c in covers)
    )
