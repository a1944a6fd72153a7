"""Tracks in hindsight."""

from functools import lru_cache

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.targets.tracking.kalman import process_noise
from coop_search.targets.tracking.team import TeamTracks


def smoothed(tracks: TeamTracks, acceleration_noise: float) -> Floats:
    """Rows of time, id and state, by Rauch, Tung and Striebel's smoother.

    A track ends at its last detection: the steps for which it coasted on after that are left out.
    """
    from filterpy.kalman import rts_smoother

    tracks = tracks.take(np.lexsort((tracks.stamps_s, tracks.ids)))
    is_first = np.diff(tracks.ids, prepend=-1) != 0
    tracks = tracks.take(is_first | (np.diff(tracks.stamps_s, prepend=0) > 0))
    smooth = [np.empty((0, 6))]
    for rows in np.split(np.arange(len(tracks.ids)), np.flatnonzero(np.diff(tracks.ids, prepend=-1)))[1:]:
        ids, stamps_s, states, covariances = tracks.take(rows)
        steps_s = np.diff(stamps_s, append=stamps_s[-1]).round(6).tolist()
        moves = np.array([_transition(step_s) for step_s in steps_s])
        noises = np.array([process_noise(step_s, acceleration_noise) for step_s in steps_s])
        predicted = (moves @ covariances @ moves.transpose(0, 2, 1) + noises)[:-1, 0, 0]
        end = 1 + np.flatnonzero(np.append(True, ~np.isclose(covariances[1:, 0, 0], predicted)))[-1]
        states = rts_smoother(states[:end], covariances[:end], moves, noises)[0]
        smooth.append(np.column_stack([stamps_s[:end], ids[:end], states]))
    return np.vstack(smooth)


@lru_cache(maxsize=8)
def _transition(step_s: float) -> Floats:
    return np.eye(4) + step_s * np.eye(4, k=2)
