"""The coop-search command: parse, call, print."""
