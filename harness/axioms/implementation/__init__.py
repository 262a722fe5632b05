"""Checks on implementations, and traits that a method may claim."""

from ..axiom import Axiom

AXIOMS: tuple[Axiom, ...] = ()
