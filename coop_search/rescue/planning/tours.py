"""Tours as rows of stops, with running sums from which any splice of them is scored in constant time.

A tour is worth the sum of r (w - f s) over its stops, where r is the stop's reward and s the cost of the
flight so far. So a reward is worth less the later it is collected.
"""

import numpy as np

from coop_search.core.arrays import Ints
from coop_search.core.compiled import compiled
from coop_search.rescue.planning.legs import (
    Detours,
    Records,
    detour_m,
    leg_between,
    turn_cost_m,
)

TOUR = np.dtype(
    [
        ("start", np.int64),  # a place
        ("home", np.int64),  # the place where it must end, or -1
        ("budget_m", float),
        ("weight", float),  # w
        ("fade_per_m", float),  # f
        ("reversal_m", float),  # the cost of turning back
        ("count", np.int64),  # of stops: the start is one, and home is not
        ("length_m", float),
        ("value", float),
        ("price_per_m", float),  # of its length, which holds it to its budget
    ]
)
# A stretch of a row of stops. A splice is a few of them in turn.
PIECE = np.dtype([("row", np.int64), ("first", np.int64), ("count", np.int64), ("step", np.int64)])


@compiled
def put(stop: Records, place: Records) -> None:
    """Make a stop that is in no tour."""
    stop.place, stop.x_m, stop.y_m, stop.rise_m = place.place, place.x_m, place.y_m, place.rise_m
    stop.clear_m, stop.reward, stop.rewards = place.clear_m, place.reward, place.reward
    stop.east = stop.north = stop.turn_m = stop.along_m = stop.moments = 0.0


@compiled
def score_splice(
    tour: Records, stops: Records, pieces: Records, side: int, home: Records
) -> tuple[float, float]:
    """The length and value that a tour would have if it were the pieces of one side, with no detours."""
    along_m = rewards = moments = east = north = 0.0
    last = stops[pieces[side, 0].row, 0]
    for index in range(pieces.shape[1]):
        piece = pieces[side, index]
        if piece.count <= 0:
            continue
        row, end = piece.row, piece.first + (piece.count - 1) * piece.step
        first, low, high = stops[row, piece.first], min(piece.first, end), max(piece.first, end)
        if index:
            leg_m, next_east, next_north = leg_between(last, first)
            along_m += leg_m + turn_cost_m(tour.reversal_m, east, north, next_east, next_north)
            east, north = next_east, next_north
        last = stops[row, end]
        if piece.count == 1:
            rewards += first.reward
            moments += first.reward * along_m
            continue
        lowest, second, highest = stops[row, low], stops[row, low + 1], stops[row, high]
        entering, leaving = (second, highest) if piece.step > 0 else (highest, second)
        along_m += turn_cost_m(
            tour.reversal_m, east, north, piece.step * entering.east, piece.step * entering.north
        )
        east, north = piece.step * leaving.east, piece.step * leaving.north
        reward = highest.rewards - lowest.rewards + lowest.reward
        moment = highest.moments - lowest.moments + lowest.reward * lowest.along_m
        along_m -= first.turn_m / 2
        rewards += reward
        moments += reward * along_m + piece.step * (moment - reward * first.along_m)
        along_m += highest.along_m - lowest.along_m - last.turn_m / 2
    if tour.home >= 0:
        leg_m, next_east, next_north = leg_between(last, home)
        along_m += leg_m + turn_cost_m(tour.reversal_m, east, north, next_east, next_north)
    return along_m, tour.weight * rewards - tour.fade_per_m * moments


@compiled
def splice_detours_m(
    tour: Records, stops: Records, pieces: Records, side: int, home: Records, detours: Detours
) -> float:
    """What `score_splice` leaves out."""
    extra_m, last = 0.0, stops[pieces[side, 0].row, 0]
    for index in range(pieces.shape[1]):
        piece = pieces[side, index]
        if piece.count > 0:
            extra_m += detour_m(detours, last, stops[piece.row, piece.first])
            last = stops[piece.row, piece.first + (piece.count - 1) * piece.step]
    return extra_m + (detour_m(detours, last, home) if tour.home >= 0 else 0.0)


@compiled
def rewrite(tour: Records, row: Records, order: Ints, kept: int, places: Records, detours: Detours) -> None:
    """Make a tour visit these places, of which it already has the first `kept`."""
    tour.count = len(order)
    if kept == 0:
        put(row[0], places[order[0]])
    first = max(kept, 1)
    row[first - 1].along_m -= row[first - 1].turn_m / 2
    row[first - 1].moments -= row[first - 1].reward * row[first - 1].turn_m / 2
    for index in range(first, len(order) + 1):
        before, stop = row[index - 1], row[index]  # home, or nowhere, is written after the last stop
        put(
            stop,
            places[order[index] if index < len(order) else tour.home if tour.home >= 0 else before.place],
        )
        leg_m = 0.0
        if index < len(order) or tour.home >= 0:
            leg_m, stop.east, stop.north = leg_between(before, stop)
            if leg_m > before.clear_m + stop.clear_m:
                leg_m += detour_m(detours, before, stop)
        before.turn_m = turn_cost_m(tour.reversal_m, before.east, before.north, stop.east, stop.north)
        before.along_m += before.turn_m / 2
        before.moments += before.reward * before.turn_m / 2
        stop.along_m = before.along_m + before.turn_m / 2 + leg_m
        stop.rewards = before.rewards + stop.reward
        stop.moments = before.moments + stop.reward * stop.along_m
    last = row[len(order) - 1]
    tour.length_m = row[len(order)].along_m
    tour.value = tour.weight * last.rewards - tour.fade_per_m * last.moments
