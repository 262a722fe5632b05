"""Axioms that are plain functions on networkx values: `@axiom`. Start at decorator.py."""
