"""Scoring and pictures of the UAV search."""
