"""Whether a file's x and y are metres or degrees, and whether its motion makes sense."""

from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.earth import METRES_PER_DEGREE, are_degrees
from coop_search.core.errors import InputError
from coop_search.core.traffic import MAX_SPEED_MPS
from coop_search.core.traffic_settings import TrafficSettings
from coop_search.formats.traffic.fixes import SPEEDS_KEPT, Fixes

SPEED_AGREEMENT = 30  # wide enough for km/h and winding roads; metres and degrees differ 100,000-fold
IMPOSSIBLE_MPS = 2000.0
SERIAL_DAYS = (32_874, 73_051)  # a spreadsheet's numbers for the dates of 1990 to 2100


class Moves(NamedTuple):
    """How fast vehicles go between fixes that differ, under each reading, and what the file says."""

    as_metres_mps: Floats
    as_degrees_mps: Floats
    stated: Floats

    @classmethod
    def at_start_of(cls, fixes: Fixes) -> "Moves":
        count = len(fixes.speeds) or SPEEDS_KEPT
        vehicles, times_s = np.array(fixes.vehicles[:count]), np.array(fixes.times_s[:count])
        order = np.lexsort((times_s, vehicles))
        points = np.reshape(fixes.points[: 2 * count], (-1, 2))[order]
        stated = np.array(fixes.speeds)[order] if fixes.speeds else np.full(len(order), np.nan)
        steps, intervals_s = np.diff(points, axis=0), np.diff(times_s[order])
        moved = (np.diff(vehicles[order]) == 0) & (intervals_s > 0) & steps.any(axis=1)
        moved &= points[1:].any(axis=1) & points[:-1].any(axis=1)
        east, north = steps[moved].T / intervals_s[moved]
        east_deg = ((steps[moved, 0] + 180) % 360 - 180) / intervals_s[moved]
        as_degrees_mps = METRES_PER_DEGREE * np.hypot(
            east_deg * np.cos(np.radians(points[1:, 1][moved])), north
        )
        return cls(np.hypot(east, north), as_degrees_mps, stated[1:][moved])

    def usual_mps(self, coordinates: str) -> float:
        speeds_mps = self.as_degrees_mps if coordinates == "degrees" else self.as_metres_mps
        return float(np.median(speeds_mps)) if len(speeds_mps) else 0.0

    def reading_that_fits_speeds(self) -> str | None:
        driving = self.stated > 0.5
        for name, speeds_mps in (("metres", self.as_metres_mps), ("degrees", self.as_degrees_mps)):
            ratio = np.median(speeds_mps[driving] / self.stated[driving]) if driving.any() else 0
            if 1 / SPEED_AGREEMENT < ratio < SPEED_AGREEMENT:
                return name
        return None


def settle_units(fixes: Fixes, settings: TrafficSettings) -> str:
    """Metres or degrees: the user's word, else the file's. Times that can only be days become seconds."""
    moves = Moves.at_start_of(fixes)
    coordinates = settings.coordinates or fixes.coordinates or _what_the_file_says(fixes, moves)
    times_s = np.frombuffer(fixes.times_s)
    like_serials = SERIAL_DAYS[0] < times_s.min() <= times_s.max() < SERIAL_DAYS[1]
    like_serials &= np.any(times_s[:SPEEDS_KEPT].round(3) != times_s[:SPEEDS_KEPT])
    if like_serials and not settings.time_unit and moves.usual_mps(coordinates) > IMPOSSIBLE_MPS:
        times_s[:] = (times_s * 86_400).round(2)
        moves = Moves.at_start_of(fixes)
    if (usual_mps := moves.usual_mps(coordinates)) > MAX_SPEED_MPS:
        raise InputError(
            f"read in {coordinates} and seconds, its vehicles usually move at {usual_mps:,.0f} m/s; name the "
            "right unit or column with --set traffic.time_unit=d (or h, min), traffic.columns.id=NAME or "
            "traffic.coordinates=metres"
        )
    return coordinates


def _what_the_file_says(fixes: Fixes, moves: Moves) -> str:
    points = np.frombuffer(fixes.points).reshape(-1, 2)
    sample = points[:: len(points) // SPEEDS_KEPT + 1]
    if fixes.note:
        return "metres"
    if reading := moves.reading_that_fits_speeds():
        return reading
    too_fast = moves.usual_mps("degrees") > IMPOSSIBLE_MPS and moves.usual_mps("metres") < MAX_SPEED_MPS
    if too_fast or np.mean(are_degrees(sample) | are_degrees(sample[:, ::-1])) < 0.9:
        return "metres"
    if fixes.sumo_options.get("fcd-output.geo", "").lower() in ("true", "1", "yes", "on", "x"):
        return "degrees"
    if "fcd-output" in fixes.sumo_options:
        return "metres"
    raise InputError(
        f"its x and y, such as {sample[0, 0]:.9g} and {sample[0, 1]:.9g}, could be degrees or metres, "
        "and nothing in it says which; settle it with --set traffic.coordinates=degrees (or metres)"
    )
