"""Centres on networks: p-median, sum of squares, PD-clustering and fuzzy c-means.

The models are those of "A foundational perspective for partitional clustering on networks". Edge
weights are lengths, and a centre is a vertex or a point inside an edge.
"""
