"""What a kind of sensor must answer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.models.messages import Scan
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.footprint import Footprint
from coop_search.models.settings import SensorSettings
from coop_search.models.site.grid import Grid


class Coverage(NamedTuple):
    """The cells that one look sees, in ascending order, and what to expect of each."""

    cells: Ints
    chances: Floats  # of detecting a target there; 0 where the footprint cuts the cell, so it is not counted
    false_alarms: Floats


class Measurement(NamedTuple):
    """What a scan holds, and apart from that which of the targets it detected."""

    range_m: Floats
    azimuth_rad: Floats
    detected: Ints


@dataclass(frozen=True)
class Sensor(ABC):
    """An aircraft's sensor of targets on the ground."""

    settings: SensorSettings

    @property
    @abstractmethod
    def radius_m(self) -> float:
        """Half the width of the strip that it sweeps. Planners take its footprint for such a disc."""

    @abstractmethod
    def footprint(self, flight: Flight) -> Footprint:
        """The ground in view."""

    @abstractmethod
    def outline_m(self, footprint: Footprint) -> Floats:
        """The footprint's edge, for drawing."""

    @abstractmethod
    def coverage(self, grid: Grid, footprint: Footprint) -> Coverage:
        """The chance of detection in each cell."""

    @abstractmethod
    def in_view(self, flight: Flight, points_m: Floats) -> Ints:
        """The rows of the points that are in the footprint."""

    @abstractmethod
    def measure(self, flight: Flight, targets_m: Floats, random: np.random.Generator) -> Measurement:
        """A simulated look at targets that are all in view."""

    @abstractmethod
    def locate(self, flight: Flight, scan: Scan) -> tuple[Floats, Floats]:
        """Where on the map a scan's detections are, and their covariances."""
