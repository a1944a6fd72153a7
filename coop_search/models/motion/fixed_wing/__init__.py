"""A fixed-wing aircraft: its turns, the circles that keep it within the fence, and its guidance."""
