"""How each vehicle is, by what has reached the operator."""

from collections.abc import Iterable

from coop_search.core.duty import OffDuty
from coop_search.core.messages import Inbox
from coop_search.core.operator_link import LOOKING, RECALLED, REPORT_PERIOD_S
from coop_search.core.orders import VehicleStatus
from coop_search.core.scenario import FailsafeSettings
from coop_search.core.scene import VehicleState

MISSED_REPORTS = 3  # after which a vehicle counts as silent
SILENT = "silent"
SEARCHING = ("searching", "searching: a second look")
HOMING = ("going home", "handed back: at home")
# Any other state is trouble, so that one that is added later cannot look healthy by mistake.
ROUTINE = (
    *SEARCHING,
    *HOMING,
    LOOKING,
    RECALLED,
    OffDuty.PAUSED,
    OffDuty.MISSION_OVER,
    "starting",
    "going to its height",
    "waiting for a route",
    "avoiding a no-fly zone",
)
# These are routine too for a moment, as when a UAV comes back on duty before the planner has heard of it.
WAITING = ("loitering: no plan", "searching on its own plans", "stopped: no orders")


class TeamWatch:
    """Keeps each vehicle's newest status, and tells trouble from routine."""

    def __init__(self, vehicles: Iterable[str], failsafe: FailsafeSettings) -> None:
        self.vehicles = tuple(vehicles)
        self._drivers: dict[str, dict[str, str]] = {name: {} for name in self.vehicles}
        self._low_battery = failsafe.low_battery
        self._statuses: dict[str, VehicleStatus] = {}
        self._changed_s: dict[str, float] = {}  # when each took on its state
        self._first_s: float | None = None
        self._now_s = self._step_s = 0.0

    def hear(self, now_s: float, inbox: Inbox) -> None:
        if self._first_s is None:
            self._first_s = self._now_s = now_s
        self._now_s, self._step_s = now_s, now_s - self._now_s
        for status in inbox.of(VehicleStatus):
            name, known = status.header.source, self._statuses.get(status.header.source)
            if known is None or status.header > known.header:
                self._statuses[name] = status
                if known is None or status.state != known.state:
                    self._changed_s[name] = now_s

    def note_driver(self, vehicle: str, driver: str, state: str) -> None:
        """`state` is empty while the driver does as the search says."""
        self._drivers[vehicle][driver] = "" if not state or state in ROUTINE else f"{driver}: {state}"

    def team(self) -> dict[str, VehicleState]:
        """Empty in a job whose vehicles do not report."""
        return {} if self._first_s is None else {name: self.state_of(name) for name in self.vehicles}

    def state_of(self, name: str) -> VehicleState:
        status = self._statuses.get(name)
        activity = status.state if status else "starting"
        charge = status.charge if status and status.charge >= 0 else None
        age_s = max(self._now_s - (status.header.stamp_s if status else self._first_s or 0.0), 0.0)
        driver = next(filter(None, self._drivers[name].values()), "")
        patience_s = MISSED_REPORTS * (REPORT_PERIOD_S + self._step_s)
        is_brief = activity in WAITING and self._now_s - self._changed_s[name] < patience_s
        if age_s > patience_s:
            trouble = SILENT
        elif driver or not (activity in ROUTINE or is_brief):
            trouble = driver or activity
        else:
            trouble = "low battery" * (self.is_drained(name) and activity != HOMING[1])
        return VehicleState(activity, charge, age_s, trouble)

    def is_searching(self, name: str) -> bool:
        state = self.state_of(name)
        return state.activity in SEARCHING and not state.trouble

    def is_drained(self, name: str) -> bool:
        status = self._statuses.get(name)
        return status is not None and (
            status.state == OffDuty.LOW_BATTERY or 0 <= status.charge < self._low_battery
        )
