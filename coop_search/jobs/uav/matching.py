"""The largest matching of tracks to the targets near them.

scipy's `maximum_bipartite_matching` needs every near pair listed, which is quadratic in a crowd, and can take
minutes when tracks and targets are equally many. This search looks at each target about once in a round.
"""

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled

MATCH_RADIUS_M = 50.0
BAND_LENGTH_M = 1e8
# From a track's key to those between which a near target's lies, as [band, first or end].
NEAR_KEYS_M = np.add.outer(BAND_LENGTH_M * np.array([-1, 0, 1]), (MATCH_RADIUS_M + 1) * np.array([-1, 1]))


def count_matches(targets_m: Floats, tracks_m: Floats) -> int:
    """The most targets that can each have a track of their own within the match radius."""
    (targets_m, target_keys_m), (tracks_m, track_keys_m) = _in_bands(targets_m), _in_bands(tracks_m)
    spans = target_keys_m.searchsorted(track_keys_m[:, None, None] + NEAR_KEYS_M)
    track_of, target_of = np.full(len(targets_m), -1), np.full(len(tracks_m), -1)
    matches = 0
    while gained := _augment(targets_m, tracks_m, spans, track_of, target_of):
        matches += gained
    return matches


def _in_bands(points_m: Floats) -> tuple[Floats, Floats]:
    """Points and their keys, sorted along east-west bands as wide as the match radius, laid end to end."""
    keys_m = np.floor(points_m[:, 1] / MATCH_RADIUS_M) * BAND_LENGTH_M + points_m[:, 0]
    order = keys_m.argsort()
    return points_m.take(order, axis=0), keys_m[order]


@compiled
def _augment(targets_m: Floats, tracks_m: Floats, spans: Ints, track_of: Ints, target_of: Ints) -> int:
    """Search breadth first from all unmatched tracks at once. Returns how many found an augmenting path."""
    queue, root_of = np.empty(len(tracks_m), np.int64), np.empty(len(tracks_m), np.int64)
    reached_from, skip_to = np.empty(len(targets_m), np.int64), np.empty(len(targets_m) + 1, np.int64)
    for target in range(len(skip_to)):
        skip_to[target] = target
    head = tail = gained = 0
    for track in range(len(tracks_m)):
        if target_of[track] < 0:
            queue[tail], root_of[track], tail = track, track, tail + 1
    while head < tail:
        track, head = queue[head], head + 1
        for band in range(3):
            target = _next_unreached(skip_to, spans[track, band, 0])
            while target < spans[track, band, 1] and target_of[root_of[track]] < 0:
                east_m = targets_m[target, 0] - tracks_m[track, 0]
                north_m = targets_m[target, 1] - tracks_m[track, 1]
                if east_m**2 + north_m**2 <= MATCH_RADIUS_M**2:
                    skip_to[target], reached_from[target] = target + 1, track
                    if track_of[target] < 0:
                        _flip_path(target, reached_from, track_of, target_of)
                        gained += 1
                    else:
                        queue[tail], root_of[track_of[target]] = track_of[target], root_of[track]
                        tail += 1
                target = _next_unreached(skip_to, target + 1)
    return gained


@compiled
def _next_unreached(skip_to: Ints, target: int) -> int:
    while skip_to[target] != target:
        skip_to[target] = skip_to[skip_to[target]]
        target = skip_to[target]
    return target


@compiled
def _flip_path(target: int, reached_from: Ints, track_of: Ints, target_of: Ints) -> None:
    """Give each track on the way back from a free target the target that it reached."""
    while target >= 0:
        track = reached_from[target]
        track_of[target] = track
        target_of[track], target = target, target_of[track]
