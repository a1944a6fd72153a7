"""Reads a UAV scenario's traffic and area, and puts them in one frame."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.formats.area_file import AreaFile
from coop_search.formats.rasters import raster_corners_deg
from coop_search.formats.traffic.recorded import Traffic
from coop_search.formats.traffic_file import read_traffic
from coop_search.jobs.aerial.place import check_belongs, read_area_file, with_polygons
from coop_search.jobs.uav.scenario import UavScenario
from coop_search.models.site.earth import origin_amid, place_in_words
from coop_search.models.site.settings import Origin
from coop_search.world.chatsworth import CHATSWORTH, chatsworth_traffic

SCHEMATIC_REACH_M = 2500.0
CENTRE_M = np.zeros(2)


def read_place(scenario: UavScenario) -> tuple[UavScenario, Traffic | None, tuple[str, ...]]:
    """The scenario with polygons and an origin in place of its area file, the traffic, and notes on both."""
    area, kind, traffic = scenario.area, scenario.world.kind, None
    drawn = read_area_file(area)
    if scenario.traffic.file:
        kind, traffic = "traffic", read_traffic(scenario.traffic.file, scenario.traffic, area.origin)
        area = area.model_copy(update={"origin": traffic.origin})
    if drawn:
        area = with_polygons(area, drawn, _shared_origin(area.origin, drawn, kind, traffic))
    notes = (drawn.notes if drawn else ()) + (traffic.notes if traffic else ())
    if (
        scenario.terrain.file
        and not (area.origin or traffic)
        and (corners_deg := raster_corners_deg("terrain.file", scenario.terrain.file)) is not None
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
        check_belongs(drawn, known, CENTRE_M, "area.origin")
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
    check_belongs(drawn, known, middle_m, "the traffic" if traffic else "area.origin")
    return known
