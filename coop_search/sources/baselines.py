"""Searchers that keep no model of the field, and the stop rule that they share."""

from abc import abstractmethod

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.gathering import gather
from coop_search.sources.strategy import Decision, Estimate, Picture, SourceStrategy

RECORD_GAIN = 1.02  # a reading must beat the record by this factor to count as progress
GATHER_SHARE = 0.4  # of the stop radius


class ModelFreeSearch(SourceStrategy):
    """Roams until the brightest reading stops improving, then gathers where it was brightest."""

    patience = 0.3  # how far the robots drive on after the last record

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        super().__init__(briefing, random)
        self._record = 0.0
        self._since_record = 0.0
        self._meeting_place: Floats | None = None

    @abstractmethod
    def headings_rad(self, picture: Picture) -> Floats:
        """The direction of each robot's next step."""

    def decide(self, picture: Picture) -> Decision:
        if self._meeting_place is None:
            self._since_record += self.briefing.stride
            if picture.levels.max() > RECORD_GAIN * self._record:
                self._record, self._since_record = picture.levels.max(), 0.0
            if self._since_record <= self.patience:
                headings_rad = self.headings_rad(picture)
                steps = self.briefing.stride * np.column_stack([np.cos(headings_rad), np.sin(headings_rad)])
                return Decision(picture.positions + steps)
            bright = picture.readings >= picture.readings.max() * (1 - 2 * self.briefing.noise)
            near = np.hypot(*(picture.places - picture.places[picture.readings.argmax()]).T) < 0.1
            self._meeting_place = picture.places[bright & near].mean(0)
        radius = GATHER_SHARE * self.briefing.stop_radius
        goals, there = gather(self.briefing, picture.positions, self._meeting_place, radius)
        return Decision(goals, there, (Estimate(*self._meeting_place),))


class RandomWalk(ModelFreeSearch):
    """Each robot drives to one random place after another."""

    patience = 2.0

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        super().__init__(briefing, random)
        self._waypoints = dict(zip(briefing.robots, self._anywhere(len(briefing.robots)), strict=True))

    def headings_rad(self, picture: Picture) -> Floats:
        for robot, position in zip(picture.robots, picture.positions, strict=True):
            if (
                np.hypot(*(self._waypoints[robot] - position))
                < self.briefing.stride + self.briefing.stop_radius
            ):
                self._waypoints[robot] = self._anywhere(1)[0]
        east, north = (np.array([self._waypoints[robot] for robot in picture.robots]) - picture.positions).T
        return np.arctan2(north, east)

    def _anywhere(self, count: int) -> Floats:
        return self.random.random((count, 2)) * self.briefing.extent


class GradientAscent(ModelFreeSearch):
    """Each robot climbs the plane that fits the logarithm of the team's readings round it."""

    patience = 0.2
    reach = 0.04  # of the Gaussian that weights the readings
    dither_rad = 0.4  # readings along a straight line say nothing of the slope across it

    def headings_rad(self, picture: Picture) -> Floats:
        offsets = (picture.places - picture.positions[:, None]) / max(self.reach, self.briefing.stride)
        terms = np.dstack([offsets, np.ones(offsets.shape[:2])])
        weighted = terms.transpose(0, 2, 1) * np.exp(-0.5 * (offsets**2).sum(-1))[:, None]
        ridge = np.diag([1.0, 1.0, 1e-6]) * (1e-6 + 10 * self.briefing.noise**2)
        logs = np.log(picture.readings / picture.levels[:, None])
        slopes = np.linalg.solve(weighted @ terms + ridge, weighted @ logs[..., None])[:, :2, 0]
        slopes += 1e-6 * self.random.standard_normal(slopes.shape)
        return np.arctan2(slopes[:, 1], slopes[:, 0]) + self.random.normal(0, self.dither_rad, len(slopes))
