"""Cooperative search with UAVs and ground robots."""

from pkgutil import extend_path

# colcon generates coop_search.msg in its workspace, which may not be where this file is.
__path__ = extend_path(__path__, __name__)
