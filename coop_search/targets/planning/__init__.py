"""Choosing where to fly."""
