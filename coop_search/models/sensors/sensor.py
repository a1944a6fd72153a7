"""What a kind of sensor must answer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.messages import Header, Message
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.footprint import Footprint
from coop_search.models.sensors.view import View
from coop_search.models.settings import SensorSettings
from coop_search.models.site.grid import Grid
from coop_search.models.site.terrain import FLAT, Terrain, in_sight

HEIGHTS_TRIED = 32


class Coverage(NamedTuple):
    """The cells that one look sees, in ascending order, and what to expect of each."""

    cells: Ints
    chances: Floats  # of detecting a target there; 0 where the footprint cuts the cell, so it is not counted
    false_alarms: Floats


class Look(NamedTuple):
    """A scan on the map. The tracker takes its chance and its false alarms as even over the footprint."""

    footprint: Footprint
    coverage: Coverage
    detection_probability: float
    false_alarms: float
    positions_m: Floats
    covariances_m2: Floats


@dataclass(frozen=True, eq=False)
class Sensor(ABC):
    """An aircraft's sensor of targets on the ground, with the height that it is meant to be flown at."""

    scan_type: ClassVar[type[Message]]  # in which its driver reports a look

    settings: SensorSettings
    altitude_m: float = 100.0
    terrain: Terrain = FLAT

    @property
    @abstractmethod
    def radius_m(self) -> float:
        """Half the width of the strip that it sweeps. Planners take its footprint for such a disc."""

    @property
    def ahead_m(self) -> float:
        """How far ahead of the aircraft that disc lies."""
        return 0.0

    @property
    def least_radius_m(self) -> float:
        """Of the largest disc that is all in view, which sets the size of a map's cells."""
        return self.radius_m

    @property
    def fills_footprint(self) -> bool:
        """Whether it always sees all of its footprint, so that a teammate can leave cells there to it."""
        return False

    def chance_from(self, heights_m: Floats) -> Floats:
        """Of detecting a target in the open, in the middle of its view, from each height."""
        return np.full(len(heights_m), self.settings.detection_probability)

    def chance_over(self, points_m: Floats, heights_m: Floats) -> Floats:
        """Of detecting a target at each point, in a pass straight over it at each height."""
        levels_m = np.linspace(heights_m.min(), heights_m.max(), HEIGHTS_TRIED)
        return np.interp(heights_m, levels_m, self.chance_from(levels_m))

    def chances_at(self, view: View, points_m: Floats) -> Floats:
        """Of detecting a target at each point in one look. By default, one in sight within the footprint."""
        x_m, y_m, radius_m = self.footprint(view)
        seen = np.hypot(points_m[:, 0] - x_m, points_m[:, 1] - y_m) <= radius_m
        if not self.terrain.ground.is_level:
            seen[seen] = in_sight(self.terrain.ground, view[:3], points_m[seen])
        return np.where(seen, self.settings.detection_probability, 0.0)

    def trimmed(self) -> Self:
        """The sensor without the rim of its view that errors in its reported pose make uncertain."""
        return self

    def without_false_alarms(self) -> Self:
        return replace(self, settings=self.settings.model_copy(update={"false_alarms": 0.0}))

    def placed_in(self, flight: Flight, scan: Any) -> tuple[View, Floats, Floats]:
        """The view of a scan, and the positions and covariances of its detections."""
        look = self.locate(Grid(0.0, 0.0, 1.0, 1, 1), flight, scan)
        return self.view(flight), look.positions_m, look.covariances_m2

    def seen_cells(self, grid: Grid, view: View) -> Ints:
        return self.coverage(grid, view).cells

    def view(self, flight: Flight) -> View:
        return View(flight.x_m, flight.y_m, flight.z_m, flight.heading_rad)

    @abstractmethod
    def footprint(self, view: View) -> Footprint:
        """A disc that holds the ground in view."""

    @abstractmethod
    def outline_m(self, view: View) -> Floats:
        """The edge of the ground in view, for drawing."""

    @abstractmethod
    def coverage(self, grid: Grid, view: View) -> Coverage:
        """The chance of detection in each cell."""

    @abstractmethod
    def scan(
        self, header: Header, view: View, targets_m: Floats, random: np.random.Generator
    ) -> tuple[Message, Ints]:
        """A simulated look at all the targets, and apart from that the rows of those that it detected."""

    @abstractmethod
    def locate(self, grid: Grid, flight: Flight, scan: Any) -> Look:
        """What a scan says of the map. `flight` is the aircraft's state at the scan's stamp."""
