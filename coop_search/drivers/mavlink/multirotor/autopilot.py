"""What the autopilots of multirotors have in common."""

import math

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.autopilot import Autopilot
from coop_search.drivers.mavlink.clip import clip
from coop_search.drivers.mavlink.height import Height
from coop_search.models.motion.multirotor.dynamics import FACING_MPS

VELOCITY_AND_YAW = 0x09C7
HEIGHT_TIME_S = 1.5


class RotorAutopilot(Autopilot):
    """It is given a velocity over the ground, and the way to face. Velocities are east + north j."""

    def _climb_mps(self, height: Height, state: Odometry) -> float:
        limit_mps = self._uav.motion.climb_mps
        wanted_mps = height.climb_mps + (height.z_m - state.position_m[2]) / HEIGHT_TIME_S
        return clip(wanted_mps, -limit_mps, limit_mps)

    def _send_velocity(self, velocity_mps: complex, climb_mps: float, wish_mps: complex) -> None:
        """It faces along the wish."""
        telemetry = self._telemetry
        north = complex(math.cos(telemetry.north_rad), math.sin(telemetry.north_rad))
        north_east_mps, facing = (north * each.conjugate() for each in (velocity_mps, wish_mps))
        yaw_rad = math.atan2(facing.imag, facing.real) if abs(facing) > FACING_MPS else telemetry.attitude.yaw
        self._link.send.set_position_target_local_ned_send(
            telemetry.attitude.time_boot_ms,
            *self._link.target,
            mavlink.MAV_FRAME_LOCAL_NED,
            VELOCITY_AND_YAW,
            *(0, 0, 0),
            *(north_east_mps.real, north_east_mps.imag, -climb_mps),
            *(0, 0, 0),
            yaw_rad,
            0,
        )
