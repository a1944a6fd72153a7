"""Readings of light, as those who fit its law keep them."""

import math

import numpy as np

from coop_search.models.fields.samples import Samples
from coop_search.sources.estimator.pool import Pool
from coop_search.sources.estimator.posterior import Readings
from coop_search.sources.estimator.spikes import SpikeFilter

NOISE_FLOOR = 2e-4  # readings without noise are taken to be this exact
CAPACITY = 240


class LampSamples:
    """Pools the logs of the readings, without their spikes, and in units of the first reading."""

    def __init__(self, noise: float) -> None:
        self.unit = 0.0
        self._noise = noise
        self._pool = Pool(CAPACITY, 0.1 * math.sqrt(noise))
        self._spikes = SpikeFilter(self._pool)
        self._taken = 0

    def update(self, readings: Readings, noise: float, altitude: float) -> Samples:
        """Take in those that are new. `noise` and `altitude` are as far as they are known."""
        self.unit = self.unit or float(readings.values[0])
        new, self._taken = readings.after(self._taken), len(readings.values)
        # Across such a distance, the field's curvature stays under the noise.
        self._pool.reach = 2 * max(altitude, 0.1) * math.sqrt(self._noise)
        # Single precision drops the rounding that depends on the unit, so any brightness gives one run.
        logs = np.log((new.values / self.unit).astype(np.float32).astype(float))
        for (x, y), sensor, log in zip(new.places.tolist(), new.sensors.tolist(), logs.tolist(), strict=True):
            self._spikes.add(x, y, sensor, log, min(noise, self._noise + 0.05))
        return self._pool.samples()

    def drop(self, samples: Samples, row: int) -> None:
        x, y, sensor, total, exposure, _ = (column[row].item() for column in samples)
        self._pool.add(x, y, sensor, -total, -exposure)
