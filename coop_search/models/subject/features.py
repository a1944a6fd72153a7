"""The features of the landscape at which lost people tend to be found."""

from collections.abc import Mapping, Sequence

import numpy as np
import shapely
from scipy import ndimage

from coop_search.core.arrays import Bools, Floats
from coop_search.models.site.grid import Grid, cells_at

# Percent of all finds, from R. J. Koester's statistics. The rest are in fields, woods, rock and scrub.
FINDS = {"path": 25, "road": 13, "building": 13, "stream": 12, "shore": 8}
REACH_M = 25.0  # within which a person counts as at a feature
MOST_PREFERENCE = 20.0  # against open ground, so that a lone hut does not take all the share of buildings

Features = Mapping[str, Sequence[Floats]]  # lines in metres, by their kind in FINDS


def preferences(grid: Grid, features: Features, chances: Floats, feature_share: float) -> Floats:
    """How much likelier each cell is than open ground, so that each kind of feature holds its share.

    Ground beyond the features' bounds is not known to be open, and gets the mean.
    """
    lines = {kind: [shapely.LineString(line_m) for line_m in features.get(kind, ())] for kind in FINDS}
    preferred, everything = np.ones(grid.size), [line for each in lines.values() for line in each]
    if not everything:
        return preferred
    bounds = shapely.box(*shapely.total_bounds(everything)).buffer(REACH_M, join_style="mitre")
    mapped = shapely.intersects_xy(bounds, grid.centres_m())
    for kind, percent in FINDS.items():
        near = _near(grid, lines[kind])
        if chances[near].any():
            odds = feature_share / (1 - feature_share) * percent / sum(FINDS.values())
            preferred[near] += min(odds * chances[mapped].sum() / chances[near].sum(), MOST_PREFERENCE)
    if chances[mapped].any():
        preferred[~mapped] = np.average(preferred[mapped], weights=chances[mapped])
    return preferred


def _near(grid: Grid, lines: Sequence[shapely.LineString]) -> Bools:
    west_m, east_m, south_m, north_m = grid.extent_m
    clipped = shapely.clip_by_rect(np.array(lines, object), west_m, south_m, east_m, north_m)
    cells = cells_at(grid, shapely.get_coordinates(shapely.segmentize(clipped, grid.cell_m / 2)))
    touched = np.zeros(grid.size, bool)
    touched[cells[cells >= 0]] = True
    offsets_m = grid.cell_m * np.arange(-(reach := int(REACH_M / grid.cell_m)), reach + 1)
    disc = np.hypot(offsets_m[:, None], offsets_m) <= REACH_M
    return ndimage.binary_dilation(touched.reshape(grid.shape), disc).ravel()
