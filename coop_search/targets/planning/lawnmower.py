"""The blind baseline: parallel lanes that cover the area, shared among the team and flown repeatedly."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from shapely import ops

from coop_search.core.arrays import Bools, Floats
from coop_search.core.compiled import compiled
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.route import Route
from coop_search.models.site.grid import Grid, footprint_cells
from coop_search.models.site.routes import Router, nearest_router
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import Plan, Rewards, VehicleFlight
from coop_search.targets.planning.follower import RouteFollower
from coop_search.targets.planning.lanes import lanes_over, parts_near, sweep_m
from coop_search.targets.planning.moves import MoveGenerator

PLANNED_PERIODS = 10
STALLED_SHARE = 0.9  # if this much of what was left is still left after a stretch, it cannot be swept
DONE_SHARE = 0.005  # of the area


class Lawnmower:
    """Each UAV flies its share of the lanes in a loop, whatever is seen.

    When a UAV leaves or joins, the ground that this round has not swept is shared out again. So it is when one
    ends its share, unless the shares were a whole round of equal lanes.
    """

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        nimblest = min(
            briefing.team.values(), key=lambda uav: uav.motion.turn_radius_m() + uav.fence.margin_m
        )
        self._regions = briefing.airspace_of(nimblest)
        self._followers: dict[str, RouteFollower] = {}
        self._ends_m: dict[str, float] = {}  # how far along its route each share ends, unless it is a loop
        self._places_m: dict[str, tuple[float, float]] = {}
        self._unswept = briefing.inside.copy()
        self._shared_cells = briefing.grid.size
        self._team: set[str] | None = None

    def plan(self, now_s: float, rewards: Rewards) -> list[Plan]:
        team = {member.vehicle for member in rewards.team}
        has_ended = any(self._followers[name].progress_m >= end_m for name, end_m in self._ends_m.items())
        if team != self._team or has_ended:
            self._share_out(rewards.team, has_ended)
        self._team = team
        self._note_swept(rewards.team)
        ticks = PLANNED_PERIODS * self._briefing.steps_per_plan
        return [
            self._followers[name].plan(now_s, flight, ticks)._replace(blind=True)
            for name, flight in rewards.team
        ]

    def _note_swept(self, team: Sequence[VehicleFlight]) -> None:
        before_m, self._places_m = self._places_m, {name: flight[:2] for name, flight in team}
        for name, place_m in self._places_m.items():
            radius_m = self._briefing.team[name].sensor.radius_m
            _sweep(self._briefing.grid, self._unswept, before_m.get(name, place_m), place_m, radius_m)

    def _share_out(self, team: Sequence[VehicleFlight], has_ended: bool) -> None:
        briefing, left = self._briefing, int(self._unswept.sum())
        if left < DONE_SHARE * briefing.inside.sum() or (
            has_ended and left > STALLED_SHARE * self._shared_cells
        ):
            self._unswept = briefing.inside.copy()
        self._shared_cells = int(self._unswept.sum())
        is_whole = self._shared_cells == briefing.inside.sum() and not briefing.transit
        unswept = None if is_whole else KDTree(briefing.grid.centres_m()[self._unswept])

        self._followers, self._ends_m = {}, {}
        homes = [nearest_router(self._regions, member.flight[:2]) for member in team]
        for home in dict.fromkeys(homes):
            self._share_region(
                [member for member, at in zip(team, homes, strict=True) if at is home], unswept
            )

    def _share_region(self, team: Sequence[VehicleFlight], unswept: KDTree | None) -> None:
        """Each UAV takes a stretch of the sweep that it would fly alone. The stretches take equally long."""
        uavs = [self._briefing.team[name] for name, _ in team]
        airspaces = [
            nearest_router(self._briefing.airspace_of(uav), each.flight[:2])
            for uav, each in zip(uavs, team, strict=True)
        ]
        kinds = [
            (airspace, self._swath_m(uav.name), uav.motion.turn_radius_m() + uav.fence.margin_m)
            for uav, airspace in zip(uavs, airspaces, strict=True)
        ]
        sweeps = {kind: _sweep_line(*kind, unswept) for kind in set(kinds)}

        places = shapely.points([member.flight[:2] for member in team])
        middles = sweeps[kinds[0]].interpolate((np.arange(len(team)) + 0.5) / len(team), normalized=True)
        order = linear_sum_assignment(shapely.distance(middles[:, None], places))[1]
        rates = np.array([uavs[index].motion.speed_mps * (kinds[index][1] / kinds[0][1]) for index in order])
        for index, cuts in zip(order, pairwise(np.concatenate([[0], np.cumsum(rates)])), strict=True):
            (name, flight), sweep = team[index], sweeps[kinds[index]]
            stretch = ops.substring(sweep, *(sweep.length * cut / rates.sum() for cut in cuts))
            route, end_m = _loop(airspaces[index], flight, shapely.get_coordinates(stretch))
            self._followers[name] = RouteFollower(name, MoveGenerator.of(uavs[index], self._briefing), route)
            if unswept is not None or len(sweeps) > 1:
                self._ends_m[name] = end_m

    def _swath_m(self, name: str) -> float:
        """Neighbours overlap by a cell."""
        radius_m = self._briefing.team[name].sensor.radius_m
        return 2 * max(radius_m - self._briefing.grid.cell_m / 2, radius_m / 2)


def _sweep_line(
    airspace: Router, swath_m: float, border_m: float, unswept: KDTree | None
) -> shapely.LineString:
    lanes_m = lanes_over(airspace.region, swath_m, border_m)
    needed_m = lanes_m if unswept is None else parts_near(lanes_m, unswept, swath_m)
    return shapely.LineString(sweep_m(airspace, needed_m if len(needed_m) else lanes_m))


def _loop(airspace: Router, flight: Flight, stretch_m: Floats) -> tuple[Route, float]:
    """To the stretch's nearer end, and round it for ever. Also how far along that the stretch first ends."""
    if math.dist(flight[:2], stretch_m[-1]) < math.dist(flight[:2], stretch_m[0]):
        stretch_m = stretch_m[::-1]
    approach_m = airspace.route_m(airspace.nearest_m(np.array(flight[:2])), stretch_m[0])
    corners_m = np.vstack([approach_m, stretch_m[1:], airspace.route_m(stretch_m[-1], stretch_m[0])[1:]])
    route = Route.through(corners_m, len(approach_m) - 1)
    return route, float(route.along_m[len(approach_m) + len(stretch_m) - 2])


@compiled
def _sweep(
    grid: Grid, unswept: Bools, start_m: tuple[float, float], end_m: tuple[float, float], radius_m: float
) -> None:
    east_m, north_m = end_m[0] - start_m[0], end_m[1] - start_m[1]
    looks = int(3 * math.hypot(east_m, north_m) / radius_m) + 1
    for look in range(1, looks + 1):
        for cell in footprint_cells(
            grid, start_m[0] + east_m * look / looks, start_m[1] + north_m * look / looks, radius_m
        ):
            unswept[cell] = False
