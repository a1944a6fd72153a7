"""Gamma rays from point sources."""

from coop_search.models.fields.counts import CountField
from coop_search.models.fields.field import Bounds, Typical

BACKGROUND_CPS = 2.0


class Radiation(CountField):
    """rate = background + sum of I / (h^2 + distance^2), weakened by each wall, in counts a second."""

    quantity, unit = "Counts a second", "counts/s"

    def typical(self, side_m: float) -> Typical:
        """A source that doubles the background at 0.3 of the side, behind walls that each halve it."""
        strength = BACKGROUND_CPS * (0.3 * side_m) ** 2
        return Typical(1, strength, min(0.02 * side_m, 1.0), BACKGROUND_CPS, wall_loss_db=3.0)

    def bounds(self, side_m: float) -> Bounds:
        return Bounds(
            max_sources=4,
            altitude_m=(min(0.005 * side_m, 0.1), max(0.1 * side_m, min(0.3 * side_m, 3.0))),
            falloff=(2.0, 2.0),
            background=(0.01, 1e4),
            wall_loss_db=(0.0, 12.0),
            scatter=(0.05, 0.3),
            strength_span=1e5,
            quietest=1.0,
        )
