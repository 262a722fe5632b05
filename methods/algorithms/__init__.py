"""Methods given as procedures."""
