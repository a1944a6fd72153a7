"""The blind baseline: parallel lanes that cover the area, shared among the team and flown repeatedly."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import scipy
import shapely
from shapely import ops

from coop_search.flying.briefing import Uav
from coop_search.flying.follower import RouteFollower
from coop_search.flying.lanes import lane_angle_deg, lanes_m, sweep_m
from coop_search.flying.messages import Plan
from coop_search.flying.moves import MoveGenerator
from coop_search.models.motion.route import Route
from coop_search.models.site.routes import Router, nearest_router
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import Rewards, VehicleFlight

PLANNED_PERIODS = 10


class Lawnmower:
    """Each UAV flies its share of the lanes in a loop, whatever is seen. All have the same swath."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        widest = max(briefing.team.values(), key=lambda uav: uav.motion.turn_radius_m() + uav.fence.margin_m)
        self._border_m = widest.motion.turn_radius_m() + widest.fence.margin_m
        self._regions = briefing.airspace_of(widest)
        self._followers: dict[str, RouteFollower] = {}

    def plan(self, now_s: float, rewards: Rewards) -> list[Plan]:
        if self._followers.keys() != {member.vehicle for member in rewards.team}:
            self._share_out(rewards.team)
        ticks = PLANNED_PERIODS * self._briefing.steps_per_plan
        return [
            self._followers[name].plan(now_s, flight, ticks)._replace(blind=True)
            for name, flight in rewards.team
        ]

    def _share_out(self, team: Sequence[VehicleFlight]) -> None:
        self._followers = {}
        homes = [nearest_router(self._regions, member.flight[:2]) for member in team]
        for home in dict.fromkeys(homes):
            self._share_region(home, [member for member, at in zip(team, homes, strict=True) if at is home])

    def _share_region(self, airspace: Router, team: Sequence[VehicleFlight]) -> None:
        """Cut the sweep into stretches that take equally long, and close each into a loop."""
        briefing = self._briefing
        width_m = swath_m(briefing, briefing.team[team[0].vehicle])
        lanes = lanes_m(airspace.region, lane_angle_deg(airspace.region), width_m, self._border_m)
        sweep = shapely.LineString(sweep_m(airspace, lanes))

        places = shapely.points([member.flight[:2] for member in team])
        middles = sweep.interpolate((np.arange(len(team)) + 0.5) / len(team), normalized=True)
        order = scipy.optimize.linear_sum_assignment(shapely.distance(middles[:, None], places))[1]
        speeds_mps = np.array([briefing.team[team[index].vehicle].motion.speed_mps for index in order])
        cuts_m = sweep.length * np.concatenate([[0], np.cumsum(speeds_mps)]) / speeds_mps.sum()
        for index, (start_m, end_m) in zip(order, pairwise(cuts_m), strict=True):
            name, flight = team[index]
            stretch_m = shapely.get_coordinates(ops.substring(sweep, start_m, end_m))
            if math.dist(flight[:2], stretch_m[-1]) < math.dist(flight[:2], stretch_m[0]):
                stretch_m = stretch_m[::-1]
            approach_m = airspace.route_m(airspace.nearest_m(np.array(flight[:2])), stretch_m[0])
            corners_m = np.vstack(
                [approach_m, stretch_m[1:], airspace.route_m(stretch_m[-1], stretch_m[0])[1:]]
            )
            mover = MoveGenerator.of(briefing.team[name], briefing)
            self._followers[name] = RouteFollower(name, mover, Route.through(corners_m, len(approach_m) - 1))


def swath_m(briefing: Briefing, uav: Uav) -> float:
    """The distance between its lanes, which overlap by a cell."""
    return 2 * max(uav.sensor.radius_m - briefing.grid.cell_m / 2, uav.sensor.radius_m / 2)
