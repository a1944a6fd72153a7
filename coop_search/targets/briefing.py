"""What a team that looks for moving targets is told before it flies."""

import math
from dataclasses import dataclass

from coop_search.flying.briefing import FlightBriefing
from coop_search.models.motion.flight import Flight
from coop_search.targets.settings import PlannerSettings, RewardSettings, TrackerSettings


@dataclass(frozen=True, kw_only=True)
class Briefing(FlightBriefing):
    """The place and the team, with the settings that every strategy shares."""

    tracker: TrackerSettings
    reward: RewardSettings
    planner: PlannerSettings

    def horizon_reach_m(self, name: str, flight: Flight) -> float:
        """How far from where it is a UAV could see within the planner's horizon."""
        uav = self.team[name]
        top_speed_mps = uav.motion.speed_mps + math.hypot(flight.wind_east_mps, flight.wind_north_mps)
        return (
            uav.sensor.radius_m
            + uav.sensor.ahead_m
            + top_speed_mps * self.planner.lookahead_steps * self.plan_period_s
        )
