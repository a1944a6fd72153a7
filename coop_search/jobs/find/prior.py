"""From the subject's settings and files to the chance of each cell."""

import numpy as np
import shapely
from scipy import ndimage

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.core.settings import Point
from coop_search.formats.probability_file import is_of_a_search, read_chances
from coop_search.models.site.area import Area
from coop_search.models.site.grid import Grid, cell_at
from coop_search.models.site.settings import Origin
from coop_search.models.subject.distances import HIKER_KM, chances_by_distance
from coop_search.models.subject.features import Features, preferences
from coop_search.models.subject.settings import Segment, SubjectSettings
from coop_search.models.subject.subject import Subject

LEAST_IN_AREA = 0.002
DATUM_CELLS = 5  # over which the prior is smoothed before its peak is taken


def subject_of(
    settings: SubjectSettings, area: Area, grid: Grid, origin: Origin | None, features: Features
) -> Subject:
    inside, preferred = area.contains(grid.centres_m()), np.ones(grid.size)
    if settings.map:
        chances = read_chances(settings.map, grid, origin)
    elif settings.last_seen_m:
        chances = chances_by_distance(
            grid, settings.last_seen_m, settings.distances_km or HIKER_KM[settings.country]
        )
    else:
        chances = inside / inside.sum()
    if features and chances.any():
        preferred = preferences(grid, features, chances, settings.feature_share)
    if not settings.map:
        chances = chances * preferred * chances.sum() / max((chances * preferred).sum(), 1e-300)
        chances = _by_segments(chances, settings.segments, grid) if settings.segments else chances
    in_area = chances[inside].sum()
    leaves = f"gives a probability of {in_area:.2%} that the subject is in the area"
    if settings.map and in_area < (1e-12 if settings.in_area else LEAST_IN_AREA):
        raise SettingError(
            "subject.map",
            f"{leaves}; use a map of the same place, or if it holds weights, set subject.in_area",
        )
    if not settings.map and in_area < LEAST_IN_AREA:
        raise SettingError(
            "subject.last_seen",
            f"{leaves}; check that both are of one place (a result's scenario.yaml keeps its old area)",
        )
    # An earlier search has already used the chance of being in the area, and lowered it.
    if settings.in_area == 1 or (settings.in_area and not (settings.map and is_of_a_search(settings.map))):
        chances = chances * inside * settings.in_area / in_area
    return Subject(
        grid, chances, preferred, settings.speed_mps, settings.last_seen_m or _peak_m(grid, chances * inside)
    )


def _by_segments(chances: Floats, segments: tuple[Segment, ...], grid: Grid) -> Floats:
    """Each segment gets its share, which is spread over it as the chances are."""
    if not (total := sum(segment.weight for segment in segments)):
        raise SettingError("subject.segments", "all have a weight of 0; give at least one a positive weight")
    shared, centres_m = np.zeros(grid.size), grid.centres_m()
    cells = np.arange(grid.size).reshape(grid.shape)
    for number, segment in enumerate(segments):
        if min(map(len, segment.polygon_m)) < 3:
            raise SettingError(
                f"subject.segments.{number}.polygon_m", "each ring needs at least three corners"
            )
        shape = shapely.Polygon(segment.polygon_m[0], segment.polygon_m[1:])
        west_m, south_m, east_m, north_m = shape.bounds
        near = cells[
            grid.around(
                (west_m + east_m) / 2, (south_m + north_m) / 2, max(east_m - west_m, north_m - south_m) / 2
            )
        ].ravel()
        own = near[shapely.intersects_xy(shape, centres_m[near])]
        if not len(own) and (cell := cell_at(grid, *shape.representative_point().coords[0])) >= 0:
            own = np.array([cell])
        spread = chances[own] + (0.0 if chances[own].all() else chances.max() * 1e-9 + 1e-300)
        shared[own] += segment.weight / total * spread / max(spread.sum(), 1e-300)
    return shared


def _peak_m(grid: Grid, chances: Floats) -> Point:
    smooth = ndimage.gaussian_filter(chances.reshape(grid.shape), DATUM_CELLS, mode="constant").ravel()
    tops_m = grid.centres_m()[smooth >= 0.999 * smooth.max()]
    x_m, y_m = tops_m[np.hypot(*(tops_m - tops_m.mean(axis=0)).T).argmin()].tolist()
    return x_m, y_m
