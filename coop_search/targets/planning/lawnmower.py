"""The blind baseline: parallel lanes that cover the area, shared among the team and flown repeatedly."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment
from shapely import affinity, ops
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Floats
from coop_search.flying.briefing import Uav
from coop_search.flying.follower import RouteFollower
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
        sweep = shapely.LineString(_sweep_m(airspace, width_m, self._border_m))

        places = shapely.points([member.flight[:2] for member in team])
        middles = sweep.interpolate((np.arange(len(team)) + 0.5) / len(team), normalized=True)
        order = linear_sum_assignment(shapely.distance(middles[:, None], places))[1]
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


def lane_angle_deg(region: BaseGeometry) -> float:
    """Along the region's longer side."""
    corners_m = shapely.get_coordinates(shapely.oriented_envelope(region))
    east_m, north_m = max(np.diff(corners_m[:3], axis=0), key=lambda side_m: round(math.hypot(*side_m), 3))
    return math.degrees(math.atan2(north_m, east_m))


def _sweep_m(airspace: Router, swath_m: float, border_m: float) -> Floats:
    """One path through all the lanes, going on each time to the nearest end of a lane not yet flown."""
    lanes_m = _lanes_m(airspace.region, swath_m, border_m)
    legs_m = [lanes_m[0]]
    lanes_m = lanes_m[1:]
    while len(lanes_m):
        gaps_m = np.linalg.norm(lanes_m - legs_m[-1][-1], axis=2)
        lane, end = np.unravel_index(gaps_m.argmin(), gaps_m.shape)
        legs_m += [airspace.route_m(legs_m[-1][-1], lanes_m[lane, end])[1:], lanes_m[lane, [1 - end]]]
        lanes_m = np.delete(lanes_m, lane, axis=0)
    return np.vstack(legs_m)


def _lanes_m(region: BaseGeometry, swath_m: float, border_m: float) -> Floats:
    """Lanes along the region's longer side, as [lane, end, x or y]. They also cover the border around it."""
    angle_deg = lane_angle_deg(region)
    level = affinity.rotate(region, -angle_deg, origin=(0, 0))
    west_m, south_m, east_m, north_m = level.bounds
    width_m = north_m - south_m + 2 * border_m
    count = math.ceil(width_m / swath_m)
    offsets_m = np.clip(
        south_m - border_m + (np.arange(count) + 0.5) * width_m / count, south_m + 0.1, north_m - 0.1
    )
    lines = shapely.MultiLineString([[(west_m, y_m), (east_m, y_m)] for y_m in np.unique(offsets_m)])
    lanes = shapely.get_parts(affinity.rotate(lines.intersection(level), angle_deg, origin=(0, 0)))
    return np.array([shapely.get_coordinates(lane)[[0, -1]] for lane in lanes])
