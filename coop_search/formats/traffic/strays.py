"""Fixes that a receiver writes before it knows its position or the time."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.formats.traffic.fixes import Fixes
from coop_search.formats.traffic.headings import DAY_S
from coop_search.models.site.earth import MAX_REACH_M, METRES_PER_DEGREE

STRAY_SHARE = 0.02  # of the fixes may be repeats that disagree, or lie far from the rest
SAMPLED = 1_000_000
MAX_PLACEHOLDERS = 4  # more distinct values out of range are not placeholders but another unit
AIS_NO_LONGITUDE = 181
NO_DATA = -9999
NO_POSITION = "with a placeholder for the position, such as (0, 0) or (181, 91)"
YEAR_DAYS = 365
GPS_WEEK_ZERO = np.array(["1980-01-06", "1999-08-22", "2019-04-07", "2080-01-06"], "datetime64[D]")


def drop_no_data(fixes: Fixes) -> None:
    """The one placeholder that is usual among lengths too."""
    east, north = fixes.arrays().points.T
    fixes.drop((east == NO_DATA) & (north == NO_DATA), f"at ({NO_DATA}, {NO_DATA})")


def drop_stray_degrees(fixes: Fixes) -> None:
    longitudes, latitudes = fixes.arrays().points.T
    fixes.drop((longitudes == 0) & (latitudes == 0), NO_POSITION)
    points = fixes.arrays().points
    beyond = np.column_stack([np.abs(points[:, 0]) > 360, np.abs(points[:, 1]) > 90])
    impossible = beyond[:, 0] | beyond[:, 1]
    if not impossible.all() and len(np.unique(points[beyond])) <= MAX_PLACEHOLDERS:
        fixes.drop(impossible, NO_POSITION)
    longitudes = fixes.arrays().points[:, 0]
    unavailable = longitudes == AIS_NO_LONGITUDE
    if unavailable.any() and not (np.abs(longitudes[~unavailable] - AIS_NO_LONGITUDE) < 1).any():
        fixes.drop(unavailable, NO_POSITION)
    _drop_far(fixes)


def _drop_far(fixes: Fixes) -> None:
    points = fixes.arrays().points
    longitude, latitude = np.quantile(points[:: len(points) // SAMPLED + 1], 0.5, axis=0, method="lower")
    if abs(latitude) > 90 or abs(longitude) > 360:
        raise InputError(
            f"longitude {longitude:.9g} and latitude {latitude:.9g} are not decimal degrees; if they "
            "are swapped or in metres, --set traffic.columns.x and .y, or traffic.coordinates=metres"
        )
    reach_deg = MAX_REACH_M / METRES_PER_DEGREE
    far = np.abs(points[:, 1] - latitude) >= reach_deg
    far |= np.abs((points[:, 0] - longitude + 180) % 360 - 180) >= reach_deg / np.cos(np.radians(latitude))
    if far.mean() > STRAY_SHARE:
        raise InputError(
            f"reaches over {MAX_REACH_M / 1000:g} km from its middle; export one region at a time"
        )
    fixes.drop(far, f"over {MAX_REACH_M / 1000:g} km from the rest")


def drop_unset_clock(fixes: Fixes) -> None:
    """Fixes dated where a clock starts from, with over a year between them and the true ones."""
    times_s = fixes.arrays().times_s
    if np.ptp(times_s) < YEAR_DAYS * DAY_S:
        return
    days = times_s // DAY_S
    distinct = np.unique(days)
    periods = np.split(distinct, np.flatnonzero(np.diff(distinct) > YEAR_DAYS) + 1)
    unset = [period for period in periods if _is_unset(period)]
    for period in unset[:-1] if len(unset) == len(periods) else unset:
        reason = f"dated {np.datetime64(int(period[0]), 'D')}, when the clock was not yet set"
        fixes.drop(np.isin(fixes.arrays().times_s // DAY_S, period), reason)


def _is_unset(days: Floats) -> bool:
    """Before 1971, or only on a New Year's Day or a day when GPS weeks start at 0, in any time zone."""
    if not abs(days[0]) < 10_000 * YEAR_DAYS:
        return False
    new_year = np.datetime64(int(days[0]) + 1, "D").astype("datetime64[Y]").astype("datetime64[D]")
    starts = np.append(GPS_WEEK_ZERO, new_year).astype(int)
    return bool(days[-1] < YEAR_DAYS or ((starts - 1 <= days[0]) & (days[-1] <= starts)).any())
