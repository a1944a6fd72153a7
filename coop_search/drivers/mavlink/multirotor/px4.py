"""PX4 on a multirotor."""

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.clip import clip
from coop_search.drivers.mavlink.height import Height
from coop_search.drivers.mavlink.multirotor.airframe import rotors_of
from coop_search.drivers.mavlink.multirotor.autopilot import RotorAutopilot
from coop_search.drivers.mavlink.parameters import Requirement, at_least
from coop_search.drivers.mavlink.px4 import Px4
from coop_search.models.motion.motion import Command

LONGEST_RAMP_S = 0.3  # a late command does not make up for more lost time than this


class Px4Multirotor(Px4, RotorAutopilot):
    """It leans as far as it can toward a step in velocity, so it is given a ramp."""

    _velocity_mps: complex | None = None
    _flown_s = 0.0

    def fly(self, command: Command, height: Height, state: Odometry, now_s: float) -> None:
        if self._velocity_mps is None:
            self._velocity_mps, self._flown_s = complex(*state.ground_velocity_mps), now_s
        most_mps = rotors_of(self._uav).acceleration_mps2 * clip(now_s - self._flown_s, 0, LONGEST_RAMP_S)
        change_mps, self._flown_s = complex(*command) - self._velocity_mps, now_s
        self._velocity_mps += (
            change_mps if abs(change_mps) <= most_mps else change_mps * most_mps / abs(change_mps)
        )
        self._send_velocity(self._velocity_mps, self._climb_mps(height, state), complex(*command))

    def stand_by(self) -> None:
        """A hover does no harm before we hear of the switch."""
        self._velocity_mps = None
        self._send_velocity(0j, 0.0, 0j)

    def _requirements(self) -> list[Requirement]:
        motion = self._uav.motion
        climbing = () if self._uav.floor.is_level else ("MPC_Z_VEL_MAX_UP", "MPC_Z_VEL_MAX_DN")
        return [
            *super()._requirements(),
            at_least("MPC_XY_VEL_MAX", motion.speed_mps),
            *(at_least(name, motion.climb_mps) for name in climbing),
        ]
