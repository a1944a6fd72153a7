"""The signal of a radio beacon."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.fields.field import DECIBEL, Bounds, Typical
from coop_search.models.fields.log_normal import LogNormalField
from coop_search.models.messages import SignalStrength

STRONGEST_DBM = -1.0  # that a receiver reports


class Radio(LogNormalField):
    """Log-distance path loss, with levels in milliwatts over the receiver's noise floor:

    RSSI = P - 10 n log10(distance) - wall loss walls + shadowing + fading, in dBm

    Shadowing is the same at the same place, so standing still does not average it away.
    """

    message = SignalStrength
    quantity, unit = "Signal (dB above -100 dBm)", "dBm"
    usual_scatter, fading = 4 * DECIBEL, 2 * DECIBEL

    def typical(self, side_m: float) -> Typical:
        """-40 dBm at 1 m, or more in an area so large that the beacon would not be heard across it."""
        strength = 1e-4 * max(side_m / 50, 1) ** 2
        return Typical(1, strength, min(0.02 * side_m, 1.0), 1e-10, wall_loss_db=5.0, shadowing_db=4.0)

    def bounds(self, side_m: float) -> Bounds:
        return Bounds(
            max_sources=1,
            altitude_m=(min(0.01 * side_m, 0.2), max(0.03 * side_m, min(0.3 * side_m, 3.0))),
            falloff=(1.6, 4.0),
            background=(1e-14, 1e-8),
            wall_loss_db=(0.0, 15.0),
            scatter=(2 * DECIBEL, 10 * DECIBEL),
            strength_span=1e11,
        )

    def shown(self, levels: Floats) -> Floats:
        return np.log(levels) / DECIBEL

    def shades(self, levels: Floats) -> Floats:
        return np.maximum(self.shown(levels) + 100, 0)

    def reading_of(self, level: float, exposure_s: float) -> float:
        return np.log(level) / DECIBEL

    def measure(self, levels: Floats, exposure_s: float, random: np.random.Generator) -> Floats:
        noise_db = np.hypot(self.noise, self.fading) / DECIBEL * random.standard_normal(len(levels))
        return np.minimum(self.shown(levels) + noise_db, STRONGEST_DBM)

    def poolable(self, readings: Floats, exposures_s: Floats) -> tuple[Floats, Floats]:
        return DECIBEL * readings, np.ones(len(readings))
