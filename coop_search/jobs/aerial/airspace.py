"""Where each UAV may fly: over which ground, at what height, and from which pad.

UAVs keep apart without talking. Each follows a floor at a height of its own, and no floor dips below that of
a lower UAV. A multirotor climbs and lands over its own pad, which the UAVs below its height keep clear of.
"""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.errors import SettingError
from coop_search.core.settings import Point
from coop_search.jobs.aerial.scenario import AerialScenario, VehicleSettings
from coop_search.models.kinds import aircraft_of
from coop_search.models.motion.aircraft import Aircraft
from coop_search.models.site.area import Area
from coop_search.models.site.terrain import Raster

HEIGHT_ERROR_M = 1.0  # in following a floor
PAD_ERROR_M = 4.0  # in holding a place over a pad
ROOM_M = 100.0  # beyond the margin, around a home that lies outside the area
DETOURS_TRIED = 6  # each twice as wide as the last


def airspace_of(scenario: AerialScenario, area: Area, members: Sequence[VehicleSettings]) -> Area:
    """The area, or with transit the convex hull of it and the homes, less the no-fly zones.

    Where zones cut that in two, it grows until there is a way round them that is wide enough.
    """
    if not scenario.area.transit:
        return area
    homes = [shapely.Point(member.home_m) for member in members if member.home_m]
    rooms = shapely.buffer(homes, scenario.area.margin_m + ROOM_M, quad_segs=2)
    hull = shapely.GeometryCollection([area.shape, *rooms]).convex_hull
    room_m = scenario.area.margin_m + ROOM_M
    detours_m = [0.0, *room_m * 2.0 ** np.arange(DETOURS_TRIED)]
    turn_m = scenario.area.margin_m + max(aircraft_of(member).turn_radius_m() for member in members)
    joined = []
    for detour_m in detours_m:
        shape = (hull.buffer(detour_m, quad_segs=2) if detour_m else hull).difference(area.no_fly)
        joined += [part for part in shapely.get_parts(shape) if area.shape.difference(part).area < 1]
        if joined and _is_passable(joined[-1], [area.shape, *homes], turn_m):
            return Area(joined[-1], [area.no_fly])
    return Area(joined[0] if joined else hull.difference(area.no_fly), [area.no_fly])


def _is_passable(airspace: BaseGeometry, places: Sequence[BaseGeometry], turn_m: float) -> bool:
    """Whether the places at which a UAV has room to turn are joined by such room."""
    rooms = shapely.get_parts(airspace.buffer(-turn_m, quad_segs=2))
    return bool(shapely.intersects(rooms, shapely.GeometryCollection(places)).sum() <= 1)


def layers_of(
    ground: Raster, motions: Sequence[Aircraft], altitudes_m: Sequence[float], separation_m: float
) -> list[tuple[Raster, float]]:
    """Each UAV's floor, and its height above that.

    Two UAVs `separation_m` apart on a slope s differ by s times that less in height than their layers do. So
    over hills the layers are spread by as much.
    """
    if ground.is_level:
        return [(ground, altitude_m) for altitude_m in altitudes_m]
    layers, floor, slope, least_m = {}, ground, math.inf, 0.0
    for index in np.argsort(altitudes_m, kind="stable").tolist():
        if motions[index].steepest_slope() < slope:
            slope = motions[index].steepest_slope()
            floor = floor.envelope(slope)
        layers[index] = floor, max(altitudes_m[index], least_m)
        least_m = (
            layers[index][1]
            + separation_m * (1 + floor.steepest_slope())
            + 2 * HEIGHT_ERROR_M * (separation_m > 0)
        )
    return [layers[index] for index in range(len(motions))]


def homes_of(
    scenario: AerialScenario, airspace: Area, members: Sequence[VehicleSettings], motions: Sequence[Aircraft]
) -> list[Point | None]:
    """For each UAV with an endurance, the nearest place to its home at which it has room to itself.

    The highest chooses first. So each knows the pads that it must fly around, and is not walled in by them.
    """
    if not all(airspace.contains(np.array([member.home_m]))[0] for member in members if member.home_m):
        raise SettingError(
            "team.home_m", "is outside the area or inside a no-fly zone; move it, or set area.transit"
        )
    homes: list[Point | None] = [None] * len(members)
    parts, pads = sorted(shapely.get_parts(airspace.shape), key=lambda part: -part.area), list[Point]()
    for index in sorted(range(len(members)), key=lambda index: -(members[index].altitude_m or 0)):
        member, motion = members[index], motions[index]
        if member.endurance_s is None:
            continue
        wished = member.home_m or member.start_m
        point = shapely.Point(wished) if wished else _middle(parts[index % len(parts)])
        needed_m = (
            max(scenario.area.margin_m, motion.check_gap_m(scenario.step_s))
            + 1.1 * motion.turn_radius_m()
            + 2
        )
        room = min(shapely.get_parts(min(parts, key=point.distance).buffer(-needed_m)), key=point.distance)
        room -= shapely.MultiPoint(pads).buffer(1.1 * (math.sqrt(2) * _keep_out_m(scenario) + needed_m))
        if room.is_empty:
            raise SettingError(
                "area",
                f"has no room for uav_{index} at home; enlarge it, lower area.margin_m or team.count, or "
                "put home outside it with area.transit",
            )
        x_m, y_m = shapely.shortest_line(max(shapely.get_parts(room), key=shapely.area), point).coords[0]
        homes[index] = x_m, y_m
        pads += [(x_m, y_m)] * motion.hovers
    return homes


def without_pads(scenario: AerialScenario, airspace: Area, pads_m: Sequence[Point]) -> Area:
    if not pads_m or not scenario.team.separation_m:
        return airspace
    squares = shapely.buffer(shapely.points(pads_m), _keep_out_m(scenario), cap_style="square")
    return Area(airspace.shape.difference(shapely.union_all(squares)), [airspace.no_fly, *squares])


def _keep_out_m(scenario: AerialScenario) -> float:
    """The fence's margin gives the rest of the separation."""
    return max(scenario.team.separation_m - scenario.area.margin_m, 0.0) + PAD_ERROR_M


def _middle(part: shapely.Polygon) -> shapely.Point:
    return shapely.get_point(shapely.maximum_inscribed_circle(part), 0)
