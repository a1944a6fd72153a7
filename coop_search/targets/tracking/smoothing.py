"""Tracks in hindsight, by Rauch, Tung and Striebel's smoother.

With F and Q the motion to a track's next row, the gain is G = P F' (F P F' + Q)^-1, and from the last row
back x += G (next smoothed x - F x). All tracks take each step back together. Tests hold this to filterpy's.
"""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.targets.tracking.kalman import process_noise
from coop_search.targets.tracking.team import TeamTracks


def smoothed(tracks: TeamTracks, acceleration_noise: float) -> Floats:
    """Rows of time, id and state.

    A track ends at its last detection: the steps for which it coasted on after that are left out.
    """
    order = np.lexsort((tracks.stamps_s, tracks.ids))
    is_first = np.diff(tracks.ids[order], prepend=-1) != 0
    is_new = is_first | (np.diff(tracks.stamps_s[order], prepend=0) > 0)
    (ids, stamps_s, states, covariances), is_first = tracks.take(order[is_new]), is_first[is_new]

    steps_s = np.where(is_first[1:], 0.0, np.diff(stamps_s).round(6))
    moves, noises = _motion(steps_s, acceleration_noise)
    moved = moves @ covariances[:-1]
    predicted = moved @ moves.transpose(0, 2, 1) + noises
    is_detected = is_first.copy()
    is_detected[1:] |= ~np.isclose(covariances[1:, 0, 0], predicted[:, 0, 0])

    rows = np.arange(len(ids))
    last_rows = np.maximum.reduceat(rows * is_detected, np.flatnonzero(is_first))
    gains = np.linalg.solve(predicted, moved).transpose(0, 2, 1)
    expected = np.einsum("nij,nj->ni", moves, states[:-1])
    later = last_rows
    while len(now := later[~is_first[later]] - 1):
        states[now] += np.einsum("nij,nj->ni", gains[now], states[now + 1] - expected[now])
        later = now
    return np.column_stack([stamps_s, ids, states])[rows <= last_rows[is_first.cumsum() - 1]]


def _motion(steps_s: Floats, acceleration_noise: float) -> tuple[Floats, Floats]:
    """F and Q for each step."""
    distinct_s, which = np.unique(steps_s, return_inverse=True)
    noises = [process_noise(step_s, acceleration_noise) for step_s in distinct_s.tolist()]
    return np.eye(4) + steps_s[:, None, None] * np.eye(4, k=2), np.reshape(noises, (-1, 4, 4))[which]
