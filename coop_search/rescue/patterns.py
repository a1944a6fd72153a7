"""The classic search patterns. They ignore the prior, and each UAV resumes its share after a landing."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import ClassVar

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Floats
from coop_search.flying.lanes import lane_angle_deg, lanes_m, sweep_m
from coop_search.models.site.routes import Router, legs_of
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.strategy import Course, FindStrategy, Searcher, Situation, groups_of


class Pattern(FindStrategy):
    """The UAVs that share an airspace share one pattern, and fly it again when they have finished."""

    def __init__(self, briefing: FindBriefing) -> None:
        super().__init__(briefing)
        self._shares_m: dict[str, Floats] = {}

    def plan(self, situation: Situation) -> dict[str, Course]:
        idle = [each.name for each in situation.team if each.needs_route]
        if not self._shares_m.keys() >= set(idle):
            for router, group in groups_of(self.briefing, situation.team):
                for each, share_m in zip(group, self.share_out(router, group), strict=True):
                    self._shares_m[each.name] = share_m if len(share_m) else np.array([each.flight[:2]])
        return {name: Course(self._shares_m[name], lasts=True) for name in idle}

    @abstractmethod
    def share_out(self, router: Router, team: Sequence[Searcher]) -> list[Floats]:
        """The corners of each UAV's part."""

    def swaths_m(self, team: Sequence[Searcher]) -> Floats:
        return np.array([2 * self.briefing.sensors[each.name].radius_m for each in team])

    def ground_of(self, router: Router, swath_m: float) -> BaseGeometry:
        """The part of an airspace from which the area can be seen."""
        return router.region.intersection(self.briefing.area.shape.buffer(swath_m / 4, quad_segs=2))


class Lawnmower(Pattern):
    """Parallel lanes over the whole area. Each UAV has a strip as wide as its rate of search earns it, and
    starts with the lane that is nearest to it."""

    def share_out(self, router: Router, team: Sequence[Searcher]) -> list[Floats]:
        swaths_m, ground = self.swaths_m(team), self.ground_of(router, self.swaths_m(team).min())
        angle_deg, places = lane_angle_deg(ground), shapely.points([each.flight[:2] for each in team])
        level = affinity.rotate(ground, -angle_deg, origin=(0, 0))
        west_m, south_m, east_m, north_m = level.bounds
        norths_m = np.linspace(south_m, north_m, 201)
        areas_m2 = [(level & shapely.box(west_m, south_m - 1, east_m, each_m)).area for each_m in norths_m]

        def strips(shares: Floats) -> list[BaseGeometry]:
            cuts_m = np.interp(np.append(0, shares.cumsum() / shares.sum() * level.area), areas_m2, norths_m)
            parts = (level & shapely.box(west_m, low_m, east_m, high_m) for low_m, high_m in pairwise(cuts_m))
            return [affinity.rotate(part, angle_deg, origin=(0, 0)) for part in parts]

        order = linear_sum_assignment(
            shapely.distance(np.array(strips(np.ones(len(team))))[:, None], places)
        )[1]
        rates_m2ps = swaths_m * [self.briefing.team[each.name].motion.speed_mps for each in team]
        shares_m = {}
        for index, strip in zip(order.tolist(), strips(rates_m2ps[order]), strict=True):
            lanes = lanes_m(strip, angle_deg, swaths_m[index], 0.0)
            first = shapely.distance(shapely.linestrings(lanes), places[index]).argmin()
            if np.diff(np.hypot(*(lanes[first] - team[index].flight[:2]).T)) < 0:
                lanes = lanes[:, ::-1]
            shares_m[index] = sweep_m(router, np.roll(lanes, -first, axis=0))
        return [shares_m[index] for index in range(len(team))]


class Spiral(Pattern):
    """Outward from the last known position, or the likeliest place. The UAVs' arms lie side by side."""

    sides: ClassVar[int] = 48  # to a turn

    def share_out(self, router: Router, team: Sequence[Searcher]) -> list[Floats]:
        swaths_m, ground = self.swaths_m(team), self.ground_of(router, self.swaths_m(team).min())
        ground = ground.buffer(swaths_m.max(), quad_segs=2)  # a leg just outside is flown along the edge
        datum_m, pitch_m = np.array(self.briefing.subject.datum_m), swaths_m.sum()
        away_m = np.hypot(*(shapely.get_coordinates(ground) - datum_m).T)
        nearest_m = ground.distance(shapely.Point(datum_m)) * math.cos(math.pi / self.sides)
        turns = np.arange(math.floor(nearest_m / pitch_m) - 1, away_m.max() / pitch_m + 1, 1 / self.sides)
        angles = math.tau * turns + math.pi / self.sides
        outward = np.column_stack([np.cos(angles), np.sin(angles)]) / math.cos(math.pi / self.sides)
        shapely.prepare(ground)
        arms_m = []
        for offset_m in np.cumsum(swaths_m) - swaths_m / 2:
            radii_m = pitch_m * turns + offset_m
            corners_m = (datum_m + radii_m[:, None] * outward)[radii_m > 0]
            arms_m.append(_parts_within_m(corners_m, ground))
        return arms_m


class ExpandingSquare(Spiral):
    """The spiral with four sides to a turn."""

    sides = 4


def _parts_within_m(corners_m: Floats, ground: BaseGeometry) -> Floats:
    """The corners of a route's stretches over some ground, in their order."""
    kept_m = [np.empty((0, 2))]
    legs = legs_of(corners_m)
    for start_m, leg, is_whole in zip(corners_m, legs, np.array(shapely.covers(ground, legs)), strict=False):
        ends_m = shapely.get_coordinates(leg if is_whole else leg.intersection(ground))
        kept_m.append(ends_m[np.hypot(*(ends_m - start_m).T).argsort()])
    route_m = np.vstack(kept_m)
    return route_m[np.append(True, np.diff(route_m, axis=0).any(axis=1))[: len(route_m)]]
