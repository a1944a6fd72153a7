"""Light from lamps above a plane."""

import math

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.models.fields import inverse_square
from coop_search.models.fields.field import Field, Sources
from coop_search.models.fields.hypotheses import Fits, Hypotheses, Prior
from coop_search.models.fields.least_squares import fit_each
from coop_search.models.fields.samples import SampleGrid, Samples

DIMMEST_FACTOR = 0.05  # noise never makes a reading negative


class Light(Field):
    """Equation 1 of Zhang and Wunsch, with noise that is a share of the reading:

    E = (1 + noise N(0, 1)) sum of I / (h^2 + distance^2)
    """

    quantity = "Illuminance"

    def expected(self, sources: Sources, points_m: Floats) -> Floats:
        squares_m2 = ((points_m[..., None, :] - sources.positions_m) ** 2).sum(-1)
        return (sources.strengths / (sources.altitude_m**2 + squares_m2)).sum(-1)

    def measure(self, sources: Sources, points_m: Floats, random: np.random.Generator) -> Floats:
        factors = 1 + self.noise * random.standard_normal(len(points_m))
        return self.expected(sources, points_m) * np.maximum(factors, DIMMEST_FACTOR)

    def sample_grid(self) -> SampleGrid:
        """The field's curvature across such a cell stays well under the noise."""
        return SampleGrid(0.1 * math.sqrt(self.noise))

    def fit(
        self, hypotheses: Hypotheses, samples: Samples, priors: Prior, steps: Ints, tolerance: float
    ) -> Fits:
        return fit_each(hypotheses, samples, priors, steps, tolerance)

    def gains(self, hypotheses: Hypotheses, samples: Samples) -> Floats:
        return inverse_square.gains(hypotheses, samples)

    def predict(self, hypotheses: Hypotheses, samples: Samples, x: Floats, y: Floats) -> Floats:
        return inverse_square.predict(hypotheses, samples, x, y)
