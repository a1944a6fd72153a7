"""The bundled scenarios, installed as coop_search.config."""
