"""What RViz shows, drawn from the recorder."""
