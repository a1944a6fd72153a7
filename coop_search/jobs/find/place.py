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
from coop_search.models.subject.settings import SubjectSettings

NOT_ON_EARTH = "is in degrees, but the search is not georeferenced; set subject.last_seen"
LARGEST_CELL_M = 30.0
USUAL_MOST_CELLS = 500_000


def read_place(scenario: FindScenario, simulated: bool) -> tuple[FindScenario, tuple[str, ...]]:
    """The scenario with metres in place of its degrees and its area file, and notes on how it was read."""
    drawn = read_area_file(scenario.area)
    origin, notes, world = _origin_of(scenario, drawn), drawn.notes if drawn else (), scenario.world
    if world.kind == "hills" and (origin or scenario.terrain.file or not simulated):
        world = world.model_copy(update={"kind": "plain"})
        notes += ("the scenario's synthetic hills and trails are left out, since you gave a real place",)
    subject = scenario.subject
    if scenario.world.kind == "hills" and not (
        subject.last_seen_m or subject.map or subject.segments or (drawn and origin)
    ):
        subject = subject.model_copy(update={"last_seen_m": (0.0, 0.0)})  # where the trails meet
    subject = _placed_subject(subject, origin, drawn, world.kind == "hills")
    area = scenario.area.model_copy(update={"origin": origin})
    area = _sized_area(with_polygons(area, drawn, origin) if drawn else area, subject)
    ground, last_seen_m = Area.of(area), subject.last_seen_m
    check_true_metres(origin, ground.rings_m[0][:1])
    home_m = _in_metres("team.home", scenario.team.home, origin) or scenario.team.home_m
    if scenario.team.home and not (area.transit or ground.contains(np.array([home_m]))[0]):
        raise SettingError(
            "team.home", "is outside the area or in a no-fly zone; move it, or set area.transit"
        )
    if simulated and not home_m and last_seen_m and ground.contains(np.array([last_seen_m]))[0]:
        home_m = last_seen_m
    team = resolved_team(scenario).model_copy(update={"home": None, "home_m": home_m})
    settled = {
        "area": area,
        "subject": subject,
        "world": world,
        "team": team,
        "grid": _grid_of(scenario, ground),
    }
    return scenario.model_copy(update=settled), notes


def _placed_subject(
    subject: SubjectSettings, origin: Origin | None, drawn: AreaFile | None, in_hills: bool
) -> SubjectSettings:
    """With positions in metres. In the synthetic hills the subject is always in the area."""
    if subject.osm_file and not origin:
        raise SettingError("subject.osm_file", NOT_ON_EARTH)
    last_seen_m = _in_metres("subject.last_seen", subject.last_seen, origin) or subject.last_seen_m
    segments, in_area = subject.segments, None
    if drawn:
        check_belongs(
            drawn, origin, np.array(last_seen_m or (0.0, 0.0)), "the last known position or the origin"
        )
        drawn_segments, in_area = read_segments(drawn, origin)
        segments = drawn_segments or segments
    if in_hills and not (segments or subject.map):
        in_area = 1.0
    in_area = subject.in_area or (None if subject.map else in_area)
    return subject.model_copy(
        update={"last_seen": None, "last_seen_m": last_seen_m, "segments": segments, "in_area": in_area}
    )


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
        raise SettingError(key, NOT_ON_EARTH)
    x_m, y_m = to_metres(origin, np.array([place_deg[::-1]]))[0].round(2).tolist()
    if not math.hypot(x_m, y_m) < MAX_REACH_M:
        raise SettingError(
            key,
            f"is far from the search's origin at {origin.latitude_deg:g}, {origin.longitude_deg:g}; "
            "write it as [latitude, longitude], and check area.origin",
        )
    return x_m + 0.0, y_m + 0.0


def _sized_area(area: AreaSettings, subject: SubjectSettings) -> AreaSettings:
    """By default the subject's map, or the segments, or the square that holds three hikers in four."""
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
