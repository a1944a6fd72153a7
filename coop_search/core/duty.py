"""Whether a vehicle should be searching at all."""

from enum import StrEnum

from coop_search.core.messages import Battery, Hold, Inbox
from coop_search.core.scenario import FailsafeSettings

GRACE_S = 1.0  # how long past its due time a command or a state still counts as fresh


class OffDuty(StrEnum):
    """Why a vehicle is not searching."""

    PAUSED = "paused"
    LOW_BATTERY = "handed back: low battery"
    MISSION_OVER = "handed back: mission over"


class Duty:
    """Watches the operator's pause, the battery and the mission's clock."""

    def __init__(self, settings: FailsafeSettings, duration_s: float, watches_battery: bool = True) -> None:
        self._low_battery = settings.low_battery if watches_battery else -1.0
        self._duration_s = duration_s
        self.is_over = False  # the search has ended early
        self._hold: Hold | None = None
        self._drained = False  # for good: a battery's reading recovers when its load drops

    def off_duty_reason(self, now_s: float, inbox: Inbox) -> OffDuty | None:
        """Why the vehicle must loiter or stand, if it must."""
        for hold in inbox.of(Hold):
            if self._hold is None or hold.header > self._hold.header:
                self._hold = hold
        for battery in inbox.of(Battery):
            self._drained |= battery.charge <= self._low_battery
        if self._drained:
            return OffDuty.LOW_BATTERY
        if self.is_over or now_s >= self._duration_s:
            return OffDuty.MISSION_OVER
        return OffDuty.PAUSED if self._hold and self._hold.paused else None
