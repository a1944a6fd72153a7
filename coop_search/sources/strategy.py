"""What a source strategy is. All its lengths are in sides, so that it suits an area of any size."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.source_briefing import SourceBriefing


class Picture(NamedTuple):
    """The common operating picture. A robot that has long been silent is left out."""

    robots: tuple[str, ...]
    positions: Floats  # a row of x and y for each robot
    levels: Floats  # each robot's latest reading
    places: Floats  # where every reading so far was taken; later pictures only add rows
    readings: Floats  # all above 0
    steps_left: int


class Estimate(NamedTuple):
    x: float
    y: float
    intensity: float = 0.0  # 0 if unknown
    radius: float = 0.0  # holds the source with 95% probability; 0 if unknown


class Decision(NamedTuple):
    goals: Floats  # a row for each robot of the picture, which drives up to `briefing.stride` towards it
    finished: bool = False
    estimates: tuple[Estimate, ...] = ()  # the target first


class SourceStrategy(ABC):
    """Made once a run, and asked for a decision at every step."""

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        self.briefing = briefing
        self.random = random

    @abstractmethod
    def decide(self, picture: Picture) -> Decision:
        """Where each robot goes next, or that the search is over."""
