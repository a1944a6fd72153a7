"""Following the ground."""

from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command

ON_HEIGHT_M, OFF_HEIGHT_M = 1.0, 8.0  # two limits, so that a UAV does not stop and go


class HeightKeeper:
    """Gives a UAV the height for where it will be, and holds back one that is not at its own."""

    def __init__(self, briefing: FlightBriefing, uav: Uav) -> None:
        self._uav, self._step_s = uav, briefing.step_s
        self._level_m = uav.height_at_m(0.0, 0.0) if briefing.site.is_flat else None
        self._is_waiting = True
        self.follow(Flight(0.0, 0.0, 0.0), uav.motion.idle)  # compile now, and not in flight

    def must_wait(self, flight: Flight) -> bool:
        """One that hovers goes to its height on the spot. A fixed wing circles if a hill is too near."""
        uav = self._uav
        if uav.motion.hovers:
            off_m = abs(flight.z_m - uav.height_at_m(flight.x_m, flight.y_m))
            self._is_waiting = off_m > (ON_HEIGHT_M if self._is_waiting else OFF_HEIGHT_M)
            return self._is_waiting
        if self._level_m is not None:
            return False
        return (
            uav.height_at_m(flight.x_m, flight.y_m) - flight.z_m > (uav.altitude_m - uav.min_clearance_m) / 2
        )

    def follow(self, flight: Flight, command: Command) -> tuple[Command, float]:
        """The command, slowed for the slope if need be, and the z to reach by the end of the step."""
        if self._level_m is not None:
            return command, self._level_m
        uav = self._uav
        command = uav.motion.climbable(flight, uav.floor, command, self._step_s)
        return command, uav.height_at_m(*uav.motion.advance(flight, command, self._step_s)[:2])
