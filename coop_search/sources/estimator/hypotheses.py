"""Hypotheses about lamps in the open, in the form that least squares works on.

A hypothesis has a count of sources and a vector of parameters: three that all sources share, and then the
sources, which `sources_in` names. Strengths and the background are relative to the first source.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.models.fields.field import Range

SOURCE = np.dtype([("x", float), ("y", float), ("log_strength", float)])
SOURCE_SIZE = SOURCE.itemsize // np.dtype(float).itemsize

# Places in the vector. The background is BACKGROUND_UNIT (e^parameter - 1), so that it can be 0 or vast.
LOG_ALTITUDE, FALLOFF, BACKGROUND, FIRST_X, FIRST_Y, FIRST_LOG_STRENGTH = range(6)
BACKGROUND_UNIT = 0.3


def each_source(parameters: Floats) -> Any:
    """A view of many vectors' sources, as [..., source], with the fields of SOURCE."""
    return parameters[..., FIRST_X:].view(SOURCE)


class Hypotheses(NamedTuple):
    """A row for each hypothesis. Sources past its count are unused."""

    counts: Ints
    parameters: Floats

    @property
    def targets(self) -> Floats:
        """Where each has its first source."""
        return self.parameters[:, FIRST_X : FIRST_Y + 1]

    def take(self, rows: Ints | slice) -> "Hypotheses":
        return Hypotheses(self.counts[rows], self.parameters[rows])

    def joined(self, others: "Hypotheses") -> "Hypotheses":
        return Hypotheses(
            np.concatenate([self.counts, others.counts]), np.vstack([self.parameters, others.parameters])
        )


class Prior(NamedTuple):
    """Each parameter's bounds, and a Gaussian prior that adds `stiffness` (value - `mean`)^2 to the cost.

    The four have the shape of the parameters: one vector, or a row for each hypothesis.
    """

    low: Floats
    high: Floats
    mean: Floats
    stiffness: Floats

    @classmethod
    def uniform(
        cls,
        extent: tuple[float, float],
        altitudes: Range,
        ratios: Range,
        max_sources: int,
        falloffs: Range = (2, 2),
        backgrounds: Range = (0, 0),
    ) -> "Prior":
        """`ratios` bounds the strength of each source but the first. The defaults are the paper's law."""
        source = [(0, extent[0]), (0, extent[1]), np.log(ratios)]
        low, high = np.array([np.log(altitudes), falloffs, backgrounds, *source * max_sources]).T.copy()
        low[FIRST_LOG_STRENGTH] = high[FIRST_LOG_STRENGTH] = 0
        return cls(low, high, (low + high) / 2, np.zeros_like(low))

    def repeated(self, rows: int) -> "Prior":
        return Prior(*np.array(self)[:, None].repeat(rows, axis=1))

    def sample(self, counts: Ints, random: np.random.Generator) -> Hypotheses:
        """Uniformly within the bounds."""
        return Hypotheses(counts, random.uniform(self.low, self.high, (len(counts), len(self.low))))


class Fits(NamedTuple):
    """For each hypothesis, its least cost, and half of the cost's curvature and slope there."""

    costs: Floats
    log_scales: Floats  # of the factor on its levels that best fits the samples
    curvatures: Floats
    slopes: Floats


@compiled
def sources_in(parameters: Floats) -> Any:
    """A view of one vector's sources, with the fields of SOURCE."""
    return parameters[FIRST_X:].view(SOURCE)


@compiled
def size_of(count: int) -> int:
    """How many parameters so many sources have."""
    return FIRST_X + SOURCE_SIZE * count


@compiled
def row_of(priors: Prior, row: int) -> Prior:
    return Prior(priors.low[row], priors.high[row], priors.mean[row], priors.stiffness[row])


@compiled
def clamp(count: int, parameters: Floats, prior: Prior) -> None:
    for i in range(size_of(count)):
        parameters[i] = min(max(parameters[i], prior.low[i]), prior.high[i])


@compiled
def is_pinned(value: float, low: float, high: float, slope: float) -> bool:
    """Whether a parameter is fixed, or the slope presses it against its bound."""
    return low == high or value == (low if slope > 0 else high)


@compiled
def put_strongest_first(count: int, parameters: Floats) -> None:
    """Make the strongest source the first, with a strength of 1."""
    sources = sources_in(parameters)
    first = top = sources[0]
    for index in range(1, count):
        if sources[index].log_strength > top.log_strength:
            top = sources[index]
    first.x, top.x = top.x, first.x
    first.y, top.y = top.y, first.y
    first.log_strength, top.log_strength = top.log_strength, first.log_strength
    level = first.log_strength
    for index in range(count):
        sources[index].log_strength -= level
    parameters[BACKGROUND] = math.log1p(math.expm1(parameters[BACKGROUND]) * math.exp(-level))


@compiled
def add_source(count: int, parameters: Floats, x: float, y: float, log_strength: float) -> int:
    """Returns the new count."""
    added = sources_in(parameters)[count]
    added.x, added.y, added.log_strength = x, y, log_strength
    return count + 1


@compiled
def remove_source(count: int, parameters: Floats, index: int) -> int:
    """The last source takes its place. Returns the new count."""
    sources = sources_in(parameters)
    sources[index] = sources[count - 1]
    return count - 1
