"""Groups of axiom names that methods claim together."""

CONSISTENCY = frozenset(
    {"standard-consistency", "refinement-consistency", "inter-edge-consistency"}
)
QUALITY = frozenset(
    {
        "permutation-invariance",
        "scale-invariance",
        "weighted-richness",
        "monotonicity",
        "locality",
        "continuity",
    }
)
