"""The register of axioms, in the order in which tables show them."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from ...methods.errors import InputError, unknown
from ...methods.outside.loading import function_at
from ...methods.registry import get, is_self_contained
from ..model.results import AGREES_WITH
from .agreement import Agreement
from .axiom import Axiom
from .further import FURTHER
from .graph.connectivity import Connectivity
from .graph.consistency import InterEdgeConsistency, RefinementConsistency, StandardConsistency
from .graph.fixed_point import FixedPoint
from .graph.pair_of_cliques import PairOfCliques
from .graph.richness import Richness
from .implementation.faults import NoCrash, Terminates, ValidPartition
from .implementation.invariance import LabelInvariance, WeightScaleInvariance
from .implementation.purity import Deterministic, InputUnchanged
from .implementation.traits import ConnectedClusters, Optimal, ReportedScore
from .own import decorator
from .own.judging import OwnAxiom
from .quality.continuity import Continuity
from .quality.monotonicity import Monotonicity
from .quality.permutation import PermutationInvariance
from .quality.preference import Locality, ScaleInvariance
from .quality.richness import WeightedRichness
from .vertex_optimality import VertexOptimality

#: What every method claims without saying so.
PROMISES = Terminates(), NoCrash(), ValidPartition(), Deterministic(), InputUnchanged()

AXIOMS: dict[str, Axiom] = {
    each.name: each
    for each in (
        Richness(),
        StandardConsistency(),
        RefinementConsistency(),
        InterEdgeConsistency(),
        Connectivity(),
        PairOfCliques(),
        FixedPoint(),
        PermutationInvariance(),
        ScaleInvariance(),
        WeightedRichness(),
        Monotonicity(),
        Locality(),
        Continuity(),
        VertexOptimality(),
        *PROMISES,
        ConnectedClusters(),
        LabelInvariance(),
        WeightScaleInvariance(),
        ReportedScore(),
        Optimal(),
        *FURTHER,
    )
}


#: What stands for an axiom: its name, `file.py:function`, a function, or what `axiom` makes of one.
AxiomLike: TypeAlias = str | Axiom | Callable[..., object]


def named(given: AxiomLike) -> Axiom:
    """A text with a colon imports the code that it names."""
    if isinstance(given, str):
        if given.lower() in AXIOMS:
            given = AXIOMS[given.lower()]
        elif given.startswith(AGREES_WITH):
            given = Agreement(get(given.removeprefix(AGREES_WITH)))
        elif ":" in given or given.endswith(".py"):
            given = function_at(given)
        else:
            raise unknown("axiom", given, AXIOMS)
    found = given if isinstance(given, Axiom) else decorator.axiom(given)
    if isinstance(found, OwnAxiom):
        if not __debug__:
            raise InputError(f"python -O drops assertions, so it cannot check {found.name}")
        if found.origin and (found.name.lower() in AXIOMS or found.name.startswith(AGREES_WITH)):
            # Or its verdicts would pass for those of the built-in axiom.
            return found.renamed(f"{Path(found.origin.source).name}:{found.name}")
    return found


def is_built_in(name: str) -> bool:
    """Whether the axiom with this name in results runs no outside code. Nothing is imported."""
    is_comparison = name.startswith(AGREES_WITH)
    return is_self_contained(name.removeprefix(AGREES_WITH)) if is_comparison else name in AXIOMS
