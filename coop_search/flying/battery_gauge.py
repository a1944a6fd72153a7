"""How long a battery will last."""

from coop_search.core.messages import Battery

NEW_BATTERY_RISE = 0.1  # of a full charge; a reading recovers by less when its load drops
MEASURED_DROP = 0.05  # of a full charge, from which on the drain is known


class BatteryGauge:
    """The flight time left on a battery, by the endurance or by the measured drain, whichever is worse."""

    def __init__(self, endurance_s: float, reserve: float) -> None:
        self._endurance_s, self._reserve = endurance_s, reserve
        self._first: tuple[float, float] | None = None  # time and charge of this battery's highest reading
        self._latest = (0.0, 1.0)
        self._lowest = 1.0
        self.batteries = 1

    def note(self, battery: Battery) -> None:
        self._latest = battery.header.stamp_s, battery.charge
        if battery.charge > self._lowest + NEW_BATTERY_RISE or battery.charge == 1 > self._lowest:
            self._first, self._lowest, self.batteries = None, 1.0, self.batteries + 1
        self._lowest = min(self._lowest, battery.charge)
        if self._first is None or battery.charge >= self._first[1]:
            self._first = self._latest

    @property
    def is_flat(self) -> bool:
        """Whether half the reserve has gone too."""
        return self._lowest < self._reserve / 2

    def left_s(self, now_s: float) -> float:
        """The flight time until the charge falls to the reserve."""
        (read_s, charge), per_s = self._latest, 1 / self._endurance_s
        if self._first and self._first[1] - charge > MEASURED_DROP:
            per_s = max(per_s, (self._first[1] - charge) / max(read_s - self._first[0], 1e-3))
        return (min(charge, self._lowest) - self._reserve) / per_s - (now_s - read_s)
