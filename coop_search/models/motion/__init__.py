"""How vehicles move."""
