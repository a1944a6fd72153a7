"""What a kind of field must answer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.models.fields.hypotheses import Fits, Hypotheses, Prior
from coop_search.models.fields.samples import SampleGrid, Samples


class Sources(NamedTuple):
    """Point sources at one height above the ground. The first is the target."""

    positions_m: Floats
    strengths: Floats
    altitude_m: float


@dataclass(frozen=True)
class Field(ABC):
    """A law that ties readings to sources. The world measures by it, and the estimator fits by it.

    A hypothesis's cost is -2 noise^2 times the log of its posterior density, up to a constant.
    """

    quantity: ClassVar[str]  # what a reading is, for legends

    noise: float

    @abstractmethod
    def expected(self, sources: Sources, points_m: Floats) -> Floats:
        """The reading without noise, at points of shape (..., 2)."""

    @abstractmethod
    def measure(self, sources: Sources, points_m: Floats, random: np.random.Generator) -> Floats:
        """One reading at each point."""

    @abstractmethod
    def sample_grid(self) -> SampleGrid:
        """An empty store of readings, for the methods below."""

    @abstractmethod
    def fit(
        self, hypotheses: Hypotheses, samples: Samples, priors: Prior, steps: Ints, tolerance: float
    ) -> Fits:
        """Lower each hypothesis's cost in place, for its `steps` or until a step gains under `tolerance`.

        A hypothesis with 0 steps is left alone.
        """

    @abstractmethod
    def gains(self, hypotheses: Hypotheses, samples: Samples) -> Floats:
        """For each hypothesis, the factor on its strengths that best fits the samples."""

    @abstractmethod
    def predict(self, hypotheses: Hypotheses, samples: Samples, x: Floats, y: Floats) -> Floats:
        """The expected readings at those gains, as [hypothesis, place]."""
