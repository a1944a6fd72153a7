"""A place: its area and its ground."""

from dataclasses import dataclass
from functools import cached_property

import shapely

from coop_search.models.site.area import Area
from coop_search.models.site.routes import Router
from coop_search.models.site.terrain import FLAT, Terrain, value_at


@dataclass(frozen=True)
class Site:
    """The area to search, and the shape of its ground. That of the papers is level, at height 0."""

    area: Area
    terrain: Terrain = FLAT

    @cached_property
    def is_flat(self) -> bool:
        return self.terrain.ground.is_level

    def ground_m(self, x_m: float, y_m: float) -> float:
        return value_at(self.terrain.ground, x_m, y_m)


def regions_of(airspace: Area, turn_radius_m: float, margin_m: float) -> list[Router]:
    """The connected parts in which a vehicle can turn about any point. Each gives routes within it."""
    centres = airspace.shape.buffer(-turn_radius_m - margin_m, quad_segs=3).simplify(turn_radius_m / 50)
    return [Router(part) for part in shapely.get_parts(centres)]
