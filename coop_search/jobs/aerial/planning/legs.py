"""Few straight legs that stay near a path, and inside a region."""

from collections.abc import Callable

import numpy as np
import shapely

from coop_search.core.arrays import Floats
from coop_search.models.site.routes import SLACK_M, Router

LEAST_LEG_M = 1.0


def kept_points(count: int, excess: Callable[[int, int], Floats]) -> list[int]:
    """Douglas and Peucker's method. `excess` is above 0 for points between two that may not be skipped."""
    kept, spans = {0, count - 1}, [(0, count - 1)]
    while spans:
        first, last = spans.pop()
        if last - first > 1 and (between := excess(first, last)).max() > 0:
            worst = first + 1 + int(between.argmax())
            kept.add(worst)
            spans += [(first, worst), (worst, last)]
    return sorted(kept)


def simplified_m(path_m: Floats, router: Router, tolerance_m: float) -> Floats:
    """Corners within `tolerance_m` of the path, once that has been moved into the router's region."""
    path_m = router.within_m(np.vstack([path_m[0], path_m]))  # a path may be a single point
    passable = router.region.buffer(SLACK_M, join_style="mitre")
    shapely.prepare(passable)

    def excess_m(first: int, last: int) -> Floats:
        off_m = _distances_m(path_m[first : last + 1])
        is_clear = off_m.max() > tolerance_m or passable.covers(shapely.LineString(path_m[[first, last]]))
        return off_m - tolerance_m if is_clear else off_m + 1

    return without_repeats(path_m[kept_points(len(path_m), excess_m)])


def without_repeats(corners_m: Floats) -> Floats:
    """The first and the last corner stay exactly as they are."""
    kept_m = [corners_m[0]]
    for corner_m in corners_m[1:]:
        if np.hypot(*(corner_m - kept_m[-1])) >= LEAST_LEG_M:
            kept_m.append(corner_m)
    return np.array([*kept_m[:-1], corners_m[-1]] if len(kept_m) > 1 else kept_m)


def _distances_m(path_m: Floats) -> Floats:
    """Of each inner point from the leg between the ends, or how far the path later comes back along it."""
    offsets_m, leg_m = path_m[1:-1] - path_m[0], path_m[-1] - path_m[0]
    length_m = max(float(np.hypot(*leg_m)), 1e-9)
    along_m = np.clip(offsets_m @ leg_m / length_m, 0, length_m)
    aside_m = np.hypot(*(offsets_m - np.outer(along_m, leg_m / length_m)).T)
    return np.maximum(aside_m, (along_m - np.minimum.accumulate(along_m[::-1])[::-1]) / 2)
