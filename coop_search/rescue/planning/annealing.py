"""Improving a team's tours by simulated annealing.

Each trial joins a stop to a place near it, by inserting, moving, reversing or exchanging stretches, or drops
stops. Budgets are held by an augmented Lagrangian: each tour pays for its length, at a price that rises
while it is too long.
"""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Ints
from coop_search.core.compiled import compiled
from coop_search.rescue.planning.legs import Detours, Records
from coop_search.rescue.planning.tours import PIECE, put, rewrite, score_splice, splice_detours_m

ROUNDS = 400  # of cooling and of repricing
FROM_ENDS = 0.15  # the share of trials that start at a tour's last stop, where it is freest


class Cooling(NamedTuple):
    """How long the annealing runs, and from where to where each of its scales goes."""

    trials: int
    rows: Ints  # each trial starts in one of these tours
    temperatures: tuple[float, float]  # of the mean reward of that tour's stops
    slack_m: tuple[float, float]  # the overrun at which a tour's price has doubled
    least_price_per_m: float


@compiled
def _piece(pieces: Records, side: int, index: int, row: int, first: int, last: int, step: int) -> None:
    piece = pieces[side, index]
    piece.row, piece.first, piece.count, piece.step = row, first, (last - first) * step + 1, step


@compiled
def _replace(pieces: Records, side: int, row: int, end: int, after: int, before: int) -> None:
    """The tour without the stops between two of its own. Piece 1 is left for what takes their place."""
    _piece(pieces, side, 0, row, 0, after, 1)
    pieces[side, 1].count = pieces[side, 2].count = 0
    _piece(pieces, side, 3, row, before, end, 1)


@compiled
def _propose_within(pieces: Records, row: int, end: int, at: int, other: int, kind: int) -> bool:
    """Make two stops of one tour neighbours, by reversing what lies between or by moving one or two stops."""
    low, high, count = min(at, other), max(at, other), 1 + kind // 4 % 2
    if high - low < 2:
        return False
    if kind % 4 < 2:
        first = low + 1 - kind % 2
        _replace(pieces, 0, row, end, first - 1, high + 1 - kind % 2)
        _piece(pieces, 0, 1, row, high - kind % 2, first, -1)
        return first > 0
    step, is_after = 1 - kind // 8 % 2 * 2, kind % 2
    last, after = other + (count - 1) * step, at - 1 + is_after
    low, high = min(other, last), max(other, last)
    if low < 1 or high > end or after < 0 or low - 1 <= after <= high:
        return False
    _replace(pieces, 0, row, end, min(after, low - 1), max(after, high) + 1)
    moved = 1 if after < low else 2
    if is_after:
        _piece(pieces, 0, moved, row, other, last, step)
    else:
        _piece(pieces, 0, moved, row, last, other, -step)
    _piece(pieces, 0, 3 - moved, row, min(after, high) + 1, max(after, low - 1), 1)
    return True


@compiled
def _propose_between(
    pieces: Records, one: tuple[int, int, int], other: tuple[int, int, int], kind: int
) -> bool:
    """Join stops of two tours, each given as row, stop and last stop: by exchanging ends, or moving stops."""
    (row, at, end), (other_row, other_at, other_end) = one, other
    if kind % 4 < 2:
        _replace(pieces, 0, row, end, at, end + 1)
        if kind % 2:
            _piece(pieces, 0, 1, other_row, other_at, other_end, 1)
            _replace(pieces, 1, other_row, other_end, other_at - 1, other_end + 1)
            _piece(pieces, 1, 1, row, at + 1, end, 1)
        else:
            _piece(pieces, 0, 1, other_row, other_at, 1, -1)
            _replace(pieces, 1, other_row, other_end, 0, other_at + 1)
            _piece(pieces, 1, 1, row, end, at + 1, -1)
        return True
    step, is_after = 1 - kind // 8 % 2 * 2, kind % 2
    last, after = other_at + kind // 4 % 2 * step, at - 1 + is_after
    _replace(pieces, 0, row, end, after, after + 1)
    if is_after:
        _piece(pieces, 0, 1, other_row, other_at, last, step)
    else:
        _piece(pieces, 0, 1, other_row, last, other_at, -step)
    _replace(pieces, 1, other_row, other_end, min(other_at, last) - 1, max(other_at, last) + 1)
    return after >= 0 and 1 <= last <= other_end


@compiled
def _mean_reward(tours: Records, stops: Records, row: int) -> float:
    return stops[row, tours[row].count - 1].rewards / tours[row].count


@compiled
def _penalty(tour: Records, length_m: float, slack_m: float) -> float:
    over_m = max(length_m - tour.budget_m, -0.9 * slack_m)
    return tour.price_per_m * (over_m + over_m**2 / (2 * slack_m) + 0.1 * (length_m - tour.budget_m - over_m))


