"""Fields whose errors are a share of the level."""

from typing import ClassVar

import numpy as np

from coop_search.core.arrays import Floats, Singles
from coop_search.models.fields.field import Field
from coop_search.models.fields.noise import Noise, ShadowNoise
from coop_search.models.fields.samples import Samples


class LogNormalField(Field):
    """Its readings are pooled as logarithms of the level."""

    usual_scatter: ClassVar[float]
    fading: ClassVar[float] = 0.0  # noise of the field itself from one reading to the next, in logarithms

    def levels(self, totals: Floats, exposures: Floats) -> Floats:
        return np.exp(totals / exposures)

    def noise_of(self, samples: Samples, distances_m: Singles) -> Noise:
        reading_share = (self.noise**2 + self.fading**2) / self.usual_scatter**2
        return ShadowNoise(samples, np.exp(distances_m / -self.correlation_m), reading_share)
