"""Checks on methods that place centres."""

from ..axiom import Axiom
from .vertex_optimality import VertexOptimality

AXIOMS: tuple[Axiom, ...] = (VertexOptimality(),)
