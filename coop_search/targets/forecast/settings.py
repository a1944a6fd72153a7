"""The settings of the `forecast` strategy."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pydantic import Field

from coop_search.core.strategy_settings import StrategySettings

if TYPE_CHECKING:
    from coop_search.models.site.density_prior import DensityPrior
    from coop_search.targets.briefing import Briefing


class ForecastOptions(NamedTuple):
    """The settings, with the prior that they name."""

    exploring: float
    max_idle_s: float | None
    prior: "DensityPrior | None"


class ForecastSettings(StrategySettings):
    """How much `forecast` explores, and what it knows beforehand."""

    section = "forecast"

    exploring: float = Field(
        1.0,
        ge=0,
        le=1000,
        description="Weight of a better map against keeping targets in view; 0 ignores the map",
    )
    max_idle_s: float | None = Field(
        None, gt=0, le=1e6, description="Longest time that any cell may go unseen; by default no limit"
    )
    file: Path | None = Field(
        None, description="Prior: an earlier mission's map.csv, or roads as .osm, .osm.pbf or .net.xml"
    )

    def load(self, briefing: "Briefing") -> ForecastOptions:
        prior = None
        if self.max_idle_s:
            from coop_search.targets.forecast.idle import check_idle_limit

            check_idle_limit(briefing, self.max_idle_s)
        if self.file:
            from coop_search.formats.prior_file import read_prior

            prior = read_prior(self.file, briefing.grid, briefing.inside, briefing.origin)
        return ForecastOptions(self.exploring, self.max_idle_s, prior)
