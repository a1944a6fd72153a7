"""Where a UAV has room to turn."""

import shapely

from coop_search.core.area import Area
from coop_search.core.briefing import Uav
from coop_search.core.flight import turn_radius_m
from coop_search.core.routes import Router


class Airspace(Router):
    """One connected region, each of whose points is the centre of a turn that stays within the fence."""

    region: shapely.Polygon

    @classmethod
    def regions(cls, area: Area, uav: Uav) -> list["Airspace"]:
        radius_m = turn_radius_m(uav.airframe, 0.0)
        centres = area.shape.buffer(-radius_m - uav.fence.margin_m, quad_segs=3).simplify(radius_m / 50)
        return [cls(part) for part in shapely.get_parts(centres)]
