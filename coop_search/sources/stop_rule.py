"""When a team that keeps a posterior may stop, and what it then claims."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.coverage import Coverage, plateau_radius, unvisited_rim, unvisited_round
from coop_search.sources.estimator.posterior import Posterior
from coop_search.sources.estimator.summary import RIVAL_RADII, Source, Summary, summarise
from coop_search.sources.gathering import assign, gather, travel
from coop_search.sources.messages import Verdict
from coop_search.sources.strategy import Decision, Estimate, Picture

# Multiples of the estimate's RMS error, against the stop radius
SHARP_ERRORS, PARKING_ERRORS, CLEAR_ERRORS = 2.2, 3.6, 4.0
ABSENCE, ABSENCE_STEPS = 0.95, 10  # no source is claimed once it is so likely, on average over so long
CHECKING_STEPS = 60  # after which a side that cannot be reached is skipped
FINE_GAP, COARSE_GAP = 0.15, 0.27  # the farthest that a place may be from a reading, in a covered area
CROWD = 5  # so many sources can stand in for a stronger one that is far from all readings
LIKELY = 0.01  # of the best hypothesis's weight
SPARE_STEPS = 15
NOWHERE = np.empty((0, 2))


class SearchStatus(NamedTuple):
    """What the stop rule makes of one step's picture."""

    summary: Summary
    doubt: float  # the chance that the target is not at the estimate, smoothed
    sure: bool  # of the place, and sharply
    ranges: Floats  # from each robot to the estimate, by route
    parking: Floats  # where each robot is to stop
    decision: Decision  # its goals are the rule's own if `binding`, and else the strategy's to choose
    binding: bool


class StopRule:
    """The team claims a place once it is sure of it, has taken readings there, and has gathered.

    If the model does not fit, or has very many sources or none, the team first covers the area. It stops
    without a claim at a peak of the readings that is wider than the stop radius, and when time runs out.
    """

    def __init__(self, briefing: SourceBriefing, posterior: Posterior) -> None:
        self._briefing, self._posterior = briefing, posterior
        self._coverage = Coverage(briefing)
        self._centre = np.full(2, np.inf)
        self._doubt = 1.0
        self._absence = 0.0
        self._checking_steps = 0

    def judge(self, picture: Picture) -> SearchStatus:
        briefing, posterior, radius = self._briefing, self._posterior, self._briefing.stop_radius
        posterior.update(picture.log)
        self._coverage.update(picture.places)
        summary = summarise(posterior)
        centre, error = summary.target.place, summary.error if posterior.fits else radius / CLEAR_ERRORS
        self._weigh_doubt(summary)
        self._absence += (posterior.absence - self._absence) / ABSENCE_STEPS
        absent = min(self._absence, posterior.absence) >= ABSENCE
        sharp = SHARP_ERRORS * error < radius and (summary.core_radius <= radius or not posterior.fits)
        sure = posterior.settled and self._doubt <= 1 - briefing.confidence and sharp

        ranges = travel(briefing, picture.positions, centre)
        parking, parked = np.tile(centre, (len(ranges), 1)), False
        if ranges.min() < 2 * radius + briefing.stride:  # parking among walls is costly to plan
            parking, parked = gather(briefing, picture.positions, centre, radius - PARKING_ERRORS * error)
        late = (picture.steps_left - SPARE_STEPS) * briefing.stride < 1.2 * ranges.max()
        visits = self._coverage.gaps(FINE_GAP) if absent or not posterior.fits else NOWHERE
        if sure and not len(visits) and self._fewest_sources() >= CROWD:
            visits = self._coverage.gaps(COARSE_GAP)
        if sure and not len(visits):
            visits = self._unchecked(centre, error, ranges)
        goals = parking.copy()
        if len(visits) and not late:
            robots, chosen = assign(picture.positions, visits, briefing)
            goals[robots] = visits[chosen]

        done = not len(visits) and (absent or (sure and parked))
        last = picture.steps_left <= briefing.delay_steps + 1 and ranges.max() <= radius
        verdict, sources = Verdict.UNSURE, (summary.target, *summary.others)
        if done and absent:
            verdict = Verdict.NONE
        elif done and (posterior.fits or summary.target.radius <= radius):
            verdict = Verdict.FOUND
        estimates = () if absent else tuple(map(self._estimate, sources))
        decision = Decision(goals, bool(done or last), estimates, verdict, posterior.fits)
        return SearchStatus(
            summary, self._doubt, sure, ranges, parking, decision, done or late or len(visits) > 0
        )

    def _weigh_doubt(self, summary: Summary) -> None:
        posterior, centre = self._posterior, summary.target.place
        doubt = 1 - (1 - posterior.absence) * (1 - summary.rivals.sum() * posterior.fits)
        if math.dist(centre, self._centre) > RIVAL_RADII * self._briefing.stop_radius:
            self._doubt, self._checking_steps = max(doubt, 0.2), 0
        self._centre, self._doubt = centre, (self._doubt + doubt) / 2

    def _fewest_sources(self) -> int:
        """That any likely hypothesis needs."""
        weights, strengths = self._posterior.weights, self._posterior.layouts.strengths
        return int(np.count_nonzero(strengths[weights > LIKELY * weights.max()], axis=1).min())

    def _unchecked(self, centre: Floats, error: float, ranges: Floats) -> Floats:
        """A place needs readings on every side, unless it is in the open and known very sharply.

        If the sensors saturate there, it first needs readings round the rim of that plateau.
        """
        briefing, samples = self._briefing, self._posterior.samples
        if self._checking_steps >= CHECKING_STEPS:
            return NOWHERE
        radius = plateau_radius(centre, samples)
        places = unvisited_rim(briefing, centre, radius, samples) if radius else NOWHERE
        if not len(places) and (briefing.floor or CLEAR_ERRORS * error >= briefing.stop_radius):
            places = unvisited_round(briefing, centre, np.column_stack([samples.x, samples.y]))
        self._checking_steps += len(places) > 0 and ranges.min() < 2 * briefing.stop_radius + radius
        return places

    def _estimate(self, source: Source) -> Estimate:
        x, y = source.place
        return Estimate(x, y, source.strength / self._briefing.side_m**2, source.radius, source.probability)
