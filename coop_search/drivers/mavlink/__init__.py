"""Fixed wings and multirotors under ArduPilot or PX4."""
