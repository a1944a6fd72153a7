"""What every UAV does, whatever it looks for: it keeps its fence, height and battery, and shares a COP."""