@compiled
def anneal(
    tours: Records,
    stops: Records,
    places: Records,
    neighbours: Ints,
    detours: Detours,
    cooling: Cooling,
    seed: int,
) -> None:
    """`stops` has a row for each tour, and two more in which new stops wait."""
    np.random.seed(seed)  # noqa: NPY002  (numba's own generator)
    pieces, orders = np.zeros((2, 4), PIECE), np.empty((2, stops.shape[1]), np.int64)
    row_of, stop_of, spare = np.full(len(places), -1), np.zeros(len(places), np.int64), len(tours)
    for row in range(len(tours)):
        for at in range(1, tours[row].count):
            row_of[stops[row, at].place], stop_of[stops[row, at].place] = row, at
    changed, near = np.zeros(2, np.int64), neighbours.shape[1]
    for round_ in range(ROUNDS):
        share = round_ / (ROUNDS - 1)
        heat = cooling.temperatures[0] ** (1 - share) * cooling.temperatures[1] ** share
        slack_m = cooling.slack_m[0] ** (1 - share) * cooling.slack_m[1] ** share
        for _ in range(cooling.trials // ROUNDS):
            draw, choice = np.random.random(), np.random.random()  # noqa: NPY002
            row, draw = cooling.rows[int(draw * len(cooling.rows))], draw * len(cooling.rows) % 1
            end = tours[row].count - 1
            at = end if draw < FROM_ENDS and tours[row].home < 0 else int(draw * 7 % 1 * (end + 1))
            kind, nearness = int(choice * 16), choice * 16 % 1
            place = neighbours[stops[row, at].place, int(near * nearness**2)]
            changed[0], sides = row, 1
            if nearness * 4096 % 1 < 0.1:  # drop one or two stops
                _replace(pieces, 0, row, end, at - 1 - kind % 2, at + 1)
                is_valid = at > kind % 2
            elif row_of[place] < 0:  # add one or two, in place of none, one or two
                is_after, dropped = kind % 2, (0, 0, 1, 2)[kind // 4]
                after = at if is_after else at - 1 - dropped
                _replace(pieces, 0, row, end, after, after + dropped + 1)
                put(stops[spare, 0], places[place])
                _piece(pieces, 0, 2 - is_after, spare, 0, 0, 1)
                second = neighbours[place, int(near * (nearness * 256 % 1) ** 2)]
                if kind // 2 % 2 and row_of[second] < 0 and second != place:
                    put(stops[spare + 1, 0], places[second])
                    _piece(pieces, 0, 1 + is_after, spare + 1, 0, 0, 1)
                is_valid = after >= 0
            elif row_of[place] == row:
                is_valid = _propose_within(pieces, row, end, at, stop_of[place], kind)
            else:
                changed[1], sides = row_of[place], 2
                other = changed[1], stop_of[place], tours[changed[1]].count - 1
                is_valid = _propose_between(pieces, (row, at, end), other, kind)
            if not is_valid:
                continue

            gain, lengths_m = 0.0, (0.0, 0.0)
            for side in range(sides):
                tour = tours[changed[side]]
                length_m, value = score_splice(tour, stops, pieces, side, places[tour.home])
                gain += value - tour.value
                gain -= _penalty(tour, length_m, slack_m) - _penalty(tour, tour.length_m, slack_m)
                lengths_m = (lengths_m[0], length_m) if side else (length_m, 0.0)
            temperature = heat * min(
                _mean_reward(tours, stops, row), _mean_reward(tours, stops, changed[sides - 1])
            )
            if gain < -8 * temperature:
                continue
            needed = temperature * math.log(np.random.random() + 1e-300)  # noqa: NPY002
            for side in range(sides if gain > needed and detours.to_corners_m.shape[1] else 0):
                tour, length_m = tours[changed[side]], lengths_m[side]
                extra_m = splice_detours_m(tour, stops, pieces, side, places[tour.home], detours)
                gain -= _penalty(tour, length_m + extra_m, slack_m) - _penalty(tour, length_m, slack_m)
            if gain > needed:
                _apply(tours, stops, pieces[:sides], changed, orders, places, detours, row_of, stop_of)
        for tour in tours:
            over = min(max((tour.length_m - tour.budget_m) / slack_m, -0.5), 0.5)
            tour.price_per_m = max(tour.price_per_m * (1 + 0.1 * over), cooling.least_price_per_m)


@compiled
def _apply(
    tours: Records,
    stops: Records,
    pieces: Records,
    changed: Ints,
    orders: Ints,
    places: Records,
    detours: Detours,
    row_of: Ints,
    stop_of: Ints,
) -> None:
    counts = (0, 0)
    for side in range(len(pieces)):
        count = pieces[side, 0].count
        for piece in pieces[side, 1:]:
            for offset in range(piece.count if count + piece.count < stops.shape[1] else -1):
                orders[side, count + offset] = stops[piece.row, piece.first + offset * piece.step].place
            count += max(piece.count, 0)
        if count >= stops.shape[1]:
            return
        counts = (counts[0], count) if side else (count, 0)
    for side in range(len(pieces)):
        for at in range(pieces[side, 0].count, tours[changed[side]].count):
            row_of[stops[changed[side], at].place] = -1
    for side in range(len(pieces)):
        row, kept = changed[side], pieces[side, 0].count
        rewrite(tours[row], stops[row], orders[side, : counts[side]], kept, places, detours)
        for at in range(kept, counts[side]):
            row_of[orders[side, at]], stop_of[orders[side, at]] = row, at
