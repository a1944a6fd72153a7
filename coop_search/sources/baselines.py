"""Searchers that steer without a model of the field."""

from abc import abstractmethod

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.estimator.choice import posterior_for
from coop_search.sources.gathering import gather
from coop_search.sources.stop_rule import StopRule
from coop_search.sources.strategy import Decision, Estimate, Picture, SourceStrategy

RECORD_GAIN = 1.02  # a reading must beat the record by this factor to count as progress
GATHER_SHARE = 0.4  # of the stop radius


def in_levels(briefing: SourceBriefing, picture: Picture) -> Picture:
    """The same picture with levels, which are above 0, for its readings."""
    field = briefing.field
    latest = [np.flatnonzero(picture.sensors == briefing.robots.index(robot))[-1] for robot in picture.robots]
    return picture._replace(
        levels=field.levels(*field.poolable(picture.levels, picture.exposures_s[latest])),
        readings=field.levels(*field.poolable(picture.readings, picture.exposures_s)),
    )


def strides(briefing: SourceBriefing, picture: Picture, headings_rad: Floats) -> Floats:
    """Goals one step ahead."""
    return picture.positions + briefing.stride * np.column_stack([np.cos(headings_rad), np.sin(headings_rad)])


class Roaming(SourceStrategy):
    """Steers in its own way until the estimator is sure, and then stops by the same rule as `bayes`."""

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        super().__init__(briefing, random)
        self._rule = StopRule(briefing, posterior_for(briefing.assumptions, random))

    @abstractmethod
    def roam(self, picture: Picture) -> Floats:
        """Each robot's goal."""

    def decide(self, picture: Picture) -> Decision:
        status = self._rule.judge(picture)
        if status.binding or status.sure:
            return status.decision
        return status.decision._replace(goals=self.roam(picture))


class RandomWalk(Roaming):
    """Each robot drives to one random place after another."""

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        super().__init__(briefing, random)
        self._waypoints = {robot: self._anywhere() for robot in briefing.robots}

    def roam(self, picture: Picture) -> Floats:
        for robot, position in zip(picture.robots, picture.positions, strict=True):
            if (
                np.hypot(*(self._waypoints[robot] - position))
                < self.briefing.stride + self.briefing.stop_radius
            ):
                self._waypoints[robot] = self._anywhere()
        return np.array([self._waypoints[robot] for robot in picture.robots])

    def _anywhere(self) -> Floats:
        return self.briefing.to_sides(self.briefing.random_places_m(self.random, 1)[0])


class GradientAscent(SourceStrategy):
    """Each robot climbs the plane that fits the logarithm of the team's readings round it.

    Once the brightest reading stops improving, the team gathers where it was taken.
    """

    patience = 0.2  # how far the robots drive on after the last record
    reach = 0.04  # of the Gaussian that weights the readings
    dither_rad = 0.4  # readings along a straight line say nothing of the slope across it

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        super().__init__(briefing, random)
        self._record = 0.0
        self._since_record = 0.0
        self._meeting_place: Floats | None = None

    def decide(self, picture: Picture) -> Decision:
        if self._meeting_place is None:
            picture = in_levels(self.briefing, picture)
            self._since_record += self.briefing.stride
            if picture.levels.max() > RECORD_GAIN * self._record:
                self._record, self._since_record = picture.levels.max(), 0.0
            if self._since_record <= self.patience:
                return Decision(strides(self.briefing, picture, self._headings_rad(picture)))
            bright = picture.readings >= picture.readings.max() * (1 - 2 * self.briefing.noise)
            near = np.hypot(*(picture.places - picture.places[picture.readings.argmax()]).T) < 0.1
            self._meeting_place = picture.places[bright & near].mean(0)
        radius = GATHER_SHARE * self.briefing.stop_radius
        goals, there = gather(self.briefing, picture.positions, self._meeting_place, radius)
        return Decision(goals, there, (Estimate(*self._meeting_place),))

    def _headings_rad(self, picture: Picture) -> Floats:
        offsets = (picture.places - picture.positions[:, None]) / max(self.reach, self.briefing.stride)
        terms = np.dstack([offsets, np.ones(offsets.shape[:2])])
        weighted = terms.transpose(0, 2, 1) * np.exp(-0.5 * (offsets**2).sum(-1))[:, None]
        ridge = np.diag([1.0, 1.0, 1e-6]) * (1e-6 + 10 * self.briefing.noise**2)
        logs = np.log(picture.readings / picture.levels[:, None])
        slopes = np.linalg.solve(weighted @ terms + ridge, weighted @ logs[..., None])[:, :2, 0]
        slopes += 1e-6 * self.random.standard_normal(slopes.shape)
        return np.arctan2(slopes[:, 1], slopes[:, 0]) + self.random.normal(0, self.dither_rad, len(slopes))
