"""Which detection goes to which track, at a cost that grows about in proportion to their number.

A small scan is solved whole. In a large one each track chooses among its nearest few detections, and the
tracks are settled a neighbourhood at a time, together with their rivals for those detections. Connected
components would not do, since a crowd is all one, and scipy's sparse solver is quadratic in it.
"""

import numpy as np
import scipy

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.targets.tracking.hungarian import assign

MAX_WHOLE_PAIRS = 200**2
MAX_WHOLE_DISTANCES = 800**2  # in `pair_up`, whose gains cost less than a filter's
NEAREST = 12
LIKELIEST = 6  # of the nearest
NEIGHBOURHOOD_TRACKS = 80


def is_small(tracks: int, detections: int, most_pairs: int = MAX_WHOLE_PAIRS) -> bool:
    return tracks * detections <= most_pairs or min(tracks, detections) <= NEAREST


def nearest_detections(tracks_m: Floats, detections_m: Floats) -> Ints:
    """As [track, candidate]."""
    return np.asarray(scipy.spatial.KDTree(detections_m).query(tracks_m, NEAREST)[1])


def pair_up(points: Floats, others: Floats, reach: float) -> Ints:
    """Each point's partner or -1, for the least sum of squared distances. One left alone counts `reach`."""
    if is_small(len(points), len(others), MAX_WHOLE_DISTANCES):
        return assign(_nearness(np.ascontiguousarray(points), np.ascontiguousarray(others), reach))
    candidates = nearest_detections(points, others)
    gains = np.maximum(reach**2 - ((points[:, None] - others[candidates]) ** 2).sum(-1), 0)
    return assign_locally(gains, candidates, points)


@compiled
def _nearness(points: Floats, others: Floats, reach: float) -> Floats:
    """The squared reach less the squared distance, as [point, other]."""
    gains = np.empty((len(points), len(others)))
    for point in range(len(points)):
        for other in range(len(others)):
            squared = 0.0
            for axis in range(points.shape[1]):
                squared += (points[point, axis] - others[other, axis]) ** 2
            gains[point, other] = reach**2 - squared
    return gains


def assign_locally(gains: Floats, candidates: Ints, tracks_m: Floats) -> Ints:
    """Each track's detection, or -1. `gains` and `candidates` are as [track, candidate]."""
    gated = (gains > 0) & (gains >= np.sort(gains)[:, [-LIKELIEST]])
    count = candidates.max() + 1
    suitors = scipy.sparse.csr_array(
        (gains[gated], (candidates[gated], gated.nonzero()[0])), (count, len(gains))
    )
    partners, settled = np.full(len(gains), -1), gated.sum(axis=1) == 0
    free = np.ones(count, bool)
    order = scipy.spatial.KDTree(tracks_m).indices  # neighbours follow one another
    order = order[~settled[order]]
    for first in range(0, len(order), NEIGHBOURHOOD_TRACKS):
        own = order[first : first + NEIGHBOURHOOD_TRACKS]
        settled[own] = True
        rivals = np.unique(suitors[np.unique(candidates[own][gated[own] & free[candidates[own]]])].indices)
        tracks = np.concatenate([own, rivals[~settled[rivals]]])
        rows, choices = np.nonzero(gated[tracks] & free[candidates[tracks]])
        detections, columns = np.unique(candidates[tracks[rows], choices], return_inverse=True)
        local_gains = np.zeros((len(tracks), len(detections)))
        local_gains[rows, columns] = gains[tracks[rows], choices]
        chosen = assign(local_gains)[: len(own)]
        taken = detections[chosen[chosen >= 0]]
        partners[own[chosen >= 0]], free[taken] = taken, False
    return partners
