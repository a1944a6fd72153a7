"""The state of an aircraft of any kind."""

import math
from typing import NamedTuple

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.core.messages import Odometry

GRAVITY_MPS2 = 9.80665


class Flight(NamedTuple):
    """An aircraft's state, and the wind that carries it.

    Angles follow REP 103: heading is anticlockwise from east, a positive bank lowers the right side, and a
    positive pitch lowers the nose.
    """

    x_m: float
    y_m: float
    heading_rad: float
    bank_rad: float = 0.0
    wind_east_mps: float = 0.0
    wind_north_mps: float = 0.0
    z_m: float = 0.0
    pitch_rad: float = 0.0
    east_mps: float = 0.0  # over the ground, for a kind whose heading does not say how it moves
    north_mps: float = 0.0
    climb_mps: float = 0.0

    @classmethod
    def posed(cls, state: Odometry) -> "Flight":
        """With the reported position and attitude, and nothing else."""
        x_m, y_m, z_m = state.position_m
        return cls(x_m, y_m, state.heading_rad, state.bank_rad, 0.0, 0.0, z_m, state.pitch_rad)


@compiled
def flight_in(row: Floats) -> Flight:
    return Flight(row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7], row[8], row[9], row[10])


@compiled
def speed_over_ground_mps(flight: Flight, airspeed_mps: float, east: float, north: float) -> float:
    """Along a unit vector, with as much of the airspeed turned into the wind as holds that course."""
    along_mps = flight.wind_east_mps * east + flight.wind_north_mps * north
    across_mps = flight.wind_east_mps * north - flight.wind_north_mps * east
    return max(along_mps + math.sqrt(max(airspeed_mps**2 - across_mps**2, 0.0)), 0.0)
