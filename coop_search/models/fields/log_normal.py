"""Fields whose errors are a share of the level."""

from typing import Any, ClassVar

import numpy as np

from coop_search.core.arrays import Floats, Singles
from coop_search.models.fields.field import Field
from coop_search.models.fields.samples import Samples

FREEDOM = 4  # of Student's t, whose tails forgive a wild reading


class LogNormalField(Field):
    """The log of a sample's level follows Student's t, with variance scatter^2 + noise^2 / readings."""

    fading: ClassVar[float] = 0.0  # noise of the field itself from one reading to the next, in logarithms

    def levels(self, totals: Floats, exposures: Floats) -> Floats:
        return np.exp(totals / exposures)

    def log_likelihood(self, samples: Samples, levels: Singles, scatters: Singles) -> Singles:
        variances = self._variances(samples.exposure.astype(np.float32)[:, None], scatters)
        errors = np.log(levels) - samples.mean.astype(np.float32)[:, None]
        return (
            -(FREEDOM + 1) / 2 * np.log(1 + errors * errors / (FREEDOM * variances)) - np.log(variances) / 2
        )

    def residuals(self, samples: Samples, levels: Floats, scatter: float) -> Floats:
        return (samples.mean - np.log(levels)) / np.sqrt(self._variances(samples.exposure, scatter))

    def _variances(self, readings: Any, scatters: Any) -> Any:
        return scatters * scatters + float(self.noise**2 + self.fading**2) / readings
