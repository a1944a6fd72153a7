"""The lawnmower of a team whose swaths differ, who leave for batteries, or who cross between parts.

Lanes cannot be shared out once and for all in such a team. So each UAV claims one at a time, as wide as its
own swath: the one that sweeps most new ground for the distance flown. What it leaves unflown is open again.
"""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Bools, Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.flying.briefing import Uav
from coop_search.flying.follower import RouteFollower
from coop_search.flying.lanes import lane_angle_deg
from coop_search.flying.messages import Plan
from coop_search.flying.moves import MoveGenerator
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.route import Route
from coop_search.models.site.area import Area
from coop_search.models.site.grid import Grid
from coop_search.models.site.routes import Router, nearest_router
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import Rewards
from coop_search.targets.planning.lawnmower import PLANNED_PERIODS, Lawnmower, swath_m

ROWS_PER_SWATH = 7  # of the narrowest
PAUSE_PERIODS = 3.5
MAX_CELLS = 1_000_000
TURN_SWATHS = 2.0  # what beginning a lane costs, besides the turn itself
NEW_SHARES = (0.4, 0.0)  # a lane runs on while more than this much of its width is new; the second mops up


def lawnmower(briefing: Briefing) -> "Lawnmower | LaneClaims":
    team = briefing.team.values()
    is_even = len({uav.sensor.radius_m for uav in team}) == 1 and not any(uav.base for uav in team)
    return Lawnmower(briefing) if is_even and not briefing.transit else LaneClaims(briefing)


@dataclass
class Claim:
    """A lane that a UAV is flying or is on its way to."""

    follower: RouteFollower
    end_m: Floats
    starts_at_m: float  # along the follower's route
    ends_at_m: float
    rows: slice
    columns: Ints  # in the order flown
    was_open: Bools


