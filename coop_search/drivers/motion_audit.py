"""Whether a vehicle's odometry agrees with itself: where it points, how it turns, and where it goes."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import Odometry
from coop_search.drivers.audit import Finding
from coop_search.drivers.contract import AIRBORNE_M
from coop_search.drivers.lean_audit import audit_lean
from coop_search.models.motion.fixed_wing.model import MAX_WIND_SHARE
from coop_search.models.motion.flight import GRAVITY_MPS2
from coop_search.models.motion.motion import Motion
from coop_search.models.motion.multirotor.model import Multirotor
from coop_search.models.site.terrain import FLAT, Raster, value_at

UNDERGROUND_M = 20.0  # more than a raster is wrong by
LEG_S = 0.4  # long enough for a move to stand out from noise
LEAST_LEGS = 3
MOVING_SHARE = 0.2  # of the top speed
MAX_CRAB_RAD = math.asin(MAX_WIND_SHARE)
MAX_SKID_RAD = math.radians(20)
TURNING_RADPS = math.radians(3)
MAX_VELOCITY_ERROR = 0.4  # as a share of the speed
FRAME_ADVICE = "yaw is anticlockwise from east, with x east and y north (REP 103)"
WRONG_TWIST = Finding(
    "velocity disagrees with motion",
    f"give the twist over the ground, in m/s, as forward, left and up; {FRAME_ADVICE}",
)


def audit_motion(
    states: Sequence[Odometry],
    motion: Motion[Any],
    bounds_m: tuple[float, float, float, float],
    ground: Raster = FLAT.ground,
) -> Iterator[Finding]:
    speed_mps, flies = motion.speed_mps, motion.flies
    kept: list[Odometry] = []
    for state in states:
        if state.is_sound() and (not kept or state.header.stamp_s >= kept[-1].header.stamp_s + LEG_S):
            kept.append(state)
    if not kept:
        return
    yield from _audit_place(kept[-1], bounds_m)
    heights_m = np.array([each.position_m[2] - value_at(ground, *each.position_m[:2]) for each in kept])
    if flies and heights_m[-1] < -UNDERGROUND_M:
        advice = "give z in the datum of terrain.file, or without one above the ground"
        yield Finding("wrong frame", f"it is {-heights_m[-1]:.0f} m under the ground; {advice}")
    if np.sum((heights_m > AIRBORNE_M) & [not motion.fits(each) for each in kept]) >= LEAST_LEGS:
        yield Finding(
            "hovering", "it is aloft but hardly moves; the search needs a fixed wing in forward flight"
        )
        return

    spans_s = np.diff([state.header.stamp_s for state in kept])
    velocities = np.diff([complex(*state.position_m[:2]) for state in kept]) / spans_s
    moving = np.abs(velocities) > MOVING_SHARE * speed_mps
    if moving.sum() < LEAST_LEGS:
        yield Finding(
            "heading not checked", "it hardly moved; check again while it is driven or flown", False
        )
        return

    claimed = _midway(np.array([complex(*state.ground_velocity_mps) for state in kept]))
    is_twist_wrong = np.median(np.abs(claimed[moving] / velocities[moving] - 1)) > MAX_VELOCITY_ERROR
    if isinstance(motion, Multirotor):  # which may point any way
        yield from [WRONG_TWIST] if is_twist_wrong else audit_lean(kept, motion)
        return

    noses = np.exp(1j * np.array([state.heading_rad for state in kept]))
    forwards = noses * [-1 if state.velocity_mps[0] < 0 and not flies else 1 for state in kept]
    slip_rad = float(np.median(np.abs(np.angle(velocities * _midway(forwards).conj()))[moving]))
    turns_radps = np.angle(noses[1:] * noses[:-1].conj()) / spans_s
    curves_radps = np.angle(velocities[1:] * velocities[:-1].conj()) / _midway(spans_s)
    both_moving = moving[1:] & moving[:-1]
    if slip_rad > (MAX_CRAB_RAD if flies else MAX_SKID_RAD):
        problem = f"it points {math.degrees(slip_rad):.0f} degrees off its path"
        yield Finding("heading disagrees with motion", f"{problem}; {FRAME_ADVICE}")
        return
    if _are_opposed(_midway(turns_radps)[both_moving], curves_radps[both_moving]):
        yield Finding("heading disagrees with motion", f"it turns against its path; {FRAME_ADVICE}")
        return

    if is_twist_wrong:
        yield WRONG_TWIST
    banked_radps = -GRAVITY_MPS2 / speed_mps * np.tan(_midway(np.array([state.bank_rad for state in kept])))
    if flies and _are_opposed(banked_radps[moving], turns_radps[moving]):
        yield Finding("bank disagrees with motion", "a positive roll lowers the right wing, and turns right")


def _audit_place(state: Odometry, bounds_m: tuple[float, float, float, float]) -> Iterator[Finding]:
    (west_m, south_m, east_m, north_m), (x_m, y_m, _) = bounds_m, state.position_m
    outside_m = max(west_m - x_m, x_m - east_m, south_m - y_m, y_m - north_m)
    if outside_m > max(east_m - west_m, north_m - south_m):
        yield Finding("wrong frame", f"it is {outside_m:.0f} m outside the area; use the scenario's origin")


def _midway(values: Floats) -> Floats:
    return (values[1:] + values[:-1]) / 2


def _are_opposed(first_radps: Floats, second_radps: Floats) -> bool:
    turning = np.minimum(np.abs(first_radps), np.abs(second_radps)) > TURNING_RADPS
    return bool(turning.sum() >= LEAST_LEGS and np.mean((first_radps * second_radps)[turning] < 0) > 0.75)
