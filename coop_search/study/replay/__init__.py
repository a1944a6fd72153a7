"""A finished run as an animation and as a page."""
