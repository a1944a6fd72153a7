"""Models of vehicles, sensors, places and fields. The world has true ones, and searchers assumed ones."""
