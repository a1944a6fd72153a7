"""The UAV strategies, by name."""

from inspect import isfunction

from coop_search.core.errors import SettingError
from coop_search.core.plugins import find_plugin
from coop_search.core.policy import Policy
from coop_search.targets.forecast.model import ForecastRewards
from coop_search.targets.forecast.planner import TourPlanner
from coop_search.targets.forecast.settings import ForecastSettings
from coop_search.targets.gp.settings import GpSettings
from coop_search.targets.paper_rewards import GpRewards, HeatMapRewards, UniformRewards
from coop_search.targets.planning.joint import JointRollout
from coop_search.targets.planning.lane_claims import lawnmower
from coop_search.targets.policy import strategy_of
from coop_search.targets.strategy import UavStrategy
from coop_search.targets.waypoints import waypoint_strategy

UNIFORM = UavStrategy(UniformRewards, JointRollout, heeds_marks=True)
HEATMAP = UavStrategy(HeatMapRewards, JointRollout, heeds_marks=True)
GP = UavStrategy(GpRewards, JointRollout, GpSettings, heeds_marks=True)
FORECAST = UavStrategy(ForecastRewards, TourPlanner, ForecastSettings, heeds_marks=True)
LAWNMOWER = UavStrategy(UniformRewards, lawnmower)

STRATEGIES = {
    "uniform": f"{__name__}:UNIFORM",
    "heatmap": f"{__name__}:HEATMAP",
    "gp": f"{__name__}:GP",
    "forecast": f"{__name__}:FORECAST",
    "lawnmower": f"{__name__}:LAWNMOWER",
    "chaser": "coop_search.targets.chaser:chaser",
}


def find_strategy(name: str) -> UavStrategy:
    strategy = find_plugin(name, STRATEGIES, "coop_search.uav_strategies")
    if isinstance(strategy, Policy):
        return strategy_of(strategy)
    if isfunction(strategy):
        return waypoint_strategy(strategy)
    if not isinstance(strategy, UavStrategy):
        raise SettingError(
            "strategy",
            f"{name} is not a UavStrategy; define a function that gives waypoints, "
            "or UavStrategy(rewards, planner)",
        )
    return strategy
