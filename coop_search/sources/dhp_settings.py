"""The settings of `dhp` and `dhp-paper`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import Field

from coop_search.core.strategy_settings import StrategySettings

if TYPE_CHECKING:
    from coop_search.formats.weights_file import Weights


class DhpOptions(NamedTuple):
    """The settings, with the weights that they name."""

    weights: "Weights | None"  # by default the bundled
    min_pace: float = 0.0


class DhpSettings(StrategySettings):
    """Which networks steer, and how slowly they may drive."""

    section = "dhp"

    file: Path | None = Field(
        None, description="Weights made by `coop-search train`; by default the bundled ones"
    )
    min_pace: float = Field(
        0.0,
        ge=0,
        le=1,
        description="Minimum share of top speed at which dhp drives a robot, in fields other than gas",
    )

    def load(self, briefing: Any) -> DhpOptions:
        from coop_search.sources.networks import read_networks

        return DhpOptions(read_networks(self.file) if self.file else None, self.min_pace)
