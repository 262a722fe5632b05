"""Exact solvers. They see integers only, and know nothing of graphs or objectives."""
