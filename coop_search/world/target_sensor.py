"""A simulated range and azimuth sensor."""

import math

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.core.flight import Flight
from coop_search.core.uav_scenario import SensorSettings


class TargetSensor:
    def __init__(self, settings: SensorSettings, random: np.random.Generator) -> None:
        self._settings = settings
        self._random = random

    def scan(self, flight: Flight, targets_m: Floats) -> tuple[Floats, Floats, Ints]:
        """Ranges and azimuths, and apart from them the targets that were detected."""
        settings, random = self._settings, self._random
        detected = _in_view(targets_m, flight.x_m, flight.y_m, settings.radius_m)
        if settings.detection_probability < 1:
            detected = detected[random.random(len(detected)) < settings.detection_probability]
        noise = random.standard_normal((len(detected), 2))
        noise *= (settings.range_noise_m, math.radians(settings.azimuth_noise_deg))
        clutter = random.random((random.poisson(settings.false_alarms), 2))
        ranges_m, azimuths = _measure(flight, targets_m[detected], noise, clutter, settings.radius_m)
        order = azimuths.argsort()  # so that the order tells nothing of who is who
        return ranges_m[order], azimuths[order], detected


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
