"""Range and azimuth to positions on the map.

With r the range and a the azimuth plus the heading, z = p + r (cos a, sin a), whose Jacobian turns the
sensor's noise into R = J diag(range variance, azimuth variance) J'. Filters then work in metres alone, so
they meet neither the azimuth's wrap nor its singularity below the aircraft.
"""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.motion.flight import Flight

LEAST_VARIANCE_M2 = 0.01  # keeps a noiseless sensor's covariance invertible


@compiled
def place_on_map(
    flight: Flight,
    ranges_m: Floats,
    azimuths_rad: Floats,
    max_range_m: float,
    range_noise_m: float,
    azimuth_noise_rad: float,
) -> tuple[Floats, Floats]:
    """Positions and their covariances. Measurements that the sensor cannot have made are dropped."""
    positions_m, covariances_m2 = np.empty((len(ranges_m), 2)), np.empty((len(ranges_m), 2, 2))
    azimuth_variance = azimuth_noise_rad**2
    stretch = math.exp(azimuth_variance / 2)  # azimuth noise pulls the mean toward the sensor
    count = 0
    for index in range(min(len(ranges_m), len(azimuths_rad))):
        range_m, angle = ranges_m[index], azimuths_rad[index] + flight.heading_rad
        if not (0 <= range_m <= max_range_m + 6 * range_noise_m + 1e-6 and math.isfinite(angle)):
            continue
        cos, sin = math.cos(angle), math.sin(angle)
        along_m2 = range_noise_m**2 + 1.5 * (range_m * azimuth_variance) ** 2 + LEAST_VARIANCE_M2
        across_m2 = (range_m**2 + range_noise_m**2) * azimuth_variance + LEAST_VARIANCE_M2
        positions_m[count, 0] = flight.x_m + stretch * range_m * cos
        positions_m[count, 1] = flight.y_m + stretch * range_m * sin
        covariances_m2[count, 0, 0] = along_m2 * cos * cos + across_m2 * sin * sin
        covariances_m2[count, 1, 1] = along_m2 * sin * sin + across_m2 * cos * cos
        covariances_m2[count, 0, 1] = covariances_m2[count, 1, 0] = (along_m2 - across_m2) * cos * sin
        count += 1
    return positions_m[:count], covariances_m2[:count]
