"""The source search as an experiment."""
