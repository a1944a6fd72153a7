"""Passengers and cargo in SUMO's tables, which list them at their vehicle's very position."""

import numpy as np

from coop_search.core.arrays import Bools, Ints
from coop_search.formats.traffic.fixes import RIDING, Fixes


def drop_riders(fixes: Fixes) -> None:
    """Where the table does not say which targets are loads, a rider is one that moves with another."""
    vehicles, times_s, points = fixes.arrays()
    is_load = np.array([name in fixes.loads for name in fixes.numbers])
    if not fixes.loads and (times_s[1:] >= times_s[:-1]).all():
        followers, leaders = _sharing_a_point(fixes, slice(None))  # SUMO writes riders after their vehicle
    else:
        order = np.lexsort((is_load[vehicles], *points.T, times_s))
        followers, leaders = (order[each] for each in _sharing_a_point(fixes, order))
    if fixes.loads:
        riding = is_load[vehicles[followers]] & ~is_load[vehicles[leaders]]
    else:
        riding = _move_together(fixes, followers, leaders)
    dropped = np.zeros(len(vehicles), bool)
    dropped[followers[riding]] = True
    fixes.drop(dropped, RIDING)


def _sharing_a_point(fixes: Fixes, order: Ints | slice) -> tuple[Ints, Ints]:
    """In this order, the fixes with the time and point of the one before, and the first of each such run."""
    _, times_s, points = fixes.arrays()
    same = np.ones(len(times_s) - 1, bool)
    for column in (times_s, *points.T):
        ordered = column[order]
        same &= ordered[1:] == ordered[:-1]
    followers = np.flatnonzero(same) + 1
    starts = np.diff(followers, prepend=-1) > 1
    return followers, np.maximum.accumulate(np.where(starts, followers - 1, 0))


def _move_together(fixes: Fixes, followers: Ints, leaders: Ints) -> Bools:
    """Whether each pair shares more than one point, unlike two people who wait at one stop."""
    vehicles, _, points = fixes.arrays()
    pairs = vehicles[followers].astype(np.int64) * len(fixes.numbers) + vehicles[leaders]
    _, first, pair_of = np.unique(pairs, return_index=True, return_inverse=True)
    elsewhere = (points[followers] != points[followers[first]][pair_of]).any(axis=1)
    return (np.bincount(pair_of, elsewhere)[pair_of] > 0) & (vehicles[followers] != vehicles[leaders])
