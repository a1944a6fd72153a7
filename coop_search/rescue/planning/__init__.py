"""The strategy `rescue`: tours over a lattice for the whole team, then fitted to the map itself."""
