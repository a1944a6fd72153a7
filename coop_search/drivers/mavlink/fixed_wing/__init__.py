"""Flying a fixed wing by its bank."""
