"""What units a file's positions and times are in, and whether its motion makes sense."""

from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.formats.traffic.fixes import SPEEDS_KEPT, Fixes
from coop_search.formats.traffic.headings import DAY_S, METRES_IN
from coop_search.formats.traffic.recorded import MAX_SPEED_MPS
from coop_search.formats.traffic.settings import TrafficSettings
from coop_search.models.site.earth import METRES_PER_DEGREE, are_degrees, metres_in_unit, unprojected

SPEED_AGREEMENT = 30  # wide enough for km/h and winding roads; metres and degrees differ 100,000-fold
STATED_SPEED_RATIOS = (0.25, 8.0)  # to the speed in m/s between fixes: room for km/h on winding roads
IMPOSSIBLE_MPS = 2000.0
SERIAL_DAYS = (32_874, 73_051)  # a spreadsheet's numbers for the dates of 1990 to 2100


class Speeds(NamedTuple):
    """How fast vehicles go between fixes that differ, under each reading, and what the file says."""

    as_metres_mps: Floats
    as_degrees_mps: Floats
    stated: Floats

    @classmethod
    def at_start_of(cls, fixes: Fixes) -> "Speeds":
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

    def speeds_mps(self, coordinates: str) -> Floats:
        return self.as_degrees_mps if coordinates == "degrees" else self.as_metres_mps

    def usual_mps(self, coordinates: str) -> float:
        return float(np.median(self.speeds_mps(coordinates))) if len(self.stated) else 0.0

    def stated_ratio(self, coordinates: str) -> float | None:
        """How many times faster the file says that vehicles go than they do under this reading."""
        driving = (self.stated > 0.5) & (self.speeds_mps(coordinates) > 0)
        ratios = self.stated[driving] / self.speeds_mps(coordinates)[driving]
        return float(np.median(ratios)) if driving.any() else None

    def reading_that_fits_speeds(self) -> str | None:
        for name in ("metres", "degrees"):
            if 1 / SPEED_AGREEMENT < (self.stated_ratio(name) or 0) < SPEED_AGREEMENT:
                return name
        return None


def settle_positions(fixes: Fixes, settings: TrafficSettings) -> str:
    """Converts them to metres or degrees, and says which: the user's word, else the file's."""
    points = fixes.arrays().points
    coordinates = settings.stated_coordinates or fixes.coordinates
    if settings.length_unit:
        points *= METRES_IN[settings.length_unit]
    elif fixes.metres_in:
        points *= fixes.metres_in
    elif settings.projection:
        points *= metres_in_unit(settings.projection)
    if settings.projection:
        points[:] = np.where(points.any(axis=1, keepdims=True), unprojected(settings.projection, points), 0)
        return "degrees"
    return coordinates or _what_the_file_says(fixes, Speeds.at_start_of(fixes))


def settle_times(fixes: Fixes, coordinates: str, settings: TrafficSettings) -> None:
    """Times that can only be days become seconds. Those that give absurd speeds are refused."""
    moves, times_s = Speeds.at_start_of(fixes), fixes.arrays().times_s
    like_serials = SERIAL_DAYS[0] < times_s.min() <= times_s.max() < SERIAL_DAYS[1]
    like_serials &= np.any(times_s[:SPEEDS_KEPT].round(3) != times_s[:SPEEDS_KEPT])
    if like_serials and not settings.time_unit and moves.usual_mps(coordinates) > IMPOSSIBLE_MPS:
        times_s[:] = (times_s * DAY_S).round(2)
        moves = Speeds.at_start_of(fixes)
    if (usual_mps := moves.usual_mps(coordinates)) > MAX_SPEED_MPS:
        raise InputError(
            f"read in {coordinates} and seconds, its vehicles usually move at {usual_mps:,.0f} m/s; name the "
            "right unit or column with --set traffic.time_unit=d (or h, min), traffic.columns.id=NAME, "
            "traffic.length_unit=cm or traffic.coordinates=metres"
        )
    least, most = STATED_SPEED_RATIOS
    if fixes.assumes_seconds and not least < (ratio := moves.stated_ratio(coordinates) or 1) < most:
        raise InputError(
            f"with its times as seconds, its vehicles move at {usual_mps:.3g} m/s, but its speed column says "
            f"{usual_mps * ratio:.3g}; say what the times count with --set traffic.frame_rate_hz=RATE or "
            "traffic.time_unit=s (or ms, min)"
        )


def _what_the_file_says(fixes: Fixes, moves: Speeds) -> str:
    points = fixes.arrays().points
    sample = points[:: len(points) // SPEEDS_KEPT + 1]
    if fixes.note:
        return "metres"
    if reading := moves.reading_that_fits_speeds():
        return reading
    too_fast = moves.usual_mps("degrees") > IMPOSSIBLE_MPS and moves.usual_mps("metres") < MAX_SPEED_MPS
    if too_fast or np.mean(are_degrees(sample) | are_degrees(sample[:, ::-1])) < 0.9:
        return "metres"
    if fixes.was_run_with("fcd-output.geo"):
        return "degrees"
    if "fcd-output" in fixes.sumo_options:
        return "metres"
    raise InputError(
        f"its x and y, such as {sample[0, 0]:.9g} and {sample[0, 1]:.9g}, could be degrees or metres, "
        "and nothing in it says which; settle it with --set traffic.coordinates=degrees (or metres)"
    )
