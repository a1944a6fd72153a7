"""The operator's ways into a running mission: RViz's tools, a service, and the console."""
