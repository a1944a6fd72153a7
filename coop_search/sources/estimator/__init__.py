"""From readings to a belief about the sources. Lengths with no unit in their name are in sides."""
