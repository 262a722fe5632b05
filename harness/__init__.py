"""Axioms, and the search for cases that break them."""
