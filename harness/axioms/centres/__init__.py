"""Checks on methods that place centres."""

from ..axiom import Axiom

AXIOMS: tuple[Axiom, ...] = ()
