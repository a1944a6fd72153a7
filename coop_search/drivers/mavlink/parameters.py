"""The autopilot's parameters that our safety rests on. They are read again and again, and never written."""

import math
import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.drivers.mavlink.link import Link

REFRESH_S = 5.0
ROUNDING = 1e-4  # values travel as 32-bit floats


class Requirement(NamedTuple):
    """What one parameter must be."""

    name: str
    is_safe: Callable[[float], bool]
    remedy: str
    is_optional: bool = False  # some versions and builds do not have it


def time_out(name: str) -> Requirement:
    return Requirement(name, lambda seconds: 1 <= seconds <= 3, "needs 1 to 3")


def at_least(name: str, least: float, is_optional: bool = False) -> Requirement:
    return Requirement(
        name, lambda value: value >= least - ROUNDING, f"needs {least:.4g} or more", is_optional
    )


def at_most(name: str, most: float, is_optional: bool = False) -> Requirement:
    return Requirement(name, lambda value: value <= most + ROUNDING, f"needs {most:.4g} or less", is_optional)


class Parameters:
    """Asks for the values, and says which requirement is not met."""

    def __init__(self, link: Link, requirements: Sequence[Requirement], packs_integers: bool) -> None:
        self.values: dict[str, float] = {}
        self._link, self._requirements, self._packs_integers = link, requirements, packs_integers
        self._refreshed_s = -math.inf

    def ask(self, now_s: float) -> None:
        is_due = abs(now_s - self._refreshed_s) >= REFRESH_S
        if is_due:
            self._refreshed_s = now_s
        for each in self._requirements:
            if is_due or not (each.name in self.values or each.is_optional):
                self._link.send.param_request_read_send(*self._link.target, each.name.encode(), -1)

    def hear(self, report: Any) -> None:
        value = report.param_value
        if self._packs_integers and report.param_type == mavlink.MAV_PARAM_TYPE_INT32:
            (value,) = struct.unpack("<i", struct.pack("<f", value))
        self.values[report.param_id] = value

    @property
    def fault(self) -> str | None:
        for each in self._requirements:
            if each.name not in self.values:
                if not each.is_optional:
                    return f"waiting for parameter {each.name}"
            elif not each.is_safe(self.values[each.name]):
                return f"{each.name} is {self.values[each.name]:g}, {each.remedy}"
        return None