class LaneClaims:
    """It keeps the open ground on a grid of its own, whose rows run along the lanes."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        shapes = [uav.airspace.shape for uav in briefing.team.values()]
        angle_deg = lane_angle_deg(shapely.union_all(shapes))
        cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
        self._to_map = np.array([[cos, sin], [-sin, cos]])
        level = affinity.rotate(briefing.area.shape, -angle_deg, origin=(0, 0))
        narrowest_m = min(swath_m(briefing, uav) for uav in briefing.team.values())
        cell_m = max(narrowest_m / ROWS_PER_SWATH, math.sqrt(level.envelope.area / MAX_CELLS))
        self._grid = Grid.covering(Area(level), cell_m)
        self._centres_m = (self._grid.centres_m() @ self._to_map).reshape(*self._grid.shape, 2)
        self._inside = self._cells_in(briefing.area.shape)
        self._open = self._inside.copy()
        self._flyable: dict[Router, Bools] = {}
        self._claims: dict[str, Claim] = {}
        self._planned_s = 0.0

    def plan(self, now_s: float, rewards: Rewards) -> list[Plan]:
        # No plans are asked for while the whole team is home, so after a gap nobody is still on a lane.
        has_paused = now_s - self._planned_s > PAUSE_PERIODS * self._briefing.plan_period_s
        self._planned_s, on_lanes = (
            now_s,
            set() if has_paused else {member.vehicle for member in rewards.team},
        )
        for name in sorted(self._claims.keys() - on_lanes):
            self._release(self._claims.pop(name))
        plans, briefing = [], self._briefing
        for name, flight in rewards.team:
            uav, claim = briefing.team[name], self._claims.get(name)
            near_m = uav.motion.lead_m() + uav.motion.speed_mps * briefing.plan_period_s
            if claim is None or claim.follower.progress_m >= claim.ends_at_m - near_m:
                claim = self._claims[name] = self._next_claim(uav, flight, claim)
            plan = claim.follower.plan(now_s, flight, PLANNED_PERIODS * briefing.steps_per_plan)
            plans.append(plan._replace(blind=True))
        return plans

    def _release(self, claim: Claim) -> None:
        flown = max(int((claim.follower.progress_m - claim.starts_at_m) / self._grid.cell_m), 0)
        self._open[claim.rows, claim.columns[flown:]] |= claim.was_open[:, flown:]

    def _next_claim(self, uav: Uav, flight: Flight, last: Claim | None) -> Claim:
        airspace, place_m = nearest_router(self._briefing.airspace_of(uav), flight[:2]), np.array(flight[:2])
        from_m = last.end_m if last else airspace.nearest_m(place_m)
        half_rows = max(int((swath_m(self._briefing, uav) / self._grid.cell_m - 1) / 2 + 1e-6), 0)
        row, first, end = self._best_lane(uav, airspace, from_m, half_rows)
        if row < 0:  # no lane fits, so it waits where it is
            rows, columns, lane_m = slice(0, 0), np.zeros(0, int), np.array([from_m, from_m])
        else:
            rows, columns = slice(max(row - half_rows, 0), row + half_rows + 1), np.arange(first, end)
            if math.dist(from_m, self._centres_m[row, end - 1]) < math.dist(
                from_m, self._centres_m[row, first]
            ):
                columns = columns[::-1]
            lane_m = self._centres_m[row, columns[[0, -1]]]
        was_open = self._open[rows, columns]
        self._open[rows, columns] = False
        legs_m = [
            airspace.route_m(*ends_m)
            for ends_m in ((airspace.nearest_m(place_m), from_m), (from_m, lane_m[0]))
        ]
        route = Route.through(np.vstack([legs_m[0], legs_m[1][1:], lane_m[1]]))
        follower = RouteFollower(uav.name, MoveGenerator.of(uav, self._briefing), route)
        return Claim(follower, lane_m[1], route.along_m[-2], route.along_m[-1], rows, columns, was_open)

    def _best_lane(self, uav: Uav, airspace: Router, from_m: Floats, half_rows: int) -> tuple[int, int, int]:
        """When it can find no open ground, a new round begins."""
        if airspace not in self._flyable:
            self._flyable[airspace] = self._cells_in(airspace.region)
        flyable, grid = self._flyable[airspace], self._grid
        column, row = ((self._to_map @ from_m - grid[:2]) / grid.cell_m - 0.5).tolist()
        turn_cells = (
            TURN_SWATHS * (2 * half_rows + 1) + uav.motion.reversal_s() * uav.motion.speed_mps / grid.cell_m
        )
        for share in NEW_SHARES:
            if (lane := _best_lane(self._open, flyable, half_rows, share, (row, column), turn_cells))[0] >= 0:
                return lane
        self._open |= self._inside & self._cells_in(airspace.region.buffer((half_rows + 1) * grid.cell_m))
        return _best_lane(self._open, flyable, half_rows, 0.0, (row, column), turn_cells)

    def _cells_in(self, shape: BaseGeometry) -> Bools:
        return Area(shape).contains(self._centres_m.reshape(-1, 2)).reshape(self._grid.shape)


@compiled
def _best_lane(
    is_open: Bools,
    flyable: Bools,
    half_rows: int,
    least_share: float,
    place: tuple[float, float],
    turn: float,
) -> tuple[int, int, int]:
    """Its row, first column and end column, or a row of -1. Distances are in cells."""
    rows, columns = is_open.shape
    new = np.zeros(columns, np.int64)  # open cells in the swath
    best = -1, 0, 0
    best_rate = 0.0
    for row in range(-half_rows, rows):
        for column in range(columns):
            if row + half_rows < rows:
                new[column] += is_open[row + half_rows, column]
            if row > half_rows:
                new[column] -= is_open[row - half_rows - 1, column]
        first, gain = 0, 0
        for column in range(columns + 1 if row >= 0 else 0):
            if column < columns and flyable[row, column] and new[column] > least_share * (2 * half_rows + 1):
                gain += new[column]
                continue
            away = math.hypot(row - place[0], min(abs(first - place[1]), abs(column - 1 - place[1])))
            rate = gain / (away + turn + column - first)
            if rate > best_rate:
                best = row, first, column
                best_rate = rate
            first, gain = column + 1, 0
    return best
