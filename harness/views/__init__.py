"""Renderings of results, which are plain data."""
