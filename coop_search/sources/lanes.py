"""The lanes of one step: the routes of robots that have the right of way, and of those that clear them."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.site.floor_plan import FloorPlan
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.refuge import distances_to_lanes, legs_of, way_to_refuge

WIDTH_SEPARATIONS = 1.15  # from the middle of a lane to its edge
AHEAD_SEPARATIONS = 4.0  # a lane is cleared this far ahead, and two strides more


class Lanes:
    """A robot in a lane drives to the nearest place beside it, along a lane of its own. Those beside it wait.

    Robots are rows of `places_m`. Each is directed once, so an earlier lane goes before a later one.
    """

    def __init__(self, briefing: SourceBriefing, floor: FloorPlan, places_m: Floats, goals_m: Floats) -> None:
        self.goals_m = goals_m.copy()
        self.directed: list[int] = []
        self.cornered: tuple[int, Floats] | None = None  # a robot, and a refuge that others bar it from
        self._floor, self._places_m = floor, places_m
        self._separation_m, self._stride_m = briefing.separation_m, briefing.stride_m
        self._width_m = WIDTH_SEPARATIONS * briefing.separation_m
        self._legs_m = np.empty((0, 4))

    def open(self, robot: int, refuge_m: Floats | None) -> bool:
        """Clear the way to the robot's refuge, or else to its goal. False if it is clear of all others."""
        here_m, beside_m = self._places_m[robot], self._width_m + self._stride_m
        ahead_m = AHEAD_SEPARATIONS * self._separation_m + 2 * self._stride_m
        ranges_m = np.hypot(*(self._places_m - here_m).T)
        others = [other for other in ranges_m.argsort().tolist() if other != robot]
        if refuge_m is None and not (ranges_m[others] < ahead_m + beside_m).any():
            return False
        route_m = self._floor.route_m(here_m, self.goals_m[robot] if refuge_m is None else refuge_m)
        cleared_m = legs_of(route_m, ahead_m)
        gaps_m = distances_to_lanes(self._places_m[others], cleared_m)
        is_blocked = ((gaps_m < self._separation_m) & (ranges_m[others] < beside_m)).any()
        self._direct(robot, here_m if is_blocked else route_m[-1], route_m)
        while in_lane := self._within(self._width_m, cleared_m, others):
            way_m = self._way_out(in_lane[0], route_m)
            self._direct(in_lane[0], way_m[1], way_m)
            cleared_m = np.vstack([cleared_m, legs_of(way_m)])
        for other in self._within(beside_m, cleared_m, others):
            self._direct(other, self._places_m[other], self._places_m[[other]])
        return True

    def _direct(self, robot: int, goal_m: Floats, lane_m: Floats) -> None:
        self.goals_m[robot], self._legs_m = goal_m, np.vstack([self._legs_m, legs_of(lane_m)])
        self.directed.append(robot)

    def _within(self, width_m: float, legs_m: Floats, robots: list[int]) -> list[int]:
        """Of those that are not directed yet."""
        free = [robot for robot in robots if robot not in self.directed]
        return np.compress(distances_to_lanes(self._places_m[free], legs_m) < width_m, free).tolist()

    def _way_out(self, robot: int, lane_m: Floats) -> Floats:
        """A robot whose own goal is in the lane would be shut off from it, so it avoids the lane's end."""
        here_m, nothing_m = self._places_m[robot], np.empty((0, 2))
        returns = distances_to_lanes(self.goals_m[[robot]], legs_of(lane_m)).item() < self._separation_m
        for shut_m in (lane_m[-1:], nothing_m) if returns else (nothing_m,):
            peers_m = np.vstack([self._places_m[self.directed], shut_m])
            way_m = way_to_refuge(
                self._floor, here_m, peers_m, self._separation_m, self._legs_m, self._width_m
            )
            if way_m is not None:
                return way_m
            way_m = way_to_refuge(
                self._floor, here_m, shut_m, self._separation_m, self._legs_m, 2 * self._width_m
            )
            if way_m is not None:
                self.cornered = self.cornered or (robot, way_m[-1])
                break
        return np.array([here_m, here_m])
