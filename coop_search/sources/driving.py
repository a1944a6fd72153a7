"""From a goal to a speed and a turn rate, within the turn limit, the area and the separation."""

import math
from collections.abc import Sequence

from coop_search.core.settings import Point
from coop_search.core.source_briefing import SourceBriefing

PIVOT_ABOVE_RAD = math.radians(15)  # a robot that still points this far off its course turns on the spot
# Tried when a peer is in the way. Keeping to the right lets two robots pass each other.
SWERVES_RAD = tuple(math.radians(degrees) for degrees in (-20, 20, -40, 40, -60, 60, -80, 80, -95))
SWERVE_CREDIT = 0.3  # of a sideways move, against 1 for progress

Wall = tuple[float, float, float]  # its outward unit normal, east and north, and its distance in metres


def drive(
    briefing: SourceBriefing, here_m: Point, heading_rad: float, goal_m: Point, peers_m: Sequence[Point]
) -> tuple[float, float]:
    """The speed and turn rate to hold for one step."""
    east_m, north_m = goal_m[0] - here_m[0], goal_m[1] - here_m[1]
    wanted_m = min(math.hypot(east_m, north_m), briefing.speed_mps * briefing.step_s)
    if wanted_m < 1e-9 * briefing.side_m:
        return 0.0, 0.0
    peers = _peer_walls(here_m, peers_m, briefing.separation_m)
    walls = _edge_walls(briefing, here_m) + peers
    course_rad = math.atan2(north_m, east_m)
    if _free_m(peers, course_rad) < wanted_m:
        course_rad += max(
            (0.0, *SWERVES_RAD),
            key=lambda swerve: (
                min(wanted_m, _free_m(walls, course_rad + swerve))
                * (math.cos(swerve) + SWERVE_CREDIT * (swerve < 0))
            ),
        )
    error_rad = math.remainder(course_rad - heading_rad, math.tau)
    limit_rad = briefing.max_turn_radps * briefing.step_s
    turn_rad = min(max(error_rad, -limit_rad), limit_rad)
    if abs(error_rad - turn_rad) > PIVOT_ABOVE_RAD:
        return 0.0, turn_rad / briefing.step_s
    return min(wanted_m, _free_m(walls, heading_rad + turn_rad)) / briefing.step_s, turn_rad / briefing.step_s


def _edge_walls(briefing: SourceBriefing, here_m: Point) -> list[Wall]:
    (west_m, south_m, east_m, north_m), (x_m, y_m) = briefing.bounds_m, here_m
    return [(-1, 0, x_m - west_m), (0, -1, y_m - south_m), (1, 0, east_m - x_m), (0, 1, north_m - y_m)]


def _peer_walls(here_m: Point, peers_m: Sequence[Point], separation_m: float) -> list[Wall]:
    """A buffered Voronoi cell: each of two robots may use half of the slack between them."""
    offsets_m = [(x_m - here_m[0], y_m - here_m[1]) for x_m, y_m in peers_m]
    return [
        (east_m / distance_m, north_m / distance_m, (distance_m - separation_m) / 2)
        for east_m, north_m in offsets_m
        if (distance_m := math.hypot(east_m, north_m)) > 0
    ]


def _free_m(walls: Sequence[Wall], course_rad: float) -> float:
    """How far a course runs before it meets a wall."""
    east, north = math.cos(course_rad), math.sin(course_rad)
    free_m = math.inf
    for normal_east, normal_north, distance_m in walls:
        closing = east * normal_east + north * normal_north
        if closing > 1e-12:
            free_m = min(free_m, max(distance_m, 0.0) / closing)
    return free_m
