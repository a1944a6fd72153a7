"""What PX4's fixed wings and multirotors have in common."""

from typing import Any, ClassVar

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.drivers.mavlink.autopilot import Autopilot
from coop_search.drivers.mavlink.parameters import Requirement, time_out

OFFBOARD = 6
TIME_OUT = "COM_OF_LOSS_T"


class Px4(Autopilot):
    """A ground station's "fly to here" takes it out of OFFBOARD, so the mode is enough to watch.

    It refuses OFFBOARD without a stream of setpoints. In a failsafe, the stream would end that.
    """

    mode, packs_integers = "OFFBOARD", True
    periods_s: ClassVar = {mavlink.MAVLINK_MSG_ID_ESTIMATOR_STATUS: 0.5}

    @property
    def silence_s(self) -> float:
        return self.parameters.values[TIME_OUT]

    def is_in_mode(self, heartbeat: Any) -> bool:
        return heartbeat.custom_mode >> 16 & 0xFF == OFFBOARD

    def _requirements(self) -> list[Requirement]:
        return [
            Requirement("COM_OBL_RC_ACT", lambda action: action in (3, 5), "needs Return or Hold"),
            time_out(TIME_OUT),
            Requirement("GF_ACTION", lambda action: action >= 2, "needs Hold or Return"),
        ]
