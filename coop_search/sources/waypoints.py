"""Goals that a robot keeps for many steps: across the area, or round the estimate."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.coverage import reachable
from coop_search.sources.estimator.resampling import resample
from coop_search.sources.gathering import distances, travel
from coop_search.sources.strategy import Picture

REGION = 0.12  # the radius within which belief counts for a waypoint
CANDIDATES = 60
LEAST_WAY = 0.25  # added to each route, so that the next region is not chosen for its nearness alone
WORN_SHARE = 0.4  # a waypoint is given up once its region holds this share of the belief that it had
SURVEY_REACHES = 0.4, 1.6


def _has_reached(briefing: SourceBriefing, position: Floats, waypoint: Floats) -> bool:
    return math.dist(position, waypoint) < briefing.stride / 2 + briefing.separation


class Explorer:
    """Gives each robot a region of its own: the one with the most belief for the length of the route."""

    def __init__(self, briefing: SourceBriefing) -> None:
        self._briefing = briefing
        self._waypoints: dict[str, tuple[Floats, float]] = {}  # with the belief that the region had

    def spread(self, picture: Picture, targets: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Each robot's goal, and the weights of the hypotheses that it is after."""
        left, goals, shares = weights.copy(), [], []
        for robot, position in zip(picture.robots, picture.positions, strict=True):
            waypoint, belief = self._waypoints.get(robot, (position, 0.0))
            now = _regions(waypoint[None], targets)[0] @ left
            if _has_reached(self._briefing, position, waypoint) or now < WORN_SHARE * belief:
                waypoint, _ = self._waypoints[robot] = self._choose(position, targets, left)
            region = _regions(waypoint[None], targets)[0]
            goals.append(waypoint)
            shares.append(weights * (region + 1e-9))
            left *= 1 - 0.95 * region
        return np.array(goals), np.array(shares) / np.sum(shares, 1, keepdims=True)

    def _choose(self, position: Floats, targets: Floats, weights: Floats) -> tuple[Floats, float]:
        candidates = reachable(self._briefing, targets[resample(weights, CANDIDATES)])
        beliefs, floor = _regions(candidates, targets) @ weights, self._briefing.floor
        if floor:
            ways = (
                floor.distances_m(*map(self._briefing.to_metres, (position, candidates)))
                / self._briefing.side_m
            )
        else:
            ways = np.hypot(*(candidates - position).T)
        best = (beliefs / (LEAST_WAY + ways)).argmax()
        return candidates[best], beliefs[best]


def _regions(centres: Floats, targets: Floats) -> Floats:
    """How far each target belongs to each centre's region, from 0 to 1."""
    return np.exp(-((distances(centres, targets) / REGION) ** 2))


class Surveyor:
    """Random waypoints round a place. Readings say most of a source at about its height from it."""

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        self._briefing, self._random = briefing, random
        self._waypoints: dict[str, Floats] = {}

    def goals(self, picture: Picture, centre: Floats, reach: float) -> Floats:
        for robot, position in zip(picture.robots, picture.positions, strict=True):
            waypoint = self._waypoints.get(robot, position)
            if _has_reached(self._briefing, position, waypoint) or math.dist(waypoint, centre) > 2 * reach:
                self._waypoints[robot] = self._choose(centre, reach)
        return np.array([self._waypoints[robot] for robot in picture.robots])

    def _choose(self, centre: Floats, reach: float) -> Floats:
        """The first of a few that is not behind a wall."""
        offsets = (
            reach * self._random.uniform(*SURVEY_REACHES, 4) * np.exp(2j * np.pi * self._random.random(4))
        )
        places = reachable(self._briefing, centre + np.column_stack([offsets.real, offsets.imag]))
        return places[(travel(self._briefing, places, centre) < 3 * reach).argmax()]
