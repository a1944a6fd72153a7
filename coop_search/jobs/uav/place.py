"""Reads a UAV scenario's traffic and area, and puts them in one frame."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.formats.area_file import AreaFile
from coop_search.formats.terrain_file import raster_corners_deg
from coop_search.formats.traffic.recorded import Traffic
from coop_search.formats.traffic_file import read_traffic
from coop_search.jobs.uav.scenario import UavScenario
from coop_search.models.site.earth import origin_amid, place_in_words, to_degrees
from coop_search.models.site.settings import AreaSettings, Origin
from coop_search.world.chatsworth import CHATSWORTH, chatsworth_traffic

SCHEMATIC_REACH_M = 2500.0
CENTRE_M = np.zeros(2)


def read_place(scenario: UavScenario) -> tuple[UavScenario, Traffic | None, tuple[str, ...]]:
    """The scenario with polygons and an origin in place of its area file, the traffic, and notes on both."""
    area, kind, traffic = scenario.area, scenario.world.kind, None
    shapes = [key for key in ("size_m", "polygons_m", "file") if getattr(area, key) is not None]
    if len(shapes) > 1:
        raise SettingError(f"area.{shapes[0]}", f"and area.{shapes[1]} both give the area; keep one")
    if area.origin:
        to_degrees(area.origin, CENTRE_M[None])
    if area.roles and not area.file:
        raise SettingError(
            "area.roles", "names shapes in an area file, but there is none; give one with --area"
        )
    drawn = AreaFile.read(area.file, area.roles) if area.file else None
    if scenario.traffic.file:
        kind, traffic = "traffic", read_traffic(scenario.traffic.file, scenario.traffic, area.origin)
        area = area.model_copy(update={"origin": traffic.origin})
    if drawn:
        area = _with_polygons(area, drawn, _shared_origin(area.origin, drawn, kind, traffic))
    notes = (drawn.notes if drawn else ()) + (traffic.notes if traffic else ())
    if (
        scenario.terrain.file
        and not (area.origin or traffic)
        and (corners_deg := raster_corners_deg(scenario.terrain.file)) is not None
    ):
        area = area.model_copy(update={"origin": (origin := _origin_on(corners_deg, kind))})
        notes += (f"the origin is on the terrain, at {place_in_words(origin, CENTRE_M)}",)
    if kind == "chatsworth":
        traffic = chatsworth_traffic()
    world = scenario.world.model_copy(update={"kind": kind})
    return scenario.model_copy(update={"area": area, "world": world}), traffic, notes


def _origin_on(corners_deg: Floats, kind: str) -> Origin:
    """The middle of a raster, unless it is one of Chatsworth."""
    chatsworth_deg = CHATSWORTH.longitude_deg, CHATSWORTH.latitude_deg
    is_there = (
        kind == "chatsworth" and ((corners_deg[0] < chatsworth_deg) & (chatsworth_deg < corners_deg[1])).all()
    )
    return CHATSWORTH if is_there else origin_amid(corners_deg)


def _shared_origin(
    known: Origin | None, drawn: AreaFile, kind: str, traffic: Traffic | None
) -> Origin | None:
    """The schematic stays at Chatsworth for an area there, and is laid under any other, as camps are."""
    if not drawn.in_degrees:
        if known:
            raise SettingError(
                "area.file",
                "is not in degrees and names no crs; export it in WGS 84 (EPSG:4326) or add its crs",
            )
        return None
    if known is None and traffic:
        raise SettingError(
            "area.file",
            "is in degrees, but the traffic is in metres from an unknown place; give its SUMO network "
            "(traffic.network=FILE), or where its (0, 0) is (area.origin.latitude_deg and .longitude_deg)",
        )
    if known is None:
        at_chatsworth = kind == "chatsworth" and drawn.is_near(CHATSWORTH, CENTRE_M, SCHEMATIC_REACH_M)
        return CHATSWORTH if at_chatsworth else drawn.middle
    middle_m = traffic.bounds_m.mean(axis=0) if traffic else CENTRE_M
    if not drawn.is_near(known, middle_m):
        longitude, latitude = to_degrees(known, middle_m[None])[0]
        raise SettingError(
            "area.file",
            f"lies at latitude {drawn.middle.latitude_deg:g}, longitude {drawn.middle.longitude_deg:g}, "
            f"far from {'the traffic' if traffic else 'area.origin'} at {latitude:.3f}, {longitude:.3f}; "
            "use an area of the same place, and check that latitude and longitude are not swapped",
        )
    return known


def _with_polygons(area: AreaSettings, drawn: AreaFile, origin: Origin | None) -> AreaSettings:
    read = drawn.area(origin, fenced_off=area.transit)
    shapes = {"polygons_m": read.polygons_m, "no_fly_m": tuple(dict.fromkeys(area.no_fly_m + read.no_fly_m))}
    return area.model_copy(update={"file": None, "roles": None, "centre_m": None, "origin": origin, **shapes})
