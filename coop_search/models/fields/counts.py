"""Fields that are read by counting."""

import numpy as np

from coop_search.core.arrays import Floats, Singles
from coop_search.models.fields.field import Field
from coop_search.models.fields.noise import CountNoise, Noise
from coop_search.models.fields.samples import Samples
from coop_search.models.messages import Counts


class CountField(Field):
    """Counts are Poisson, with a mean of level x live time. 0 is a reading like any other."""

    message = Counts

    def reading_of(self, level: float, exposure_s: float) -> float:
        return np.ceil(level * exposure_s)

    def measure(self, levels: Floats, exposure_s: float, random: np.random.Generator) -> Floats:
        factors = np.maximum(1 + self.noise * random.standard_normal(len(levels)), 0)
        return random.poisson(np.minimum(levels * factors * exposure_s, 1e15)).astype(float)

    def poolable(self, readings: Floats, exposures_s: Floats) -> tuple[Floats, Floats]:
        return readings, exposures_s

    def levels(self, totals: Floats, exposures: Floats) -> Floats:
        return (totals + 0.5) / exposures

    def noise_of(self, samples: Samples, distances_m: Singles) -> Noise:
        return CountNoise(samples)
