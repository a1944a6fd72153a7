"""Waypoints a hop apart, all over the airspace: a hexagonal lattice, bent to fit edges and no-fly zones."""

import math

import numpy as np
import scipy
import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.flying.briefing import Uav
from coop_search.models.site.area import Area
from coop_search.targets.briefing import Briefing

SNAP_HOPS = 0.6  # no place is further than 0.58 hops from a point of the lattice
HALF_OF_THE_NEIGHBOURS = ((0, 2), (1, 1), (1, -1))  # in rows and half hops


class Lattice:
    """The waypoints of one kind of UAV, and which are a hop from which."""

    def __init__(self, briefing: Briefing, uav: Uav, hop_m: float) -> None:
        slack_m = uav.motion.turn_radius_m() / 2
        places, links, count = [], [], 0
        regions = [airspace.region for airspace in briefing.airspace_of(uav)]
        for region in regions or [briefing.area.shape.representative_point().buffer(1.0)]:
            places_m, neighbours = _cover(region, hop_m, slack_m)
            places.append(places_m)
            links.append(np.where(neighbours < 0, -1, neighbours + count))
            count += len(places_m)
        self.places_m: Floats = np.vstack(places)
        self.neighbours: Ints = np.vstack(links)  # six to a waypoint, -1 where there is no way
        self._tree = scipy.spatial.KDTree(self.places_m)
        self._ranks = np.full(count, -1)

    def around(self, x_m: float, y_m: float, most_hops: int) -> tuple[Ints, Ints, Ints]:
        """Waypoints by their hops from a place; those hops; and their neighbours, as indices into these."""
        return _spread(self.neighbours, self._ranks, int(self._tree.query((x_m, y_m))[1]), most_hops)

    def hops_from(self, x_m: float, y_m: float) -> Ints:
        """To every waypoint; -1 where there is no way."""
        found, found_hops, _ = self.around(x_m, y_m, len(self.places_m))
        hops = np.full(len(self.places_m), -1)
        hops[found] = found_hops
        return hops

    def within(self, centres_m: Floats, radius_m: float) -> list[int]:
        return [index for found in self._tree.query_ball_point(centres_m, radius_m) for index in found]


def _cover(region: BaseGeometry, hop_m: float, slack_m: float) -> tuple[Floats, Ints]:
    west_m, south_m, east_m, north_m = region.bounds
    pitch_m = np.array([hop_m / 2, hop_m * math.sqrt(3) / 2])
    shape = int((north_m - south_m) / pitch_m[1]) + 4, int((east_m - west_m) / pitch_m[0]) + 8
    rows, columns = np.nonzero(np.indices(shape).sum(axis=0) % 2 == 0)
    places_m = (west_m, south_m) + np.column_stack([columns - 3, rows - 1]) * pitch_m
    kept = Area(region.buffer(SNAP_HOPS * hop_m)).contains(places_m)
    rows, columns, places_m = rows[kept], columns[kept], places_m[kept]
    outside = ~Area(region).contains(places_m)
    ways_in = shapely.shortest_line(region, shapely.points(places_m[outside]))
    places_m[outside] = shapely.get_coordinates(ways_in)[::2]

    numbers = np.full((shape[0] + 1, shape[1] + 2), -1)
    numbers[rows, columns] = np.arange(len(rows))
    passable = Area(region.buffer(slack_m)).shape
    near_edge = ~Area(region.buffer(-hop_m)).contains(places_m)
    neighbours = np.full((len(rows), 6), -1)
    for side, (up, across) in enumerate(HALF_OF_THE_NEIGHBOURS):
        others = numbers[rows + up, columns + across]
        doubtful = np.flatnonzero(near_edge & (others >= 0))
        hops = shapely.linestrings(np.stack([places_m[doubtful], places_m[others[doubtful]]], axis=1))
        others[doubtful[~shapely.covers(passable, hops)]] = -1
        neighbours[:, side] = others
        neighbours[others[others >= 0], side + 3] = np.flatnonzero(others >= 0)
    return places_m, neighbours


@compiled
def _spread(neighbours: Ints, ranks: Ints, start: int, most_hops: int) -> tuple[Ints, Ints, Ints]:
    """Breadth first. `ranks` is scratch space, which is left all -1 as it was found."""
    room = min(len(neighbours), 1 + 3 * most_hops * (most_hops + 1))
    found, hops, links = np.empty(room, np.int64), np.zeros(room, np.int64), np.full((room, 6), -1)
    found[0], ranks[start] = start, 0
    head, count = 0, 1
    while head < count:
        for side in range(6):
            other = neighbours[found[head], side]
            if other >= 0:
                if ranks[other] < 0 and hops[head] < most_hops:
                    found[count], hops[count], ranks[other] = other, hops[head] + 1, count
                    count += 1
                links[head, side] = ranks[other]
        head += 1
    for index in range(count):
        ranks[found[index]] = -1
    return found[:count], hops[:count], links[:count]
