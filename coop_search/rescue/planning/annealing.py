"""Improving a team's tours by simulated annealing.

Each trial drops stops, or joins a stop to a place near it by one of the splices. Budgets are held by an
augmented Lagrangian: each tour pays for its length, at a price that rises while it is too long.
"""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Ints
from coop_search.core.compiled import compiled
from coop_search.rescue.planning.legs import Detours, Records
from coop_search.rescue.planning.splices import (
    VARIANTS,
    Spot,
    add,
    drop,
    join_between,
    join_within,
    variant_of,
)
from coop_search.rescue.planning.tours import PIECE, put, rewrite, score_splice, splice_detours_m

ROUNDS = 400  # of cooling and of repricing
DROPS = 0.1  # the share of trials that drop stops
FROM_ENDS = 0.15  # the share of trials that start at a tour's last stop, where it is freest


class Cooling(NamedTuple):
    """How long the annealing runs, and from where to where each of its scales goes."""

    trials: int
    rows: Ints  # each trial starts in one of these tours
    temperatures: tuple[float, float]  # of the mean reward of that tour's stops
    slack_m: tuple[float, float]  # the overrun at which a tour's price has doubled
    least_price_per_m: float


@compiled
def _fraction(number: float) -> float:
    """As `number % 1`, which takes many times as long."""
    return number - int(number)


@compiled
def _mean_reward(tours: Records, stops: Records, row: int) -> float:
    return stops[row, tours[row].count - 1].rewards / tours[row].count


@compiled
def _penalty(tour: Records, length_m: float, slack_m: float) -> float:
    """The price doubles over `slack_m`, and never falls below a tenth."""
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
            # Random numbers are slow, so later digits of these two serve as further ones.
            draw, choice = np.random.random(), np.random.random()  # noqa: NPY002
            row, draw = cooling.rows[int(draw * len(cooling.rows))], _fraction(draw * len(cooling.rows))
            end = tours[row].count - 1
            at = end if draw < FROM_ENDS and tours[row].home < 0 else int(_fraction(draw * 7) * (end + 1))
            variant, nearness = variant_of(int(choice * VARIANTS)), _fraction(choice * VARIANTS)
            place, here = neighbours[stops[row, at].place, int(near * nearness**2)], Spot(row, at, end)
            changed[0], sides = row, 1
            if _fraction(nearness * 4096) < DROPS:
                is_valid = drop(pieces, here, variant)
            elif row_of[place] < 0:
                second = neighbours[place, int(near * _fraction(nearness * 256) ** 2)]
                count = 2 if variant.is_other_kind and row_of[second] < 0 and second != place else 1
                put(stops[spare, 0], places[place])
                put(stops[spare + 1, 0], places[second])
                is_valid = add(pieces, here, spare, count, variant)
            elif row_of[place] == row:
                is_valid = join_within(pieces, here, stop_of[place], variant)
            else:
                changed[1], sides = row_of[place], 2
                there = Spot(changed[1], stop_of[place], tours[changed[1]].count - 1)
                is_valid = join_between(pieces, here, there, variant)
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
    """Make the splice, unless a row would overflow."""
    counts = (0, 0)
    for side in range(len(pieces)):
        count = pieces[side, 0].count
        for piece in pieces[side, 1:]:
            for offset in range(piece.count if count + piece.count < stops.shape[1] else 0):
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
