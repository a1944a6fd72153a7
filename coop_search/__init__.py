"""Cooperative search with UAVs and ground robots. Start with `coop_search.load("chatsworth").run()`."""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING, Any

from coop_search.core.errors import CoopSearchError, InputError

if TYPE_CHECKING:
    from coop_search.api import Experiment, Run, export, load
    from coop_search.core.policy import Policy

__all__ = ["CoopSearchError", "Experiment", "InputError", "Policy", "Run", "export", "load"]

# colcon generates coop_search.msg in its workspace, which may not be where this file is.
__path__ = extend_path(__path__, __name__)


def __getattr__(name: str) -> Any:
    """The interface loads at first use, so that the command line and the launch files start at once."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("coop_search.core.policy" if name == "Policy" else "coop_search.api"), name)
