"""New hypotheses from old ones: a source is moved, mirrored, dropped, replaced or added."""

import math

import numpy as np
from numpy.random import Generator

from coop_search.core.arrays import Bools, Floats
from coop_search.core.compiled import compiled
from coop_search.sources.estimator.hypotheses import (
    Hypotheses,
    Prior,
    add_source,
    clamp,
    each_source,
    put_strongest_first,
    remove_source,
    row_of,
    sources_in,
)
from coop_search.sources.estimator.laplace import CELLS, FIT_STEPS
from coop_search.sources.estimator.least_squares import fit_each
from coop_search.sources.estimator.weighting import Weighted

NEIGHBOUR_SHARE = 0.4  # of new hypotheses, which only move the target to a cell nearby
REFITTED_SHARE = 0.4  # which may leave the cell that they have come to
HIDING_SHARE = 0.3  # of the others, which ask whether a stronger source could have gone unnoticed
ALL_SOURCES = -1


class Variation:
    """Turns copies of hypotheses, at most so many at a time, into new ones."""

    def __init__(self, prior: Prior, most: int, random: Generator) -> None:
        self._random = random
        self._priors = prior.repeated(most)
        self._loose = loose = prior.repeated(most)  # lets another source take over as the strongest
        each_source(loose.low)["log_strength"][:, 1:] -= 2
        each_source(loose.high)["log_strength"][:, 1:] = 3.0
        each_source(loose.stiffness)["log_strength"][:, 1:] *= 0.03

    def vary(self, hypotheses: Hypotheses, samples: Weighted) -> None:
        """In place. The first is only let out of its cell."""
        priors = self._priors
        reshaped, refitted = _perturb(hypotheses, samples, priors, self._random)
        fit_each(hypotheses, samples, self._loose, FIT_STEPS * reshaped)
        _tidy(hypotheses, priors, reshaped)
        fit_each(hypotheses, samples, priors, FIT_STEPS * refitted)


@compiled
def _perturb(
    hypotheses: Hypotheses, samples: Weighted, priors: Prior, random: Generator
) -> tuple[Bools, Bools]:
    """Returns which have other sources now, and which are to be refitted."""
    counts = hypotheses.counts
    reshaped, refitted = np.zeros(len(counts), np.bool_), np.ones(len(counts), np.bool_)
    for row in range(1, len(counts)):
        parameters = hypotheses.parameters[row]
        if random.random() < NEIGHBOUR_SHARE:
            target = sources_in(parameters)[0]
            target.x += (4 * random.random() - 2) / CELLS
            target.y += (4 * random.random() - 2) / CELLS
        elif random.random() < HIDING_SHARE and counts[row] < len(sources_in(parameters)):
            counts[row] = _hide(counts[row], parameters, samples, priors.high[row], random)
            refitted[row] = False
            continue
        else:
            counts[row] = _reshape(counts[row], parameters, samples, priors.high[row], random)
            reshaped[row] = True
        refitted[row] = random.random() < REFITTED_SHARE
    return reshaped, refitted


@compiled
def _hide(count: int, parameters: Floats, samples: Weighted, highest: Floats, random: Generator) -> int:
    """Add a stronger source at whichever of two places is farther from all samples. Returns the new count."""
    corner, x, y, widest = sources_in(highest)[0], 0.0, 0.0, -1.0
    for _ in range(2):
        try_x, try_y, gap = random.random() * corner.x, random.random() * corner.y, math.inf
        for i in range(len(samples.x)):
            gap = min(gap, (samples.x[i] - try_x) ** 2 + (samples.y[i] - try_y) ** 2)
        if gap > widest:
            x, y, widest = try_x, try_y, gap
    count = add_source(count, parameters, x, y, 1.0)
    put_strongest_first(count, parameters)
    return count


@compiled
def _reshape(count: int, parameters: Floats, samples: Weighted, highest: Floats, random: Generator) -> int:
    """Mirror, drop, replace or add a source. Returns the new count."""
    sources, corner, kind = sources_in(parameters), sources_in(highest)[0], random.random()
    x, y = random.random() * corner.x, random.random() * corner.y
    if kind < 0.15:
        _mirror(count, parameters, samples, random)
        return count
    if count > 1 and (kind < 0.65 or count == len(sources)):
        count = remove_source(count, parameters, int(random.random() * count))
        put_strongest_first(count, parameters)
        if kind < 0.35:
            return count
    if count == len(sources):
        sources[0].x, sources[0].y = x, y
    elif random.random() < 0.3:
        split = sources[int(random.random() * count)]  # which may be two sources close together
        x, y = 0.8 * split.x + 0.2 * x, 0.8 * split.y + 0.2 * y
        count = add_source(count, parameters, x, y, split.log_strength - 1)
    else:
        count = add_source(count, parameters, x, y, 2.5 * random.random() - 1.5)
    put_strongest_first(count, parameters)
    return count


@compiled
def _mirror(count: int, parameters: Floats, samples: Weighted, random: Generator) -> None:
    """Mirror one source or all in the line through two samples: a straight path cannot tell the two apart."""
    i, j = int(random.random() * len(samples.x)), int(random.random() * len(samples.x))
    line_rad = math.atan2(samples.y[j] - samples.y[i], samples.x[j] - samples.x[i])
    east, north = math.cos(line_rad), math.sin(line_rad)
    chosen = int(random.random() * count) if random.random() < 0.7 else ALL_SOURCES
    for index in range(count):
        if chosen in (ALL_SOURCES, index):
            source = sources_in(parameters)[index]
            across = 2 * ((source.y - samples.y[i]) * east - (source.x - samples.x[i]) * north)
            source.x += across * north
            source.y -= across * east


@compiled
def _tidy(hypotheses: Hypotheses, priors: Prior, reshaped: Bools) -> None:
    """Drop the sources that a loose fit has made far too weak, and bring all within bounds."""
    counts = hypotheses.counts
    for row in range(len(counts)):
        parameters, weakest = hypotheses.parameters[row], sources_in(priors.low[row])
        if reshaped[row]:
            put_strongest_first(counts[row], parameters)
            for index in range(counts[row] - 1, 0, -1):
                if sources_in(parameters)[index].log_strength < weakest[index].log_strength - 1:
                    counts[row] = remove_source(counts[row], parameters, index)
        clamp(counts[row], parameters, row_of(priors, row))
