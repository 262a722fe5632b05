"""The six axioms of van Laarhoven and Marchiori, for quality functions."""

from ..axiom import Axiom
from .continuity import Continuity
from .monotonicity import Monotonicity
from .permutation import PermutationInvariance
from .preference import Locality, ScaleInvariance
from .richness import WeightedRichness

AXIOMS: tuple[Axiom, ...] = (
    PermutationInvariance(),
    ScaleInvariance(),
    WeightedRichness(),
    Monotonicity(),
    Locality(),
    Continuity(),
)
