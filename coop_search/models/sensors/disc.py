"""The paper's sensor: it sees a disc below the aircraft, and measures range and azimuth."""

import math

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.core.scene import CIRCLE
from coop_search.models.messages import Scan
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.footprint import Footprint, depth_m
from coop_search.models.sensors.range_azimuth import place_on_map
from coop_search.models.sensors.sensor import Coverage, Measurement, Sensor
from coop_search.models.site.grid import Grid, footprint_cells


class Disc(Sensor):
    """A target within `radius_m` is detected with one probability. False alarms are uniform on the disc."""

    @property
    def radius_m(self) -> float:
        return self.settings.radius_m

    def footprint(self, flight: Flight) -> Footprint:
        return Footprint(flight.x_m, flight.y_m, self.settings.radius_m)

    def outline_m(self, footprint: Footprint) -> Floats:
        return footprint[:2] + footprint.radius_m * CIRCLE

    def coverage(self, grid: Grid, footprint: Footprint) -> Coverage:
        false_alarms = self.settings.false_alarms * (grid.cell_m / footprint.radius_m) ** 2 / math.pi
        return Coverage(*_coverage(grid, *footprint, self.settings.detection_probability, false_alarms))

    def in_view(self, flight: Flight, points_m: Floats) -> Ints:
        return _in_view(points_m, flight.x_m, flight.y_m, self.settings.radius_m)

    def measure(self, flight: Flight, targets_m: Floats, random: np.random.Generator) -> Measurement:
        settings, detected = self.settings, np.arange(len(targets_m))
        if settings.detection_probability < 1:
            detected = detected[random.random(len(detected)) < settings.detection_probability]
            targets_m = targets_m[detected]
        noise = random.standard_normal((len(detected), 2))
        noise *= (settings.range_noise_m, math.radians(settings.azimuth_noise_deg))
        clutter = random.random((random.poisson(settings.false_alarms), 2))
        ranges_m, azimuths = _measure(flight, targets_m, noise, clutter, settings.radius_m)
        order = azimuths.argsort()  # so that the order tells nothing of who is who
        return Measurement(ranges_m[order], azimuths[order], detected)

    def locate(self, flight: Flight, scan: Scan) -> tuple[Floats, Floats]:
        settings = self.settings
        accuracy = settings.radius_m, settings.range_noise_m, math.radians(settings.azimuth_noise_deg)
        return place_on_map(flight, scan.range_m, scan.azimuth_rad, *accuracy)


@compiled
def _coverage(
    grid: Grid, x_m: float, y_m: float, radius_m: float, chance: float, false_alarms: float
) -> tuple[Ints, Floats, Floats]:
    cells, half_m = footprint_cells(grid, x_m, y_m, radius_m), grid.cell_m / 2
    chances = np.empty(len(cells))
    for index, cell in enumerate(cells):
        row, column = divmod(cell, grid.columns)
        centre_m = grid.west_m + column * grid.cell_m + half_m, grid.south_m + row * grid.cell_m + half_m
        chances[index] = chance if depth_m((x_m, y_m, radius_m), *centre_m, half_m) >= 0 else 0.0
    return cells, chances, np.full(len(cells), false_alarms)


@compiled
def _in_view(targets_m: Floats, x_m: float, y_m: float, radius_m: float) -> Ints:
    found = np.empty(len(targets_m), np.int64)
    count = 0
    for target in range(len(targets_m)):
        if (targets_m[target, 0] - x_m) ** 2 + (targets_m[target, 1] - y_m) ** 2 <= radius_m**2:
            found[count] = target
            count += 1
    return found[:count]


@compiled
def _measure(
    flight: Flight, targets_m: Floats, noise: Floats, clutter: Floats, radius_m: float
) -> tuple[Floats, Floats]:
    """Each row of `clutter`, uniform on the unit square, becomes a false alarm uniform on the footprint."""
    true_count = len(targets_m)
    ranges_m, azimuths = np.empty(true_count + len(clutter)), np.empty(true_count + len(clutter))
    for index in range(len(ranges_m)):
        if index < true_count:
            east_m, north_m = targets_m[index, 0] - flight.x_m, targets_m[index, 1] - flight.y_m
            range_m = math.hypot(east_m, north_m) + noise[index, 0]
            azimuth = math.atan2(north_m, east_m) - flight.heading_rad + noise[index, 1]
        else:
            range_m = radius_m * math.sqrt(clutter[index - true_count, 0])
            azimuth = math.tau * clutter[index - true_count, 1]
        if range_m < 0:  # noise has carried it through the point below the aircraft
            range_m, azimuth = -range_m, azimuth + math.pi
        ranges_m[index], azimuths[index] = range_m, (azimuth + math.pi) % math.tau - math.pi
    return ranges_m, azimuths
