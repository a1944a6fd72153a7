"""Tours to start from: the richest places that the budgets allow, each taken by the nearest tour."""

import math

import numpy as np

from coop_search.core.arrays import Bools
from coop_search.core.compiled import compiled
from coop_search.rescue.planning.legs import Detours, Records, detour_m, leg_between, turn_cost_m
from coop_search.rescue.planning.tours import rewrite


@compiled
def grow_tours(tours: Records, stops: Records, places: Records, detours: Detours, is_free: Bools) -> None:
    """The tour that is least far along adds the cheapest free place that its budget allows, while any can."""
    orders, is_full = np.zeros(stops.shape, np.int64), np.zeros(len(tours), np.bool_)
    for row in range(len(tours)):
        orders[row, 0] = tours[row].start
        rewrite(tours[row], stops[row], orders[row, :1], 0, places, detours)
    free = np.flatnonzero(is_free)
    while not is_full.all():
        row, least_m = 0, math.inf
        for each in range(len(tours)):
            if not is_full[each] and stops[each, tours[each].count - 1].along_m < least_m:
                row, least_m = each, stops[each, tours[each].count - 1].along_m
        tour = tours[row]
        last, best, best_m = stops[row, tour.count - 1], -1, math.inf
        for number in free:
            if not is_free[number]:
                continue
            place = places[number]
            cost_m, east, north = leg_between(last, place)
            cost_m += turn_cost_m(tour.reversal_m, last.east, last.north, east, north)
            if cost_m >= best_m:
                continue
            cost_m, back_m = cost_m + detour_m(detours, last, place), 0.0
            if tour.home >= 0:
                back_m = leg_between(place, places[tour.home])[0] + detour_m(
                    detours, place, places[tour.home]
                )
            if cost_m < best_m and last.along_m + cost_m + back_m <= tour.budget_m:
                best, best_m = int(number), cost_m
        is_full[row] = best < 0 or tour.count + 2 >= stops.shape[1]
        if not is_full[row]:
            is_free[best], orders[row, tour.count] = False, best
            rewrite(tour, stops[row], orders[row, : tour.count + 1], tour.count, places, detours)
