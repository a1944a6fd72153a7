"""Refuses an area with parts that no UAV can reach, since UAVs never leave their airspace."""

import math
from collections.abc import Mapping

import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.errors import SettingError
from coop_search.flying.briefing import FlightBriefing
from coop_search.jobs.aerial.scenario import AerialScenario
from coop_search.jobs.aerial.team import team_members
from coop_search.models.motion.fence import OUTLINE_TOLERANCE_M
from coop_search.models.motion.flight import Flight
from coop_search.models.site.earth import place_in_words

HARMLESS_SHARE = 0.05  # of the area: a smaller corner or pocket is not worth a refusal


def check_reach(scenario: AerialScenario, briefing: FlightBriefing, starts: Mapping[str, Flight]) -> None:
    """A UAV must always have room for a full turn. So it can fly wherever its turning circle fits, and from
    one such room to another only if the circles touch."""
    shape = briefing.area.shape.simplify(OUTLINE_TOLERANCE_M)
    parts = shapely.get_parts(briefing.airspace.simplify(OUTLINE_TOLERANCE_M))
    points = [shapely.Point(starts[name].x_m, starts[name].y_m) for name in briefing.team]
    placed = [
        bool(member.start_m or member.home_m or member.endurance_s) for member in team_members(scenario)
    ]
    placed_points = shapely.MultiPoint([point for point, own in zip(points, placed, strict=True) if own])
    every_room, reached, seen, widths_m = [], [], [], []
    for uav, point, is_placed in zip(briefing.team.values(), points, placed, strict=True):
        radius_m = uav.motion.turn_radius_m(math.hypot(*scenario.world.wind_mps))
        needed_m = radius_m + uav.fence.margin_m
        part = parts[shapely.distance(parts, point).argmin()]
        centres = part.buffer(2 * OUTLINE_TOLERANCE_M - needed_m)
        rooms = shapely.get_parts(centres.buffer(radius_m))
        if not is_placed and not part.intersects(placed_points):
            room = rooms[shapely.area(rooms).argmax()]  # not its random start, which varies with the seed
        else:
            anchor = point if is_placed else part.intersection(placed_points)
            room = rooms[shapely.distance(rooms, anchor).argmin()]
        every_room += [*rooms]
        reached.append(room)
        seen.append(room.buffer(max(uav.sensor.radius_m, needed_m + uav.fence.margin_m)))
        widths_m.append(2 * needed_m)
    flown, unseen = shapely.union_all(reached), shape.difference(shapely.union_all(seen))
    harmless_m2 = HARMLESS_SHARE * shape.area

    advice = "no-fly zones cut it off, so" if scenario.area.transit else "let UAVs cross (area.transit),"
    for part in parts:
        if not part.intersects(flown) and (
            part.intersection(shape).area > harmless_m2 or part.intersects(unseen)
        ):
            raise SettingError(
                "area",
                f"has {len(parts)} separate parts, and no UAV starts in {_described(part, scenario)}; "
                f"{advice} give each part a UAV (team.count) and room to turn "
                f"({min(widths_m):.0f} m across), or search the parts in separate runs",
            )
    cut_off = [room.intersection(shape) for room in every_room if not room.intersects(flown)]
    for piece in [*cut_off, *shapely.get_parts(unseen)]:
        if piece.area > harmless_m2:
            raise SettingError(
                "area",
                f"no UAV can reach {_described(piece, scenario)}, as the way there is too narrow to turn in; "
                f"widen it to over {min(widths_m):.0f} m, lower team.speed_mps, leave that ground out, "
                "or start a UAV on each side (start_m in team.vehicles)",
            )


def _described(piece: BaseGeometry, scenario: AerialScenario) -> str:
    place = place_in_words(scenario.area.origin, shapely.get_coordinates(piece.representative_point())[0])
    return f"the {piece.area / 1e6:.2g} km2 around {place}"
