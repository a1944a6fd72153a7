"""Road traffic driven by SUMO."""
