"""The simplest kind of UAV strategy: one function that gives a waypoint for one UAV.

It runs where the maps are, in the reward map's node. Each UAV's window holds its waypoint.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from inspect import Parameter, signature
from itertools import groupby
from typing import Any, ClassVar

import numpy as np
from pydantic import create_model

from coop_search.core.arrays import Floats
from coop_search.core.errors import CoopSearchError, SettingError
from coop_search.core.strategy_settings import StrategySettings
from coop_search.flying.follower import Trip
from coop_search.flying.messages import Plan
from coop_search.models.motion.flight import Flight
from coop_search.targets.briefing import Briefing
from coop_search.targets.counting import CountingModel
from coop_search.targets.messages import Rewards, RewardWindow, VehicleFlight
from coop_search.targets.situation import Member, Situation
from coop_search.targets.strategy import News, UavStrategy
from coop_search.targets.tracking.team import TrackMerger

PLANNED_MOVES = 3


@cache
def waypoint_strategy(choose: Callable[..., Any]) -> UavStrategy:
    """The function's parameters after the first are its settings, in a section of its name."""
    fields: dict[str, Any] = {}
    for each in list(signature(choose, eval_str=True).parameters.values())[1:]:
        if each.default is Parameter.empty:
            raise SettingError("strategy", f"{choose.__name__} has no default for {each.name}; give it one")
        usual = {int: int | float, type(None): Any}.get(type(each.default), type(each.default))
        fields[each.name] = usual if each.annotation is Parameter.empty else each.annotation, each.default
    section: Any = ClassVar[str], choose.__name__.strip("<>").lower()
    kind = create_model(f"{choose.__name__}_settings", __base__=StrategySettings, section=section, **fields)
    return UavStrategy(partial(WaypointChooser, choose), WaypointPlanner, kind if fields else None)


class WaypointChooser(CountingModel):
    """Asks the function for each UAV in turn."""

    def __init__(self, choose: Callable[..., Any], briefing: Briefing, settings: Any = ()) -> None:
        super().__init__(briefing)
        self.figures: dict[str, float] = {}
        self._choose, self._memory = partial(choose, **dict(settings)), dict[Any, Any]()
        self._merger = TrackMerger(briefing.tracker.coast_s)
        self._waypoints_m: dict[str, Floats] = {}
        self.rebrief(briefing)

    def rebrief(self, briefing: Briefing) -> None:
        super().rebrief(briefing)
        self._cells_m = briefing.grid.centres_m()[briefing.inside]

    def learn(self, now_s: float, news: News) -> None:
        super().learn(now_s, news)
        steps = [list(each) for _, each in groupby(news.updates, lambda update: update.header.stamp_s)]
        for updates in steps[:-1]:
            self._merger.merge(updates)
        self._tracks = self._merger.merge(self.updates)

    def windows(self, team: Sequence[VehicleFlight]) -> list[RewardWindow]:
        members = [self._member(*each) for each in team]
        shared = self._tracks, self._cells_m, self.heat, self.briefing, self._memory, self.figures
        for index, uav in enumerate(members):
            chosen = self._choose(
                Situation(self.now_s, uav, (*members[:index], *members[index + 1 :]), *shared)
            )
            if chosen is not None:
                self._waypoints_m[uav.name] = _checked_m(chosen)
                members[index] = self._member(*team[index])
        return [RewardWindow(0, 0, 1, 2, uav.waypoint_m.copy()) for uav in members]

    def _member(self, name: str, flight: Flight) -> Member:
        position_m, radius_m = np.array(flight[:2]), self.briefing.team[name].sensor.radius_m
        return Member(name, position_m, flight, radius_m, self._waypoints_m.setdefault(name, position_m))


class WaypointPlanner:
    """Leads each UAV round any no-fly zone, to the nearest point to its waypoint that it can reach."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing

    def plan(self, now_s: float, rewards: Rewards) -> list[Plan]:
        return [
            Trip(self._briefing, self._briefing.team[name], window.values, flight).plan(
                now_s, flight, PLANNED_MOVES
            )
            for (name, flight), window in zip(rewards.team, rewards.windows, strict=True)
        ]


def _checked_m(chosen: Any) -> Floats:
    waypoint_m = np.array(chosen)
    if waypoint_m.shape != (2,) or waypoint_m.dtype.kind not in "iuf" or not np.isfinite(waypoint_m).all():
        raise CoopSearchError(
            f"the strategy gave the waypoint {chosen!r:.80}; give x and y in metres, or None"
        )
    return waypoint_m.astype(float)
