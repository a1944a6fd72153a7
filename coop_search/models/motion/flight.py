"""The state of an aircraft of any kind."""

from typing import NamedTuple

GRAVITY_MPS2 = 9.80665


class Flight(NamedTuple):
    """An aircraft's state, and the wind that carries it.

    Angles follow REP 103: heading is anticlockwise from east, and a positive bank lowers the right side.
    """

    x_m: float
    y_m: float
    heading_rad: float
    bank_rad: float = 0.0
    wind_east_mps: float = 0.0
    wind_north_mps: float = 0.0
