"""Gaussian process regression of the heat map (the paper's equations 3 to 5)."""
