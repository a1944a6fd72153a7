"""Noticing that someone else commands ArduPlane in GUIDED, which the mode does not show."""

import math
from collections import deque
from typing import Any

from pymavlink.dialects.v20 import ardupilotmega as mavlink
from pyproj import Geod

from coop_search.drivers.mavlink.ardupilot import GuidedTarget

EARTH = Geod(ellps="WGS84")
SWITCH_LAG_S = 1.5  # from the pilot's switch to the first report of the target
SWITCH_SLACK_M = 10.0
HEIGHT_SLACK_M = 1.0
HEIGHTS_KEPT = 3  # of ours, any of which may be the one reported
# These leave the target as it is. Their answers reach us only if we share the sender's link.
OTHER_COMMANDS = (mavlink.MAV_CMD_GUIDED_CHANGE_HEADING, mavlink.MAV_CMD_GUIDED_CHANGE_ALTITUDE)


class LoiterTarget(GuidedTarget):
    """A pilot's switch puts the target where the aircraft is, and there it stays.

    A fence action or a ground station's "fly to here" puts it elsewhere. Heights are above home.
    """

    def __init__(self, now_s: float, is_just_selected: bool) -> None:
        super().__init__(now_s)
        self.our_heights_m: deque[float] = deque(maxlen=HEIGHTS_KEPT)
        self._is_just_selected = is_just_selected
        self._target: Any = None
        self._height_m = math.inf

    def has_height(self, height_m: float) -> bool:
        return abs(self._height_m - height_m) <= HEIGHT_SLACK_M

    def hear_answer(self, answer: Any) -> None:
        self._is_foreign |= answer.command in OTHER_COMMANDS and answer.result == mavlink.MAV_RESULT_ACCEPTED

    def hear_target(self, target: Any, position: Any, now_s: float) -> None:
        """`position` is the latest GLOBAL_POSITION_INT."""
        last, self._target, self._heard_s, self.is_known = self._target, target, now_s, True
        self._height_m = target.alt - (position.alt - position.relative_alt) / 1e3
        is_our_height = any(map(self.has_height, self.our_heights_m))
        if last is None and self._is_just_selected:
            degrees = (target.lon_int / 1e7, target.lat_int / 1e7, position.lon / 1e7, position.lat / 1e7)
            flown_m = SWITCH_LAG_S * math.hypot(position.vx, position.vy) / 100
            self._is_foreign |= not EARTH.inv(*degrees)[2] <= flown_m + SWITCH_SLACK_M
        elif last is not None:
            self._is_foreign |= (target.lat_int, target.lon_int) != (last.lat_int, last.lon_int)
            self._is_foreign |= abs(target.alt - last.alt) > HEIGHT_SLACK_M and not is_our_height
