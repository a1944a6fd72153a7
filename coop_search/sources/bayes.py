"""Search on the posterior, straight for the most probable place."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Bools, Floats
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.coverage import plateau_radius
from coop_search.sources.estimator.choice import posterior_for
from coop_search.sources.estimator.posterior import Posterior
from coop_search.sources.estimator.summary import RIVAL_RADII, densest
from coop_search.sources.stop_rule import SearchStatus, StopRule
from coop_search.sources.strategy import Decision, Picture, SourceStrategy
from coop_search.sources.waypoints import Explorer, Surveyor

ARRIVED_RADII = 0.4
RECALL_SHARE = 0.6  # of the allowed doubt: a scout turns back only once the doubt is well under it
WAITING_STEPS = 12  # at the estimate and still unsure, after which the robots there survey round it
LOST = 0.8  # a doubt above which the team spreads out, if the hypotheses are many enough to say where
MANY = 100


class Assignment(NamedTuple):
    """What each robot is after: the whole belief, or for a scout only a part of it."""

    weights: Floats  # of the hypotheses, a row for each robot
    scouting: Bools
    goals: Floats  # the most probable place under each row, or where to go after arrival
    arrived: Bools
    doubt: float
    error: float  # of the estimate, RMS, leaving out its rivals


class BayesSearch(SourceStrategy):
    """Every robot steers straight at the most probable place of the target, until the `StopRule` is met.

    If rival places hold much of the belief when the first robot arrives, a scout visits them until they are
    ruled out or become the best, and the others take readings round the estimate.
    """

    def __init__(
        self, briefing: SourceBriefing, random: np.random.Generator, posterior: Posterior | None = None
    ) -> None:
        super().__init__(briefing, random)
        self.posterior = posterior or posterior_for(briefing.assumptions, random)
        self._rule = StopRule(briefing, self.posterior)
        self._explorer, self._surveyor = Explorer(briefing), Surveyor(briefing, random)
        self._centre = np.full(2, np.inf)
        self._scout: str | None = None
        self._waited_steps = 0

    def steer(self, picture: Picture, assignment: Assignment) -> Floats:
        """The goals to send. This is all that `dhp` changes."""
        return assignment.goals

    def decide(self, picture: Picture) -> Decision:
        status = self._rule.judge(picture)
        if status.binding:
            return status.decision
        return status.decision._replace(goals=self.steer(picture, self._assign(picture, status)))

    def _assign(self, picture: Picture, status: SearchStatus) -> Assignment:
        briefing, posterior, count = self.briefing, self.posterior, len(picture.robots)
        centre, ranges = status.summary.target.place, status.ranges
        near = ranges < briefing.stop_radius + briefing.stride + briefing.separation
        weights, scouting = np.tile(posterior.weights, (count, 1)), np.zeros(count, bool)
        goals = np.where(near[:, None], status.parking, centre)
        assignment = Assignment(weights, scouting, goals, near, status.doubt, status.summary.error)
        if status.doubt > LOST and (len(posterior.weights) > MANY or posterior.absence > LOST):
            goals[:], weights[:] = self._explorer.spread(picture, posterior.targets, posterior.weights)
            scouting[:], near[:] = True, False
            return assignment

        self._waited_steps += bool(near.any() and not status.sure)
        leader, scout = ranges.argmin(), self._choose_scout(picture, status, near)
        if not status.sure and self._waited_steps > WAITING_STEPS:
            reach = max(posterior.altitude, briefing.stop_radius, plateau_radius(centre, posterior.samples))
            near |= ranges < 2 * reach
            goals[near] = self._surveyor.goals(picture, centre, reach)[near]
        elif not status.sure and near[leader] and scout is None:
            east, north = picture.positions[leader] - centre
            bearing_rad = math.atan2(north, east) + 0.8  # a circuit of the peak sharpens the estimate
            circuit = 0.7 * briefing.stop_radius * np.array([math.cos(bearing_rad), math.sin(bearing_rad)])
            goals[leader] = centre if status.doubt > 1 - briefing.confidence else centre + circuit
        if scout is not None:
            rivals = status.summary.rivals
            weights[scout], goals[scout] = rivals / rivals.sum(), densest(posterior.targets, rivals)
            scouting[scout], near[scout] = True, False
        return assignment

    def _choose_scout(self, picture: Picture, status: SearchStatus, near: Bools) -> int | None:
        """Send out or recall the scout. Returns its row."""
        briefing, allowed = self.briefing, 1 - self.briefing.confidence
        centre, rivals = status.summary.target.place, status.summary.rivals
        moved, self._centre = math.dist(centre, self._centre) > RIVAL_RADII * briefing.stop_radius, centre
        if (
            moved
            or status.doubt <= RECALL_SHARE * allowed
            or not rivals.any()
            or self._scout not in picture.robots
        ):
            self._scout = None
        arrived = status.ranges.min() < ARRIVED_RADII * briefing.stop_radius + briefing.separation
        waited = self._waited_steps > WAITING_STEPS and near.any()
        if self._scout is None and (arrived or waited) and status.doubt > allowed and rivals.any():
            ways = np.hypot(*(picture.positions - densest(self.posterior.targets, rivals)).T)
            self._scout = picture.robots[np.where(near, ways, np.inf).argmin()]
        return None if self._scout is None else picture.robots.index(self._scout)
