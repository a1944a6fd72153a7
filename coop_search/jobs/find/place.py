"""Puts a search's last known position, area, maps and home in one frame, and settles its area and cells."""

import math

import numpy as np

from coop_search.core.errors import SettingError
from coop_search.core.settings import Point
from coop_search.formats.area_file import AreaFile
from coop_search.formats.probability_file import map_bounds_m
from coop_search.formats.rasters import raster_corners_deg
from coop_search.formats.segments import read_segments
from coop_search.jobs.aerial.place import check_belongs, read_area_file, with_polygons
from coop_search.jobs.aerial.scenario import GridSettings
from coop_search.jobs.aerial.team import resolved_team, team_members
from coop_search.jobs.find.scenario import FindScenario
from coop_search.models.kinds import sensor_of
from coop_search.models.site.area import Area
from coop_search.models.site.earth import MAX_REACH_M, check_true_metres, origin_amid, to_metres
from coop_search.models.site.grid import cell_within_m
from coop_search.models.site.settings import AreaSettings, Origin
from coop_search.models.subject.distances import HIKER_KM

LARGEST_CELL_M = 30.0
USUAL_MOST_CELLS = 500_000


def read_place(scenario: FindScenario, simulated: bool) -> tuple[FindScenario, tuple[str, ...]]:
    """The scenario with metres in place of its degrees and its area file, and notes on how it was read."""
    subject, drawn = scenario.subject, read_area_file(scenario.area)
    origin, notes = _origin_of(scenario, drawn), drawn.notes if drawn else ()
    area, world, team = scenario.area.model_copy(update={"origin": origin}), scenario.world, scenario.team
    if world.kind == "hills" and (origin or subject.map or scenario.terrain.file or not simulated):
        world = world.model_copy(update={"kind": "plain"})
        notes += ("the made-up hills and trails are left out, since this is a place of your own",)
    if subject.osm_file and not (origin or subject.map):
        raise SettingError(
            "subject.osm_file", "is a place on Earth, but the search is not; set subject.last_seen"
        )
    last_seen_m = _in_metres("subject.last_seen", subject.last_seen, origin) or subject.last_seen_m
    if world.kind == "hills" and not (last_seen_m or subject.segments):
        last_seen_m = 0.0, 0.0
    in_area = subject.in_area or (1.0 if world.kind == "hills" else None)
    subject = subject.model_copy(update={"last_seen": None, "last_seen_m": last_seen_m, "in_area": in_area})
    if drawn:
        check_belongs(
            drawn, origin, np.array(last_seen_m or (0.0, 0.0)), "the last known position or the origin"
        )
        area, (segments, in_area) = with_polygons(area, drawn, origin), read_segments(drawn, origin)
        if segments:
            in_area = subject.in_area or (None if subject.map else in_area)
            subject = subject.model_copy(update={"segments": segments, "in_area": in_area})
    team = team.model_copy(
        update={"home": None, "home_m": _in_metres("team.home", team.home, origin) or team.home_m}
    )
    scenario = scenario.model_copy(update={"area": area, "subject": subject, "world": world, "team": team})
    scenario = scenario.model_copy(update={"area": _sized_area(scenario)})
    ground = Area.of(scenario.area)
    check_true_metres(origin, ground.rings_m[0][:1])
    resolved = resolved_team(scenario)
    if simulated and not team.home_m and last_seen_m and ground.contains(np.array([last_seen_m]))[0]:
        resolved = resolved.model_copy(update={"home_m": last_seen_m})
    return scenario.model_copy(update={"team": resolved, "grid": _grid_of(scenario, ground)}), notes


def _origin_of(scenario: FindScenario, drawn: AreaFile | None) -> Origin | None:
    subject = scenario.subject
    if scenario.area.origin:
        return scenario.area.origin
    if subject.last_seen:
        return Origin(latitude_deg=subject.last_seen[0], longitude_deg=subject.last_seen[1])
    if drawn and drawn.in_degrees:
        return drawn.middle
    for key, path in (("subject.map", subject.map), ("terrain.file", scenario.terrain.file)):
        if path and (corners_deg := raster_corners_deg(key, path)) is not None:
            return origin_amid(corners_deg)
    return None


def _in_metres(key: str, place_deg: Point | None, origin: Origin | None) -> Point | None:
    if place_deg is None:
        return None
    if origin is None:
        raise SettingError(key, "is a place on Earth, but the search is not; set subject.last_seen")
    x_m, y_m = to_metres(origin, np.array([place_deg[::-1]]))[0].round(2).tolist()
    if not math.hypot(x_m, y_m) < MAX_REACH_M:
        raise SettingError(
            key,
            f"is far from the search's origin at {origin.latitude_deg:g}, {origin.longitude_deg:g}; "
            "write it as [latitude, longitude], and check area.origin",
        )
    return x_m + 0.0, y_m + 0.0


def _sized_area(scenario: FindScenario) -> AreaSettings:
    """By default the subject's map, or the segments, or the square that holds three hikers in four."""
    area, subject = scenario.area, scenario.subject
    if area.polygons_m or (area.size_m and area.centre_m):
        return area
    if subject.map:
        corners_m = map_bounds_m(subject.map, area.origin)
    elif subject.segments:
        points_m = np.vstack([segment.polygon_m[0] for segment in subject.segments])
        corners_m = np.array([points_m.min(axis=0), points_m.max(axis=0)])
    else:
        reach_m = 1000 * (subject.distances_km or HIKER_KM[subject.country])[2]
        corners_m = np.add(subject.last_seen_m or (0.0, 0.0), [[-reach_m], [reach_m]])
    centre_m = (
        area.centre_m or (area.size_m and subject.last_seen_m) or corners_m.mean(axis=0).round(2).tolist()
    )
    size_m = area.size_m or tuple(np.maximum(np.ptp(corners_m, axis=0), 10.0).round(2).tolist())
    return area.model_copy(update={"size_m": size_m, "centre_m": tuple(centre_m)})


def _grid_of(scenario: FindScenario, ground: Area) -> GridSettings:
    narrowest_m = min(
        sensor_of(each.sensor, each.altitude_m or 0.0).radius_m for each in team_members(scenario)
    )
    usual_m = max(
        min(narrowest_m // 3, LARGEST_CELL_M),
        math.ceil((ground.shape.envelope.area / USUAL_MOST_CELLS) ** 0.5),
    )
    cell_m = scenario.grid.cell_m or float(min(usual_m, narrowest_m // 1))
    if cell_m > 2 * narrowest_m:
        raise SettingError(
            "grid.cell_m", f"is wider than a UAV's swath; use {math.floor(narrowest_m)} or less"
        )
    return GridSettings(
        cell_m=cell_within_m(ground, max(cell_m, 1.0), fixed=scenario.grid.cell_m is not None)
    )
