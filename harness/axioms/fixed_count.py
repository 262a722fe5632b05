"""Axioms that say nothing of a score once its number of clusters is fixed."""

from ...methods.method import Method


def because_of_count(method: Method, decided: str | None, vacuous_up_to: int) -> str | None:
    """The reason why an axiom does not apply, if the method's fixed number of clusters is one.

    `decided` says why any fixed number breaks the axiom. Up to `vacuous_up_to` clusters, there are
    no two clusterings for it to compare.
    """
    if not (count := method.fixed_clusters):
        return None
    vacuous = "the axiom has no two clusterings to compare" if count <= vacuous_up_to else None
    reason = decided or vacuous
    return reason and f"it always gives {count} cluster{'s' * (count > 1)}, so {reason}"
