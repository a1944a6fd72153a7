"""What a team that looks for moving targets is told before it flies."""

import math
from dataclasses import dataclass

from coop_search.core.arrays import Floats
from coop_search.flying.briefing import FlightBriefing
from coop_search.models.motion.flight import Flight
from coop_search.targets.settings import PlannerSettings, RewardSettings, TrackerSettings


@dataclass(frozen=True, kw_only=True)
class Briefing(FlightBriefing):
    """The place and the team, with the settings that every strategy shares."""

    tracker: TrackerSettings
    reward: RewardSettings
    planner: PlannerSettings
    priority: Floats | None = None  # from an operator's marks: a factor on each reward, as [row, column]

    def weighted(self, rewards: Floats, rows: slice = slice(None), columns: slice = slice(None)) -> Floats:
        """Layers of rewards for these cells, with the operator's priority."""
        return rewards if self.priority is None else rewards * self.priority[rows, columns]

    def horizon_reach_m(self, name: str, flight: Flight) -> float:
        """How far from where it is a UAV could see within the planner's horizon."""
        uav = self.team[name]
        top_speed_mps = uav.motion.speed_mps + math.hypot(flight.wind_east_mps, flight.wind_north_mps)
        return (
            uav.sensor.radius_m
            + uav.sensor.ahead_m
            + top_speed_mps * self.planner.lookahead_steps * self.plan_period_s
        )
