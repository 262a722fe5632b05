"""Searching against the clock, with fresh seeds, larger graphs and drawn parameters."""
