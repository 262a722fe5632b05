"""The committed corpus of counterexamples, which ships with the package."""
