"""What a place must answer, and the flat place of the papers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
import shapely

from coop_search.core.arrays import Bools, Floats
from coop_search.models.site.area import Area
from coop_search.models.site.routes import Router


@dataclass(frozen=True)
class Site(ABC):
    """The area that vehicles keep to, and the shape of its ground."""

    area: Area

    @abstractmethod
    def ground_m(self, x_m: float, y_m: float) -> float:
        """The height of the ground."""

    @abstractmethod
    def in_sight(self, eye_m: tuple[float, float, float], points_m: Floats) -> Bools:
        """For each point on the ground, whether nothing stands between it and the eye."""

    def regions(self, turn_radius_m: float, margin_m: float) -> list[Router]:
        """The connected parts in which a vehicle can turn about any point. Each gives routes within it."""
        centres = self.area.shape.buffer(-turn_radius_m - margin_m, quad_segs=3).simplify(turn_radius_m / 50)
        return [Router(part) for part in shapely.get_parts(centres)]


class FlatSite(Site):
    """Level ground at height 0, on which nothing hides anything."""

    def ground_m(self, x_m: float, y_m: float) -> float:
        return 0.0

    def in_sight(self, eye_m: tuple[float, float, float], points_m: Floats) -> Bools:
        return np.ones(len(points_m), bool)
