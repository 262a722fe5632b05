"""Checks on implementations, which every method claims, and traits that a method may claim."""

from ..axiom import Axiom
from .faults import NoCrash, Terminates, ValidPartition
from .invariance import LabelInvariance, WeightScaleInvariance
from .purity import Deterministic, InputUnchanged
from .traits import ConnectedClusters, Optimal, ReportedScore

AXIOMS: tuple[Axiom, ...] = (
    Terminates(),
    NoCrash(),
    ValidPartition(),
    Deterministic(),
    InputUnchanged(),
    ConnectedClusters(),
    LabelInvariance(),
    WeightScaleInvariance(),
    ReportedScore(),
    Optimal(),
)
