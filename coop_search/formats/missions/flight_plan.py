"""One battery's mission, and the MAVLink mission items that fly it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.site.earth import to_degrees
from coop_search.models.site.settings import Origin

DECIMALS = 7  # MAVLink's own: about a centimetre
LEAST_HEIGHT_M = 0.1  # ArduCopter reads a height of 0 as "stay as high as you are"
AIRSPEED, GROUND_SPEED = 0, 1
UNCHANGED = -1


class Command(IntEnum):
    """Of MAVLink's MAV_CMD, those that ArduPilot and PX4 both fly."""

    WAYPOINT = 16
    LOITER_UNLIM = 17
    LAND = 21
    TAKEOFF = 22
    LOITER_TO_ALT = 31
    CHANGE_SPEED = 178


class Frame(IntEnum):
    """Of MAVLink's MAV_FRAME."""

    ABOVE_SEA = 0
    NO_PLACE = 2
    ABOVE_HOME = 3


class Item(NamedTuple):
    """A mission item. A yaw of None leaves the nose pointing the way that it flies."""

    command: Command
    params: tuple[float, float, float, float | None]
    place: tuple[float, ...] = (0, 0, 0)  # latitude, longitude and height
    frame: Frame = Frame.ABOVE_HOME


class Geofence(NamedTuple):
    """The corners of the polygon to stay in, and of those to stay out of. These may overlap."""

    outline_m: Floats
    zones_m: list[Floats]


@dataclass(frozen=True, kw_only=True)
class FlightPlan:
    """Waypoints from home and back. The items' heights count from the ground at the place of take-off."""

    name: str
    origin: Origin
    takeoff_m: Floats  # x, y and z
    waypoints_m: Floats  # rows of x, y and z; the first and the last are over home
    acceptance_m: Floats  # how far before each waypoint it turns to the next
    speed_mps: float
    loiter_radius_m: float  # 0 for one that hovers
    lands: bool  # if not, it waits over home for the pilot
    fence: Geofence
    knows_terrain: bool

    def degrees(self, points_m: Floats) -> Floats:
        """Rows of latitude and longitude."""
        return to_degrees(self.origin, points_m[:, :2])[:, ::-1].round(DECIMALS)

    @property
    def home(self) -> tuple[float, ...]:
        return *self.degrees(self.takeoff_m[None])[0].tolist(), round(float(self.takeoff_m[2]), 2)

    @property
    def crosses_date_line(self) -> bool:
        """Both autopilots compare plain longitudes, so they would take such a fence to circle the Earth."""
        return bool(np.ptp(self.degrees(self.fence.outline_m)[:, 1]) > 180)

    def items(self) -> list[Item]:
        """A fixed wing's launch and landing depend on the wind and the field, so they are the pilot's."""
        heights_m = (self.waypoints_m[:, 2] - self.takeoff_m[2]).round(2)
        heights_m[heights_m == 0] = LEAST_HEIGHT_M
        places = list(map(tuple, np.column_stack([self.degrees(self.waypoints_m), heights_m]).tolist()))
        waypoints = [
            Item(Command.WAYPOINT, (0, round(acceptance_m), 0, None), place)
            for acceptance_m, place in zip(self.acceptance_m.tolist(), places, strict=True)
        ]
        if radius_m := round(self.loiter_radius_m):
            start = Item(Command.LOITER_TO_ALT, (1, radius_m, 0, 1), places[0])  # leaves along the tangent
            return [start, self._speed(AIRSPEED), *waypoints[1:-1], _loiter(radius_m, places[-1])]
        start = Item(Command.TAKEOFF, (0, 0, 0, None), places[0])
        end = Item(Command.LAND, (0, 0, 0, None), (*places[-1][:2], 0))
        return [
            start,
            self._speed(GROUND_SPEED),
            *waypoints[1:],
            end if self.lands else _loiter(0, places[-1]),
        ]

    def _speed(self, kind: int) -> Item:
        return Item(
            Command.CHANGE_SPEED, (kind, round(self.speed_mps, 2), UNCHANGED, 0), frame=Frame.NO_PLACE
        )


def _loiter(radius_m: float, place: tuple[float, ...]) -> Item:
    return Item(Command.LOITER_UNLIM, (0, 0, radius_m, None), place)
