"""From a goal to a speed and a turn rate, within the turn limit, the area, the walls and the separation."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from coop_search.core.settings import Point
from coop_search.models.site.cell_mask import stretch_end
from coop_search.models.site.floor_plan import FloorPlan
from coop_search.sources.briefing import SourceBriefing

PIVOT_ABOVE_RAD = math.radians(15)  # a robot that still points this far off its course turns on the spot
# Tried when a peer is in the way. Keeping to the right lets two robots pass each other.
SWERVES_RAD = tuple(math.radians(degrees) for degrees in (-20, 20, -40, 40, -60, 60, -80, 80, -95))
SWERVE_CREDIT = 0.3  # of a sideways move, against 1 for progress


class Peer(NamedTuple):
    """Another robot, which is within `doubt_m` of this place."""

    place_m: Point
    doubt_m: float


class Wall(NamedTuple):
    """A line not to be crossed. Its outward unit normal is known to within `spread_rad`."""

    normal_east: float
    normal_north: float
    distance_m: float
    spread_rad: float = 0.0


def drive(
    briefing: SourceBriefing, here_m: Point, heading_rad: float, goal_m: Point, peers: Sequence[Peer]
) -> tuple[float, float]:
    """The speed and turn rate to hold for one step."""
    goal_m = _waypoint_m(briefing.floor, here_m, goal_m) if briefing.floor else goal_m
    east_m, north_m = goal_m[0] - here_m[0], goal_m[1] - here_m[1]
    wanted_m = min(math.hypot(east_m, north_m), briefing.stride_m)
    if wanted_m < 1e-9 * briefing.side_m:
        return 0.0, 0.0
    peer_walls = _peer_walls(here_m, peers, briefing.separation_m)
    walls = _edge_walls(briefing, here_m) + peer_walls
    course_rad = math.atan2(north_m, east_m)

    def step_m(course_rad: float) -> float:
        length_m = min(wanted_m, _free_m(walls, course_rad))
        return _floor_free_m(briefing.floor, here_m, course_rad, length_m) if briefing.floor else length_m

    if _free_m(peer_walls, course_rad) < wanted_m:
        course_rad += max(
            (0.0, *SWERVES_RAD),
            key=lambda swerve: (
                step_m(course_rad + swerve) * (math.cos(swerve) + SWERVE_CREDIT * (swerve < 0))
            ),
        )
    error_rad = math.remainder(course_rad - heading_rad, math.tau)
    limit_rad = briefing.max_turn_radps * briefing.step_s
    turn_rad = min(max(error_rad, -limit_rad), limit_rad)
    if abs(error_rad - turn_rad) > PIVOT_ABOVE_RAD:
        return 0.0, turn_rad / briefing.step_s
    return step_m(heading_rad + turn_rad) / briefing.step_s, turn_rad / briefing.step_s


def _waypoint_m(floor: FloorPlan, here_m: Point, goal_m: Point) -> Point:
    """A robot that has strayed too near a wall first backs off. One that seems to be beyond it stands."""
    if floor.is_reachable(here_m):
        route_m = floor.route_m(here_m, goal_m).tolist()
        x_m, y_m = next((each for each in route_m if math.dist(each, here_m) > floor.cell_m / 100), here_m)
        return x_m, y_m
    x_m, y_m = floor.nearest_m(here_m).tolist()
    return (x_m, y_m) if math.dist(here_m, (x_m, y_m)) <= floor.berth_m + floor.cell_m else here_m


def _floor_free_m(floor: FloorPlan, here_m: Point, course_rad: float, length_m: float) -> float:
    """How much of a step can be driven without leaving the reachable floor."""
    line = floor.reachable, float(here_m[0]), float(here_m[1]), math.cos(course_rad), math.sin(course_rad)
    entered_m = stretch_end(*line, 0.0, length_m, False)
    left_m = stretch_end(*line, entered_m, length_m, True)
    if left_m < length_m:
        return max(left_m - floor.cell_m / 1000, 0.0)
    return length_m


def _edge_walls(briefing: SourceBriefing, here_m: Point) -> list[Wall]:
    (west_m, south_m, east_m, north_m), (x_m, y_m) = briefing.bounds_m, here_m
    return [
        Wall(-1, 0, x_m - west_m),
        Wall(0, -1, y_m - south_m),
        Wall(1, 0, east_m - x_m),
        Wall(0, 1, north_m - y_m),
    ]


def _peer_walls(here_m: Point, peers: Sequence[Peer], separation_m: float) -> list[Wall]:
    """A buffered Voronoi cell: each of two robots may use half of the slack between them.

    Each wall holds wherever the peer is within its doubt, which must not reach this robot.
    """
    walls = []
    for (x_m, y_m), doubt_m in peers:
        east_m, north_m = x_m - here_m[0], y_m - here_m[1]
        if distance_m := math.hypot(east_m, north_m):
            slack_m, spread_rad = distance_m - doubt_m - separation_m, math.asin(doubt_m / distance_m)
            walls.append(Wall(east_m / distance_m, north_m / distance_m, slack_m / 2, spread_rad))
    return walls


def _free_m(walls: Sequence[Wall], course_rad: float) -> float:
    """How far a course runs before it meets a wall."""
    east, north = math.cos(course_rad), math.sin(course_rad)
    free_m = math.inf
    for normal_east, normal_north, distance_m, spread_rad in walls:
        closing = east * normal_east + north * normal_north
        if spread_rad:
            closing = math.cos(max(math.acos(min(max(closing, -1), 1)) - spread_rad, 0))
        if closing > 1e-12:
            free_m = min(free_m, max(distance_m, 0.0) / closing)
    return free_m
