"""Settings that a strategy declares for itself."""

from collections.abc import Callable
from inspect import signature
from typing import Any, ClassVar, TypeVar

from coop_search.core.settings import Settings

Built = TypeVar("Built")


class StrategySettings(Settings):
    """A section that scenario files, --set and --sweep accept wherever the strategy is chosen."""

    section: ClassVar[str]  # its key; by convention the strategy's name

    def load(self, briefing: Any) -> Any:
        """What the strategy is given. Override it to read files once, or to refuse values before the run."""
        return self


def build(part: Callable[..., Built], *arguments: Any, settings: Any) -> Built:
    """Make a strategy or a part of one. It gets the strategy's settings if it has a parameter `settings`."""
    wants_them = settings is not None and "settings" in signature(part).parameters
    return part(*arguments, settings=settings) if wants_them else part(*arguments)
