"""A camera with a detector behind it."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.messages import Header
from coop_search.models.messages import CameraScan
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors import optics
from coop_search.models.sensors.footprint import Footprint
from coop_search.models.sensors.optics import Optics
from coop_search.models.sensors.placement import Accuracy, place_on_ground
from coop_search.models.sensors.sensor import Coverage, Look, Sensor
from coop_search.models.sensors.view import View, turned
from coop_search.models.site.grid import Grid
from coop_search.models.site.terrain import values_at

LEAST_SIZE = 0.3  # of the pixels that give half the chance; a smaller target's chance is under 3%
MOST_HEIGHTS = 15  # past this many times its height away, no detection can be placed
STAYS_IN_PICTURE = 0.8  # a track in the footprint may be past the picture's edge, and must outlive misses
NO_SPOTS = np.empty((0, 2))


class Camera(Sensor):
    """It sees the ground in its picture that no ridge hides. optics.py has the chance of detection."""

    scan_type = CameraScan

    @cached_property
    def optics(self) -> Optics:
        settings = self.settings
        half_across, half_along = (math.tan(math.radians(angle_deg) / 2) for angle_deg in settings.fov_deg)
        pixel_rad = 2 * half_across / settings.width_px
        half_chance_m = settings.target_size_m / (pixel_rad * settings.half_chance_px)
        max_range_m = min(half_chance_m / LEAST_SIZE, MOST_HEIGHTS * max(self.altitude_m, 100.0))
        best = settings.detection_probability
        return Optics(half_across, half_along, best, half_chance_m, max_range_m, settings.false_alarms)

    @cached_property
    def accuracy(self) -> Accuracy:
        settings = self.settings
        return Accuracy(
            settings.position_noise_m, settings.height_noise_m, math.radians(settings.pointing_noise_deg)
        )

    @cached_property
    def radius_m(self) -> float:
        """Across the middle of the picture, as far out as it has half its best chance."""
        lens, middle_m = self.optics, self.altitude_m / math.cos(self._tilt_rad)
        sharp_m = math.sqrt(max(lens.half_chance_range_m**2 - middle_m**2, 0.0))
        return min(middle_m * lens.half_across, max(sharp_m, middle_m * lens.half_across / 2))

    @property
    def ahead_m(self) -> float:
        return self.altitude_m * math.tan(self._tilt_rad)

    @property
    def least_radius_m(self) -> float:
        return min(self.radius_m, self.altitude_m / math.cos(self._tilt_rad) * self.optics.half_along)

    def chance_from(self, heights_m: Floats) -> Floats:
        ranges_m = heights_m / math.cos(self._tilt_rad)
        chances = [optics.chance_by_size(self.optics, range_m) for range_m in ranges_m.tolist()]
        return np.where(ranges_m < self.optics.max_range_m, chances, 0.0)

    def chance_over(self, points_m: Floats, heights_m: Floats) -> Floats:
        in_the_open = (1 - values_at(self.terrain.cover, points_m)) ** (1 / math.cos(self._tilt_rad))
        return super().chance_over(points_m, heights_m) * in_the_open

    def chances_at(self, view: View, points_m: Floats) -> Floats:
        return optics.chances_at(self.optics, self.terrain, view, points_m)

    def trimmed(self) -> Self:
        """By one standard deviation, which is about what the luckiest of a pass's pictures gains."""
        (position_m, height_m, pointing_rad), halves = self.accuracy, np.array(self.optics[:2])
        range_m = self.altitude_m / math.cos(self._tilt_rad)
        errors = np.hypot(np.hypot(position_m, height_m * halves) / range_m, pointing_rad * (1 + halves**2))
        kept = np.maximum(halves - errors, halves / 2)
        fov_deg, width_px = tuple(np.degrees(2 * np.arctan(kept)).tolist()), self.settings.width_px
        changes = {"fov_deg": fov_deg, "width_px": width_px * float(kept[0] / halves[0])}
        return replace(self, settings=self.settings.model_copy(update=changes))

    def placed_in(self, flight: Flight, scan: CameraScan) -> tuple[View, Floats, Floats]:
        return scan.view, scan.positions_m, scan.covariances_m2

    def view(self, flight: Flight) -> View:
        """A stabilised camera turns with the heading alone."""
        level = super().view(flight)
        if self.settings.stabilised:
            return level._replace(pitch_rad=-self._tilt_rad)
        return turned(
            level._replace(bank_rad=flight.bank_rad, pitch_rad=flight.pitch_rad), self._tilt_rad, 0.0, 0.0
        )

    def footprint(self, view: View) -> Footprint:
        return Footprint(*optics.disc_around(self.optics, self.terrain.ground, view))

    def outline_m(self, view: View) -> Floats:
        return optics.outline_m(self.optics, self.terrain.ground, view)

    def coverage(self, grid: Grid, view: View) -> Coverage:
        return self._coverage(grid, view, self.footprint(view))

    def scan(
        self, header: Header, view: View, targets_m: Floats, random: np.random.Generator
    ) -> tuple[CameraScan, Ints]:
        """The picture is taken from the true view, and placed from one that is a little wrong."""
        lens, (position_m, height_m, pointing_rad) = self.optics, self.accuracy
        chances = self.chances_at(view, targets_m)
        seen = chances.nonzero()[0]
        detected = seen[random.random(len(seen)) < chances[seen]] if len(seen) else seen
        spots = optics.pictured(self.terrain.ground, view, targets_m[detected]) if len(detected) else NO_SPOTS
        if lens.false_alarms:
            clutter = random.uniform(-1, 1, (random.poisson(lens.false_alarms), 2)) * lens[:2]
            spots = np.concatenate([spots, clutter])
        east, north, up, sideways, upward, twist = random.standard_normal(6).tolist()
        moved = view._replace(
            x_m=view.x_m + position_m * east, y_m=view.y_m + position_m * north, z_m=view.z_m + height_m * up
        )
        reported = turned(moved, pointing_rad * upward, pointing_rad * sideways, pointing_rad * twist)
        if not len(spots):
            return CameraScan(header, reported, NO_SPOTS, np.empty((0, 2, 2))), detected
        return self.placed(header, reported, spots[spots[:, 0].argsort()]), detected

    def placed(self, header: Header, view: View, spots: Floats, mistimed: View | None = None) -> CameraScan:
        """The scan of detections at these points of the picture: tangents to the right, and to the top.

        `mistimed` is the view if the stamp is wrong by one standard deviation.
        """
        ground, max_range_m = self.terrain.ground, self.optics.max_range_m
        found = place_on_ground(ground, view, mistimed or view, spots, self.accuracy, max_range_m)
        return CameraScan(header, view, *found)

    def locate(self, grid: Grid, flight: Flight, scan: CameraScan) -> Look:
        """The tracker takes one chance and one density of false alarms, so it is given the typical ones.

        Those are what a detected target and a false alarm meet, which is mostly near the camera.
        """
        footprint = self.footprint(scan.view)
        coverage = self._coverage(grid, scan.view, footprint)
        chance = STAYS_IN_PICTURE * (_self_weighted_mean(coverage.chances) or self.optics.best_chance)
        cells = math.pi * (footprint.radius_m / grid.cell_m) ** 2
        false_alarms = max(cells * _self_weighted_mean(coverage.false_alarms), self.optics.false_alarms)
        return Look(footprint, coverage, chance, false_alarms, scan.positions_m, scan.covariances_m2)

    @property
    def _tilt_rad(self) -> float:
        return math.radians(self.settings.tilt_deg)

    def _coverage(self, grid: Grid, view: View, footprint: Footprint) -> Coverage:
        return Coverage(*optics.cell_chances(self.optics, self.terrain, view, grid, footprint[:]))


def _self_weighted_mean(values: Floats) -> float:
    total = float(values.sum())
    return float(values @ values) / total if total else 0.0
