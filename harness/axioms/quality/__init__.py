"""The six axioms of van Laarhoven and Marchiori, for quality functions."""

from ..axiom import Axiom

AXIOMS: tuple[Axiom, ...] = ()
