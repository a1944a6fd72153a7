"""What a source strategy is. All its lengths are in sides, so that it suits an area of any size."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.strategy_settings import StrategySettings
from coop_search.sources.briefing import SourceBriefing


class Picture(NamedTuple):
    """The common operating picture. A robot that has long been silent is left out."""

    robots: tuple[str, ...]
    positions: Floats  # a row of x and y for each robot
    levels: Floats  # each robot's latest reading
    places: Floats  # where every reading so far was taken; later pictures only add rows
    readings: Floats  # all above 0
    steps_left: int


class Estimate(NamedTuple):
    """Where a strategy believes a source is."""

    x: float
    y: float
    intensity: float = 0.0  # 0 if unknown
    radius: float = 0.0  # holds the source with 95% probability; 0 if unknown


class Decision(NamedTuple):
    """A strategy's answer to one picture."""

    goals: Floats  # a row for each robot of the picture, which drives up to `briefing.stride` towards it
    finished: bool = False
    estimates: tuple[Estimate, ...] = ()  # the target first


class SourceStrategy(ABC):
    """Made once a run, and asked for a decision at every step."""

    settings_type: ClassVar[type[StrategySettings] | None] = None  # the section that it declares, if any

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator, settings: Any = None) -> None:
        self.briefing, self.random, self.settings = briefing, random, settings

    @abstractmethod
    def decide(self, picture: Picture) -> Decision:
        """Where each robot goes next, or that the search is over."""
