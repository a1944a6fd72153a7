"""What a source strategy is. All its lengths are in sides, so that it suits an area of any size."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.strategy_settings import StrategySettings
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.estimator.posterior import Readings
from coop_search.sources.messages import Verdict


class Picture(NamedTuple):
    """The common operating picture. A robot that has long been silent is left out."""

    robots: tuple[str, ...]
    positions: Floats  # a row of x and y for each robot
    levels: Floats  # each robot's latest reading
    places: Floats  # where every reading so far was taken; later pictures only add rows
    readings: Floats  # as the sensors gave them: lux, counts or dBm
    steps_left: int
    sensors: Ints  # for each reading, its robot's index in `briefing.robots`
    exposures_s: Floats  # and the live time of counts

    @property
    def log(self) -> Readings:
        """As an estimator takes it."""
        return Readings(self.places, self.readings, self.exposures_s, self.sensors)


class Estimate(NamedTuple):
    """Where a strategy believes a source is."""

    x: float
    y: float
    intensity: float = 0.0  # 0 if unknown
    radius: float = 0.0  # holds the source with 95% probability; 0 if unknown
    probability: float = 0.0  # that there is such a source; 0 if unknown


class Decision(NamedTuple):
    """A strategy's answer to one picture."""

    goals: Floats  # a row for each robot of the picture, which drives up to `briefing.stride` towards it
    finished: bool = False
    estimates: tuple[Estimate, ...] = ()  # the target first
    verdict: str = Verdict.FOUND  # what it claims if it has finished
    fits: bool = True  # false if its model does not explain the readings


class SourceStrategy(ABC):
    """Made once a run, and asked for a decision at every step."""

    settings_type: ClassVar[type[StrategySettings] | None] = None  # the section that it declares, if any

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator, settings: Any = None) -> None:
        self.briefing, self.random, self.settings = briefing, random, settings

    @abstractmethod
    def decide(self, picture: Picture) -> Decision:
        """Where each robot goes next, or that the search is over."""
