"""Where a search happens: its area, its ground, and its place on Earth."""
