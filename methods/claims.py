"""Groups of axiom names that methods claim together."""

CONSISTENCY = frozenset(
    {"standard-consistency", "refinement-consistency", "inter-edge-consistency"}
)
