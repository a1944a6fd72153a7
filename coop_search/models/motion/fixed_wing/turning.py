"""A coordinated turn at constant airspeed, with limits on bank and roll rate."""

import math
from typing import NamedTuple

from coop_search.core.compiled import compiled
from coop_search.models.motion.flight import GRAVITY_MPS2, Flight

ROLL_SLICE_S = 0.35  # Simpson's rule over slices this long is good to well under a millimetre

# Metres forward and to the left through the air, the change of heading, and the bank at the end.
Turn = tuple[float, float, float, float]


class Airframe(NamedTuple):
    """A fixed wing's limits, as compiled code takes them."""

    speed_mps: float
    max_bank_rad: float
    roll_rate_radps: float


@compiled
def turn_radius_m(airframe: Airframe, wind_mps: float) -> float:
    """The tightest circle over the ground that can be held all the way round."""
    return (airframe.speed_mps + wind_mps) ** 2 / (GRAVITY_MPS2 * math.tan(airframe.max_bank_rad))


@compiled
def ground_velocity_mps(flight: Flight, airframe: Airframe) -> tuple[float, float]:
    return (
        airframe.speed_mps * math.cos(flight.heading_rad) + flight.wind_east_mps,
        airframe.speed_mps * math.sin(flight.heading_rad) + flight.wind_north_mps,
    )


@compiled
def fly(flight: Flight, airframe: Airframe, command_rad: float, duration_s: float) -> Flight:
    """Roll toward the commanded bank at the rate limit, then hold it."""
    return after_turn(flight, turn_from(flight.bank_rad, airframe, command_rad, duration_s), duration_s)


@compiled
def turn_from(bank: float, airframe: Airframe, command_rad: float, duration_s: float) -> Turn:
    speed = airframe.speed_mps
    goal = min(max(command_rad, -airframe.max_bank_rad), airframe.max_bank_rad)
    roll_rate = math.copysign(airframe.roll_rate_radps, goal - bank)
    rolling_s = min((goal - bank) / roll_rate, duration_s)

    forward_m = left_m = heading = 0.0
    slices = math.ceil(rolling_s / ROLL_SLICE_S)
    turn_per_log = GRAVITY_MPS2 / (speed * roll_rate)  # the integral of -tan is log cos
    for _ in range(slices):
        slice_s = rolling_s / slices
        cos_bank = math.cos(bank)
        middle = heading + turn_per_log * math.log(math.cos(bank + roll_rate * slice_s / 2) / cos_bank)
        bank += roll_rate * slice_s
        end = heading + turn_per_log * math.log(math.cos(bank) / cos_bank)
        forward_m += speed * slice_s * (math.cos(heading) + 4 * math.cos(middle) + math.cos(end)) / 6
        left_m += speed * slice_s * (math.sin(heading) + 4 * math.sin(middle) + math.sin(end)) / 6
        heading = end

    holding_s = duration_s - rolling_s
    if holding_s > 0:
        bank = goal
        half_turn = -GRAVITY_MPS2 * math.tan(bank) / speed * holding_s / 2
        chord_m = speed * holding_s * (math.sin(half_turn) / half_turn if half_turn else 1.0)
        forward_m += chord_m * math.cos(heading + half_turn)
        left_m += chord_m * math.sin(heading + half_turn)
        heading += 2 * half_turn
    return forward_m, left_m, heading, bank


@compiled
def after_turn(flight: Flight, turn: Turn, duration_s: float) -> Flight:
    x_m, y_m, heading, _, wind_east, wind_north = flight[:6]
    forward_m, left_m, turned, bank = turn
    cos, sin = math.cos(heading), math.sin(heading)
    x_m += forward_m * cos - left_m * sin + wind_east * duration_s
    y_m += forward_m * sin + left_m * cos + wind_north * duration_s
    heading = (heading + turned + math.pi) % math.tau - math.pi
    return Flight(x_m, y_m, heading, bank, wind_east, wind_north, *flight[6:])
