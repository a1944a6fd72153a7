"""ArduCopter."""

import math
from typing import Any, ClassVar

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.ardupilot import ESTIMATOR_PERIODS_S, ArduPilot, GuidedTarget
from coop_search.drivers.mavlink.height import Height
from coop_search.drivers.mavlink.multirotor.airframe import rotors_of
from coop_search.drivers.mavlink.multirotor.autopilot import RotorAutopilot
from coop_search.drivers.mavlink.parameters import Requirement, at_least, time_out
from coop_search.models.motion.motion import Command

TIME_OUT = "GUID_TIMEOUT"
SETPOINT_PERIOD_S = 0.45
SWITCH_LAG_S = 1.0  # a ground station may select GUIDED first, and send its target after
LEAST_ACCELERATION_SHARE = 0.8
UNSTABILISED = 1 << 5  # the option that leaves the velocity uncorrected


class VelocityTarget(GuidedTarget):
    """After a pilot's switch the target is a velocity. A take-off or "fly to here" makes it a position."""

    def __init__(self, now_s: float) -> None:
        super().__init__(now_s)
        self._began_s = now_s

    def hear_target(self, target: Any, now_s: float) -> None:
        self._heard_s = now_s
        self.is_known |= abs(now_s - self._began_s) >= SWITCH_LAG_S
        self._is_foreign |= not target.type_mask & mavlink.POSITION_TARGET_TYPEMASK_X_IGNORE


class ArduCopter(ArduPilot[VelocityTarget], RotorAutopilot):
    """It limits its own acceleration.

    Each setpoint of ours wipes out a ground station's target without trace. So we send few, and have the
    target reported many times between them.
    """

    guided_mode = mavlink.COPTER_MODE_GUIDED
    periods_s: ClassVar = ESTIMATOR_PERIODS_S | {mavlink.MAVLINK_MSG_ID_POSITION_TARGET_LOCAL_NED: 0.025}
    _sent_s = -math.inf

    @property
    def silence_s(self) -> float:
        return self.parameters.values[TIME_OUT]

    def hear(self, message: Any, now_s: float) -> None:
        super().hear(message, now_s)
        if message.get_type() == "POSITION_TARGET_LOCAL_NED" and self._target:
            self._target.hear_target(message, now_s)

    def fly(self, command: Command, height: Height, state: Odometry, now_s: float) -> None:
        if abs(now_s - self._sent_s) >= SETPOINT_PERIOD_S:
            self._sent_s = now_s
            self._send_velocity(complex(*command), self._climb_mps(height, state), complex(*command))

    def _begin_guided(self, now_s: float) -> VelocityTarget:
        return VelocityTarget(now_s)

    def _requirements(self) -> list[Requirement]:
        least_mps2 = LEAST_ACCELERATION_SHARE * rotors_of(self._uav).acceleration_mps2
        return [
            time_out(TIME_OUT),
            Requirement("GUID_OPTIONS", lambda bits: not int(bits) & UNSTABILISED, "needs bit 5 off"),
            at_least("WPNAV_ACCEL", 100 * least_mps2, is_optional=True),
            at_least("WP_ACC", least_mps2, is_optional=True),  # its name in later versions
        ]
