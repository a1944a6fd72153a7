"""Fixed-wing aircraft under ArduPlane or PX4."""
