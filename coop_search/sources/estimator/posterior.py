"""What every estimator gives."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from coop_search.core.arrays import Floats, Ints
from coop_search.models.fields.samples import Samples
from coop_search.sources.estimator.assumptions import Assumptions


class Readings(NamedTuple):
    """Every reading so far, each sensor's in the order taken. Later ones only add rows."""

    places: Floats
    values: Floats
    exposures_s: Floats
    sensors: Ints

    def after(self, count: int) -> "Readings":
        return Readings._make(column[count:] for column in self)


class Layouts(NamedTuple):
    """The sources of each hypothesis, as [hypothesis, source], the strongest first."""

    places: Floats
    strengths: Floats  # the level at 1 m; 0 where a hypothesis has fewer sources
    variances: Floats  # the mean squared error of each place within its hypothesis


class Posterior(ABC):
    """The belief about the sources: weighted hypotheses, given that there is a source at all."""

    layouts: Layouts
    weights: Floats
    samples: Samples

    def __init__(self, assumptions: Assumptions) -> None:
        self.assumptions = assumptions
        self.absence = 0.0  # the chance that there is no source
        self.noise = assumptions.field.noise  # of a reading, as a share of it
        self.altitude = assumptions.resolution  # of the sources, as far as it is known
        self.settled = True  # false while the readings are too few, or show that a better hypothesis remains
        self.fits = True  # false once it is clear that no hypothesis explains the readings

    @property
    def targets(self) -> Floats:
        """Where each hypothesis has its strongest source."""
        return self.layouts.places[:, 0]

    @property
    def variances(self) -> Floats:
        return self.layouts.variances[:, 0]

    @abstractmethod
    def update(self, readings: Readings) -> None:
        """Take in those that are new, in a time that does not grow with their number."""

    @abstractmethod
    def predict(self, rows: Ints, points: Floats) -> Floats:
        """The levels that some hypotheses expect, as [hypothesis, point], in any one unit."""
