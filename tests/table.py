"""Table 1 of Willson and Warnow, and the size of each failure's smallest case."""

AXIOMS = [
    "richness",
    "standard-consistency",
    "refinement-consistency",
    "inter-edge-consistency",
    "connectivity",
    "pair-of-cliques",
    "fixed-point",
]
LIMIT_AXIOMS = {"connectivity", "pair-of-cliques"}

_ROWS = {
    "components": "++++--+",
    "nodes": "-++++-+",
    "cpm": "+++++++",
    "modularity": "+------",
    "ikc": "-------",
    "ikc-no-mod": "+--+--+",
}

VERDICTS = {
    (method, axiom): "unrefuted"
    if mark == "+"
    else "persistent"
    if axiom in LIMIT_AXIOMS
    else "refuted"
    for method, row in _ROWS.items()
    for axiom, mark in zip(AXIOMS, row, strict=True)
}

#: Nodes and edges, which test_minimality.py derives again by brute force.
SMALLEST = {
    ("modularity", "standard-consistency"): (5, 4),
    ("modularity", "refinement-consistency"): (6, 6),
    ("modularity", "inter-edge-consistency"): (6, 8),
    ("modularity", "fixed-point"): (7, 5),
    ("ikc", "standard-consistency"): (4, 3),
    ("ikc", "refinement-consistency"): (4, 3),
    ("ikc", "inter-edge-consistency"): (4, 3),
    ("ikc", "fixed-point"): (4, 2),
    ("ikc-no-mod", "standard-consistency"): (4, 3),
    ("ikc-no-mod", "refinement-consistency"): (6, 6),
}
