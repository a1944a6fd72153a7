"""Search on the posterior: the stop rule that `bayes` and `dhp` share, and `bayes` itself."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Bools, Floats
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.gathering import gather
from coop_search.sources.posterior import Posterior
from coop_search.sources.strategy import Decision, Estimate, Picture, SourceStrategy

CLUSTER_WIDTH = 0.2
RIVAL_RADII = 1.5  # a hypothesis whose target is this many stop radii from the estimate is its rival
SHARP_ERRORS, PARKING_ERRORS = 1.7, 2.9  # multiples of the estimate's RMS error, against the stop radius
ARRIVED_RADII = 0.4
RECALL_SHARE = 0.6  # of the allowed doubt: a scout turns back only once the doubt is well under it
SPARE_STEPS = 15


class Assignment(NamedTuple):
    """What each robot is after: the whole belief, or for a scout only the rivals."""

    weights: Floats  # of the hypotheses, a row for each robot
    scouting: Bools
    goals: Floats  # the most probable place under each row, or where to park after arrival
    arrived: Bools
    doubt: float
    error: float  # of the estimate, RMS, leaving out its rivals


def densest(points: Floats, weights: Floats) -> Floats:
    """The centre of the heaviest cluster."""
    x, y = points.T / CLUSTER_WIDTH
    nearness = np.maximum(1 - (x[:, None] - x) ** 2 - (y[:, None] - y) ** 2, 0)
    members = nearness[(nearness @ weights * (weights > 1e-3 * weights.max())).argmax()] ** 2 * weights
    return members @ points / members.sum()


class BayesSearch(SourceStrategy):
    """Every robot steers straight at the most probable place of the target.

    The team stops once it is there, the place is known sharply enough, and rival places hold little of the
    belief. If they hold much when the first robot arrives, a scout drives at them until they fall or win.
    """

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        super().__init__(briefing, random)
        self.posterior = Posterior(briefing, random)
        self._centre = np.full(2, np.inf)
        self._doubt = 1.0  # the rivals' share of the belief, smoothed
        self._scout: str | None = None

    def steer(self, picture: Picture, assignment: Assignment) -> Floats:
        """The goals to send. This is all that `dhp` changes."""
        return assignment.goals

    def decide(self, picture: Picture) -> Decision:
        briefing, posterior, radius = self.briefing, self.posterior, self.briefing.stop_radius
        posterior.update(picture)
        centre = densest(posterior.targets, posterior.weights)
        offsets = np.hypot(*(posterior.targets - centre).T)
        rivals = posterior.weights * (offsets > RIVAL_RADII * radius)
        self._weigh_doubt(centre, rivals.sum())
        allies = posterior.weights - rivals + 1e-300
        error = math.sqrt(allies @ (offsets**2 + posterior.variances) / allies.sum())
        estimates = self._estimates(centre, offsets, int(allies.argmax()))

        parking, parked = gather(briefing, picture.positions, centre, radius - PARKING_ERRORS * error)
        ranges = np.hypot(*(picture.positions - centre).T)
        doubtful = self._doubt > 1 - briefing.confidence
        sharp = posterior.settled and SHARP_ERRORS * error < radius
        out_of_time = (picture.steps_left - SPARE_STEPS) * briefing.stride < 1.2 * ranges.max()
        if out_of_time or (parked and sharp and not doubtful):
            return Decision(parking, parked, estimates)

        near = ranges < radius + briefing.stride + briefing.separation_m / briefing.side_m
        weights, aims, scouting = self._assign(picture, rivals, ranges, near)
        arrived = near & ~scouting
        goals = np.where(arrived[:, None], parking, aims)
        leader = ranges.argmin()
        if near[leader] and self._scout is None and (doubtful or not sharp):
            east, north = picture.positions[leader] - centre
            bearing_rad = math.atan2(north, east) + 0.8  # a circuit of the peak sharpens the estimate
            circuit = 0.7 * radius * np.array([math.cos(bearing_rad), math.sin(bearing_rad)])
            goals[leader] = centre if doubtful else centre + circuit
        assignment = Assignment(weights, scouting, goals, arrived, self._doubt, error)
        return Decision(self.steer(picture, assignment), False, estimates)

    def _weigh_doubt(self, centre: Floats, rival_share: float) -> None:
        if math.dist(centre, self._centre) > RIVAL_RADII * self.briefing.stop_radius:
            self._scout, self._doubt = None, max(rival_share, 0.2)
        self._centre, self._doubt = centre, (self._doubt + rival_share) / 2

    def _assign(
        self, picture: Picture, rivals: Floats, ranges: Floats, near: Bools
    ) -> tuple[Floats, Floats, Bools]:
        """Send out or recall the scout, and give each robot its weights, its aim and whether it scouts."""
        briefing, count, allowed = self.briefing, len(picture.robots), 1 - self.briefing.confidence
        if self._doubt <= RECALL_SHARE * allowed or not rivals.any() or self._scout not in picture.robots:
            self._scout = None
        weights, aims = np.tile(self.posterior.weights, (count, 1)), np.tile(self._centre, (count, 1))
        scouting = np.zeros(count, bool)
        arrived = (
            ranges.min() < ARRIVED_RADII * briefing.stop_radius + briefing.separation_m / briefing.side_m
        )
        if self._scout is not None or (arrived and self._doubt > allowed and rivals.any()):
            aim = densest(self.posterior.targets, rivals)
            if self._scout is None:
                self._scout = picture.robots[
                    np.where(near, np.hypot(*(picture.positions - aim).T), np.inf).argmin()
                ]
            scout = picture.robots.index(self._scout)
            weights[scout], aims[scout], scouting[scout] = rivals / rivals.sum(), aim, True
        return weights, aims, scouting

    def _estimates(self, centre: Floats, offsets: Floats, best: int) -> tuple[Estimate, ...]:
        reaches = np.sqrt(offsets**2 + 3 * self.posterior.variances)
        order = reaches.argsort()
        radius = reaches[order[np.searchsorted(self.posterior.weights[order].cumsum(), 0.95)]]
        target, *others = self.posterior.sources(best)
        return Estimate(centre[0], centre[1], target.intensity, radius), *others
