"""Light from lamps above a plane."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.fields.field import Bounds, Typical
from coop_search.models.fields.log_normal import LogNormalField
from coop_search.models.messages import Illuminance

DIMMEST_FACTOR = 0.05  # noise never makes a reading negative


class Light(LogNormalField):
    """With a fall-off n of 2 and no background, this is equation 1 of Zhang and Wunsch:

    E = (1 + noise N(0, 1)) (background + sum of I / (h^2 + distance^2)^(n / 2))
    """

    message = Illuminance
    quantity, unit = "Illuminance", "lx"
    usual_scatter = 0.15

    def typical(self, side_m: float) -> Typical:
        return Typical(sources=4, strength=1.0, altitude_m=0.1 * side_m, background=0.0, wall_loss_db=15.0)

    def bounds(self, side_m: float) -> Bounds:
        return Bounds(
            max_sources=12,
            altitude_m=(0.02 * side_m, 0.6 * side_m),
            falloff=(2.0, 4.0),
            background=(1e-6, 1e6),
            wall_loss_db=(5.0, 30.0),
            scatter=(0.05, 0.7),
            strength_span=1e9,
        )

    def measure(self, levels: Floats, exposure_s: float, random: np.random.Generator) -> Floats:
        return levels * np.maximum(1 + self.noise * random.standard_normal(len(levels)), DIMMEST_FACTOR)

    def poolable(self, readings: Floats, exposures_s: Floats) -> tuple[Floats, Floats]:
        return np.log(readings), np.ones(len(readings))
