"""What an autopilot says of its aircraft, in the frames of the search.

MAVLink has north, east, down and a body of forward, right, down. The search has east, north, up and
forward, left, up (REP 103). So roll stays, pitch changes sign, and yaw becomes a right angle minus yaw.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from pymavlink.dialects.v20 import ardupilotmega as mavlink
from scipy.spatial.transform import Rotation

from coop_search.core.duty import GRACE_S
from coop_search.core.messages import Author, Battery, Message, Odometry
from coop_search.drivers.freshness import RemoteClock
from coop_search.drivers.mavlink.datum import Datum
from coop_search.models.site.earth import MAX_REACH_M, to_metres
from coop_search.models.site.settings import Origin

PERIODS_S = {
    mavlink.MAVLINK_MSG_ID_ATTITUDE: 0.1,
    mavlink.MAVLINK_MSG_ID_GLOBAL_POSITION_INT: 0.1,
    mavlink.MAVLINK_MSG_ID_VFR_HUD: 0.2,
    mavlink.MAVLINK_MSG_ID_SYS_STATUS: 0.25,
    mavlink.MAVLINK_MSG_ID_GPS_RAW_INT: 0.5,
    mavlink.MAVLINK_MSG_ID_EXTENDED_SYS_STATE: 1.0,
}
HOME_PERIODS_S = {mavlink.MAVLINK_MSG_ID_HOME_POSITION: 1.0}
STATUS_LIFE_S = 3.5  # the slowest reports come once a second, and two may be lost
MAX_PAIRING_S = 0.5  # between a position and the attitude that goes with it
NORTH_PROBE_DEG = 1e-4


def rotation(roll_rad: float, pitch_rad: float, yaw_rad: float) -> Rotation:
    """A yaw, then a pitch, then a roll."""
    return Rotation.from_euler("ZYX", (yaw_rad, pitch_rad, roll_rad))


class Telemetry:
    """The newest of each kind of report, and the aircraft's state made from them."""

    def __init__(self, name: str, origin: Origin, datum: Datum) -> None:
        self.datum = datum
        self.north_rad = math.pi / 2  # true north, anticlockwise from the map's east
        self.attitude: Any = None
        self.state: Odometry | None = None
        self.airspeed_mps = math.nan  # as indicated; PX4 gives none without a sensor
        self.throttle = 0.0
        self.climb_mps = 0.0
        self.position: Any = None  # the report that gave the state
        self._reports: dict[int, Any] = {}
        self._origin, self._author = origin, Author(name)
        self._attitude_clock, self._position_clock = RemoteClock(), RemoteClock()
        self._heard_s: dict[int, float] = {}
        self._gaps_s: dict[int, float] = {}  # between the last two of each stream

    @property
    def true_airspeed_mps(self) -> float:
        """In the standard atmosphere."""
        return self.airspeed_mps * (1 - min(self.position.alt / 1e3, 20_000) / 44_330) ** -2.128

    def latest(self, message_id: int, now_s: float) -> Any:
        """None unless one has come lately."""
        return self._reports[message_id] if self._age_s(message_id, now_s) <= STATUS_LIFE_S else None

    def heartbeat(self, now_s: float) -> Any:
        return self.latest(mavlink.MAVLINK_MSG_ID_HEARTBEAT, now_s)

    def has_airspeed(self, now_s: float) -> bool:
        return (
            self._age_s(mavlink.MAVLINK_MSG_ID_VFR_HUD, now_s) <= 2 * GRACE_S and 1 < self.airspeed_mps < 500
        )

    def fresh_state(self, now_s: float) -> Odometry | None:
        return self.state if self.state and abs(now_s - self.state.header.stamp_s) <= GRACE_S else None

    def overdue(self, periods_s: Mapping[int, float], now_s: float) -> list[int]:
        """The streams that come far slower than asked, or not at all."""
        return [
            stream
            for stream, period_s in periods_s.items()
            if max(self._age_s(stream, now_s), self._gaps_s.get(stream, 0.0)) > 2 * period_s
        ]

    def hear(self, message: Any, now_s: float) -> list[Message]:
        """Returns what the search should be told."""
        stream = message.get_msgId()
        self._gaps_s[stream] = self._age_s(stream, now_s)
        self._heard_s[stream], self._reports[stream] = now_s, message
        match message.get_type():
            case "VFR_HUD":
                self.airspeed_mps, self.throttle = message.airspeed, min(message.throttle / 100, 1.0)
            case "HOME_POSITION":
                self.datum.hear_home(message)
            case "ATTITUDE":
                angles = (message.roll, message.pitch, message.yaw, message.pitchspeed, message.yawspeed)
                stamp_s = self._attitude_clock.local_s(message.time_boot_ms / 1e3, now_s)
                if stamp_s is not None and all(map(math.isfinite, angles)):
                    self.attitude = message
            case "GLOBAL_POSITION_INT":
                stamp_s = self._position_clock.local_s(message.time_boot_ms / 1e3, now_s)
                if stamp_s is not None and (state := self._locate(message, stamp_s)):
                    self.state, self.position, self.climb_mps = state, message, -message.vz / 100
                    return [state]
            case "SYS_STATUS" if 0 <= message.battery_remaining <= 100:  # -1 is unknown
                return [Battery(self._author.header(now_s), message.battery_remaining / 100)]
        return []

    def _age_s(self, message_id: int, now_s: float) -> float:
        return abs(now_s - self._heard_s.get(message_id, -math.inf))

    def _locate(self, position: Any, stamp_s: float) -> Odometry | None:
        attitude = self.attitude
        if attitude is None or self.datum.fault or position.lat == position.lon == 0:  # 0 is no fix yet
            return None
        lead_s = (position.time_boot_ms - attitude.time_boot_ms) / 1e3
        longitude, latitude = position.lon / 1e7, position.lat / 1e7
        degrees = np.array([(longitude, latitude), (longitude, latitude + NORTH_PROBE_DEG)])
        (x_m, y_m), (probe_x_m, probe_y_m) = to_metres(self._origin, degrees).tolist()
        if (
            abs(lead_s) > MAX_PAIRING_S
            or not math.hypot(x_m, y_m) + math.hypot(probe_x_m, probe_y_m) < 2 * MAX_REACH_M
        ):
            return None
        self.north_rad = math.atan2(probe_y_m - y_m, probe_x_m - x_m)
        turn_radps = attitude.pitchspeed * math.sin(attitude.roll) + attitude.yawspeed * math.cos(
            attitude.roll
        )
        yaw_rad = attitude.yaw + turn_radps * lead_s
        velocity_mps = np.array([position.vx, position.vy, position.vz]) / 100
        forward, right, down = (
            rotation(attitude.roll, attitude.pitch, yaw_rad).apply(velocity_mps, inverse=True).tolist()
        )
        return Odometry(
            self._author.header(stamp_s),
            (x_m, y_m, self.datum.home_z_m + position.relative_alt / 1e3),
            tuple(rotation(attitude.roll, -attitude.pitch, self.north_rad - yaw_rad).as_quat().tolist()),
            (forward, -right, -down),
        )
