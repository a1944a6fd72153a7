"""Recordings and weights that ship with the package."""
