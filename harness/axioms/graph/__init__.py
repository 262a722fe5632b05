"""The seven axioms of Willson and Warnow, for simple unweighted graphs."""

from ..axiom import Axiom
from .connectivity import Connectivity
from .consistency import InterEdgeConsistency, RefinementConsistency, StandardConsistency
from .fixed_point import FixedPoint
from .pair_of_cliques import PairOfCliques
from .richness import Richness

AXIOMS: tuple[Axiom, ...] = (
    Richness(),
    StandardConsistency(),
    RefinementConsistency(),
    InterEdgeConsistency(),
    Connectivity(),
    PairOfCliques(),
    FixedPoint(),
)
