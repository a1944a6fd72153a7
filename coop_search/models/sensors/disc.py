"""The paper's sensor: it sees a disc below the aircraft, and measures range and azimuth."""

import math
from functools import cached_property

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.core.messages import Header
from coop_search.core.scene import CIRCLE
from coop_search.models.messages import Scan
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.footprint import Footprint, depth_m
from coop_search.models.sensors.range_azimuth import place_on_map
from coop_search.models.sensors.sensor import Coverage, Look, Sensor
from coop_search.models.sensors.view import View
from coop_search.models.site.grid import Grid, footprint_cells
from coop_search.models.site.terrain import Raster, in_sight, is_in_sight


class Disc(Sensor):
    """A target in sight within `radius_m` is detected with one chance. False alarms are even on the disc."""

    scan_type = Scan

    @property
    def radius_m(self) -> float:
        return self.settings.radius_m

    @cached_property
    def fills_footprint(self) -> bool:
        return self.terrain.ground.is_level

    def footprint(self, view: View) -> Footprint:
        return Footprint(view.x_m, view.y_m, self.settings.radius_m)

    def outline_m(self, view: View) -> Floats:
        return view[:2] + self.settings.radius_m * CIRCLE

    def seen_cells(self, grid: Grid, view: View) -> Ints:
        if self.fills_footprint:
            return footprint_cells(grid, view.x_m, view.y_m, self.settings.radius_m)
        return super().seen_cells(grid, view)

    def coverage(self, grid: Grid, view: View) -> Coverage:
        settings = self.settings
        false_alarms = settings.false_alarms * (grid.cell_m / settings.radius_m) ** 2 / math.pi
        whole = _coverage(grid, *view[:2], settings.radius_m, settings.detection_probability, false_alarms)
        if self.fills_footprint:
            return Coverage(*whole)
        shares = _shares_in_sight(self.terrain.ground, view[:3], grid, whole[0])
        seen = shares > 0
        return Coverage(whole[0][seen], (whole[1] * shares)[seen], whole[2][seen])

    def scan(
        self, header: Header, view: View, targets_m: Floats, random: np.random.Generator
    ) -> tuple[Scan, Ints]:
        settings = self.settings
        detected = _in_view(targets_m, view.x_m, view.y_m, settings.radius_m)
        if not self.fills_footprint:
            detected = detected[in_sight(self.terrain.ground, view[:3], targets_m.take(detected, axis=0))]
        if settings.detection_probability < 1:
            detected = detected[random.random(len(detected)) < settings.detection_probability]
        noise = random.standard_normal((len(detected), 2))
        noise *= (settings.range_noise_m, math.radians(settings.azimuth_noise_deg))
        clutter = random.random((random.poisson(settings.false_alarms) if settings.false_alarms else 0, 2))
        ranges_m, azimuths = _measure(
            view, targets_m.take(detected, axis=0), noise, clutter, settings.radius_m
        )
        order = azimuths.argsort()  # so that the order tells nothing of who is who
        return Scan(header, ranges_m[order], azimuths[order]), detected

    def locate(self, grid: Grid, flight: Flight, scan: Scan) -> Look:
        settings, view = self.settings, self.view(flight)
        accuracy = settings.radius_m, settings.range_noise_m, math.radians(settings.azimuth_noise_deg)
        return Look(
            self.footprint(view),
            self.coverage(grid, view),
            settings.detection_probability,
            settings.false_alarms,
            *place_on_map(flight, scan.range_m, scan.azimuth_rad, *accuracy),
        )


@compiled
def _shares_in_sight(ground: Raster, eye_m: tuple[float, float, float], grid: Grid, cells: Ints) -> Floats:
    """Of each cell's four quarters."""
    shares = np.zeros(len(cells))
    for index, cell in enumerate(cells):
        row, column = divmod(cell, grid.columns)
        for north in (0.25, 0.75):
            for east in (0.25, 0.75):
                x_m, y_m = (
                    grid.west_m + (column + east) * grid.cell_m,
                    grid.south_m + (row + north) * grid.cell_m,
                )
                shares[index] += is_in_sight(ground, eye_m, x_m, y_m) / 4
    return shares


@compiled
def _coverage(
    grid: Grid, x_m: float, y_m: float, radius_m: float, chance: float, false_alarms: float
) -> tuple[Ints, Floats, Floats]:
    cells, half_m = footprint_cells(grid, x_m, y_m, radius_m), grid.cell_m / 2
    chances, alarms = np.empty(len(cells)), np.empty(len(cells))
    for index, cell in enumerate(cells):
        row, column = divmod(cell, grid.columns)
        centre_m = grid.west_m + column * grid.cell_m + half_m, grid.south_m + row * grid.cell_m + half_m
        chances[index] = chance if depth_m((x_m, y_m, radius_m), *centre_m, half_m) >= 0 else 0.0
        alarms[index] = false_alarms
    return cells, chances, alarms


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
    view: View, targets_m: Floats, noise: Floats, clutter: Floats, radius_m: float
) -> tuple[Floats, Floats]:
    """Each row of `clutter`, uniform on the unit square, becomes a false alarm uniform on the footprint."""
    true_count = len(targets_m)
    ranges_m, azimuths = np.empty(true_count + len(clutter)), np.empty(true_count + len(clutter))
    for index in range(len(ranges_m)):
        if index < true_count:
            east_m, north_m = targets_m[index, 0] - view.x_m, targets_m[index, 1] - view.y_m
            range_m = math.hypot(east_m, north_m) + noise[index, 0]
            azimuth = math.atan2(north_m, east_m) - view.heading_rad + noise[index, 1]
        else:
            range_m = radius_m * math.sqrt(clutter[index - true_count, 0])
            azimuth = math.tau * clutter[index - true_count, 1]
        if range_m < 0:  # noise has carried it through the point below the aircraft
            range_m, azimuth = -range_m, azimuth + math.pi
        ranges_m[index], azimuths[index] = range_m, (azimuth + math.pi) % math.tau - math.pi
    return ranges_m, azimuths
