"""A place: its area and its ground."""

from dataclasses import dataclass
from functools import cached_property

from coop_search.models.site.area import Area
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
