"""The team's readings, as a strategy that fits a model keeps them."""

import math
from dataclasses import replace

import numpy as np

from coop_search.models.fields.field import Field
from coop_search.models.fields.hypotheses import Hypotheses, each_source
from coop_search.models.fields.samples import Samples
from coop_search.sources.strategy import Estimate, Picture

NOISE_FLOOR = 5e-5  # readings without noise are taken to be this exact


class Readings:
    """Every reading so far as samples, with the field that is assumed to have given them."""

    def __init__(self, assumed: Field) -> None:
        self.field = replace(assumed, noise=max(assumed.noise, NOISE_FLOOR))
        self.samples = Samples(*np.empty((4, 0)))
        self._grid = self.field.sample_grid()

    def update(self, picture: Picture) -> None:
        self.samples = self._grid.update(picture.places, picture.readings)

    def estimates(self, hypotheses: Hypotheses, row: int) -> list[Estimate]:
        """One hypothesis's sources, the strongest first, with strengths in the unit of the readings."""
        gain = self._grid.unit * self.field.gains(hypotheses.take(slice(row, row + 1)), self.samples).item()
        sources = each_source(hypotheses.parameters[row])[: hypotheses.counts[row]].tolist()
        estimates = [Estimate(x, y, gain * math.exp(log_strength)) for x, y, log_strength in sources]
        return sorted(estimates, key=lambda estimate: -estimate.intensity)
