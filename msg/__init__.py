"""The message definitions, installed as coop_search.definitions for recordings."""
