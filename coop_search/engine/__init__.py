"""The description of a mission's graph, and the host that runs it in one process."""
