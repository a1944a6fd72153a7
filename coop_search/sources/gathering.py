"""How every strategy ends: the team gathers round one place."""

import math
from functools import cache

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.models.site.cell_mask import holds_lines
from coop_search.models.site.floor_plan import FloorPlan
from coop_search.sources.briefing import SourceBriefing

SLACK = 0.02  # of the stop radius: robots aim this much farther in than they must be
ELBOW_ROOM = 1.1  # between parking places, in separations
LOOSE_SHARES = 0.4, 0.8  # of the stop radius, in the open and between walls: a huddle this wide may be loose
SPOTS_APART = 3  # places tried from one parking place to the next


def distances(points: Floats, others: Floats) -> Floats:
    """From each point to each of the others."""
    return np.sqrt((points[:, :1] - others[:, 0]) ** 2 + (points[:, 1:] - others[:, 1]) ** 2)


def travel(briefing: SourceBriefing, positions: Floats, place: Floats) -> Floats:
    """How far each position is from the place, round any walls."""
    straight = np.hypot(*(positions - place).T)
    if not briefing.floor:
        return straight
    routes_m = briefing.floor.distances_m(briefing.to_metres(place), briefing.to_metres(positions))
    return np.maximum(straight, routes_m / briefing.side_m)


def assign(positions: Floats, places: Floats, briefing: SourceBriefing | None = None) -> tuple[Ints, Ints]:
    """Which robots go to which places. The least sum of squares keeps their paths from crossing."""
    from scipy.optimize import linear_sum_assignment

    if briefing and briefing.floor and len(places):
        if len(places) <= len(positions):  # the routes from a place that stays put are found only once
            ways = np.column_stack([travel(briefing, positions, place) for place in places])
        else:
            ways = np.array([travel(briefing, places, position) for position in positions])
        return linear_sum_assignment(ways**2)
    return linear_sum_assignment(distances(positions, places) ** 2)


@cache
def _parking_places(count: int) -> Floats:
    """A tight huddle round the origin, in separations: a ring, or a patch of hexagonal lattice."""
    if count <= 6:
        places = (
            np.exp(2j * np.pi * np.arange(count) / count) * (count > 1) / (2 * np.sin(np.pi / max(count, 2)))
        )
    else:
        lattice = (np.arange(-12, 13)[:, None] + np.arange(-12, 13) * np.exp(1j * np.pi / 3)).ravel()
        places = lattice[np.argsort(abs(lattice).round(9), kind="stable")[:count]]
    return ELBOW_ROOM * np.column_stack([places.real, places.imag])


def huddle_radius(briefing: SourceBriefing) -> float:
    """The circle that holds the whole team at its separation."""
    return (
        float(np.hypot(*_parking_places(len(briefing.robots)).T).max())
        * briefing.separation_m
        / briefing.side_m
    )


def gather(briefing: SourceBriefing, positions: Floats, centre: Floats, radius: float) -> tuple[Floats, bool]:
    """Goals within `radius` of `centre`, or as near as the robots fit, and whether all are there."""
    slack = SLACK * briefing.stop_radius
    radius = max(radius, 2 * slack)
    offsets = positions - centre
    ranges = np.maximum(np.hypot(*offsets.T), 1e-12)[:, None]
    if not (briefing.separation_m or briefing.floor):
        return centre + offsets * np.minimum((radius - slack) / ranges, 1), bool(ranges.max() <= radius)
    places = _huddle(briefing, len(positions), centre)
    goals = places[assign(positions, places, briefing)[1]]
    huddle = np.hypot(*(places - centre).T).max() + slack
    separation, loosest = briefing.separation, LOOSE_SHARES[bool(briefing.floor)]
    radius = max(radius, huddle, min(huddle + separation / 2, loosest * briefing.stop_radius))
    queue = radius + separation * (len(positions) - 1)  # a large team may have to queue outside a door
    return goals, bool(ranges.max() <= radius and travel(briefing, positions, centre).max() <= queue)


def _huddle(briefing: SourceBriefing, count: int, centre: Floats) -> Floats:
    """Parking places round the centre, within the area and on its side of any walls."""
    places = centre + _parking_places(count) * briefing.separation_m / briefing.side_m
    if briefing.floor:
        places_m = _indoors_m(
            briefing.floor, briefing.to_metres(places), briefing.to_metres(centre), briefing.separation_m
        )
        return briefing.to_sides(places_m)
    return places - np.minimum(places.min(0), 0) - np.maximum(places.max(0) - briefing.extent, 0)


def _indoors_m(floor: FloorPlan, places_m: Floats, centre_m: Floats, separation_m: float) -> Floats:
    """The same places if the floor has room for them, and otherwise the nearest that it has."""
    centres_m = np.tile(centre_m, (len(places_m), 1))
    if floor.is_reachable(centre_m) and holds_lines(floor.reachable, centres_m, places_m).all():
        return places_m
    first_m, chosen_m = floor.nearest_m(centre_m), []
    spots_m = first_m + _spots(len(places_m)) * separation_m
    spots_m = spots_m[floor.is_reachable(spots_m)]
    lengths_m = np.maximum(floor.distances_m(first_m, spots_m), np.hypot(*(spots_m - centre_m).T))
    for _ in places_m:
        chosen_m.append(spots_m[lengths_m.argmin()])
        lengths_m[np.hypot(*(spots_m - chosen_m[-1]).T) < ELBOW_ROOM * separation_m] = np.inf
    return np.array(chosen_m)


@cache
def _spots(count: int) -> Floats:
    """A fine lattice round the origin, in separations, on which the team can park even in a corner."""
    reach = round(SPOTS_APART * (1 + 1.5 * math.sqrt(count)))
    return (
        np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T * 1.001 * ELBOW_ROOM / SPOTS_APART
    )
