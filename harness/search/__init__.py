"""The search for counterexamples: replay, walk, draw and shrink."""
