"""The settings of the strategy `rescue`."""

from pydantic import Field

from coop_search.core.strategy_settings import StrategySettings


class RescueSettings(StrategySettings):
    """How hard the planner tries."""

    section = "rescue"

    effort: float = Field(1.0, ge=0.01, le=100, description="Scales the time spent optimising the routes")
