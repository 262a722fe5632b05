"""The register of axioms. Each group lists its own."""

from ...methods.errors import unknown
from . import centres, graph, implementation, quality
from .axiom import Axiom

AXIOMS: dict[str, Axiom] = {
    axiom.name: axiom
    for group in (graph, quality, centres, implementation)
    for axiom in group.AXIOMS
}


def named(name: str) -> Axiom:
    if name.lower() not in AXIOMS:
        raise unknown("axiom", name, AXIOMS)
    return AXIOMS[name.lower()]
