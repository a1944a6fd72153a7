"""Samples of light as generalised least squares takes them, with each sensor's gain as a random effect."""

from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Bools, Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.models.fields.samples import Samples

GAIN_SPREAD = 0.1  # that is assumed of the sensors, in logarithms
AMPLE_READINGS = 30  # beyond which a sample is no surer, since the field changes across it


class Weighted(NamedTuple):
    """Samples in order of sensor. The last four have a row for each sensor."""

    x: Floats
    y: Floats
    log_levels: Floats
    roots: Floats  # of the weights: 1 over each one's standard deviation
    saturated: Bools
    shares: Floats  # in its sensor's mean; next to none if saturated
    starts: Ints
    ends: Ints
    shrinkages: Floats  # how much of a sensor's mean error counts as error; the rest is its gain
    votes: Floats  # its share in the mean of all


def weigh(samples: Samples, noise: float, gain_spread: float) -> Weighted:
    samples = samples.take(np.argsort(samples.sensor, kind="stable"))
    weights = 1 / (noise**2 * (1 / samples.exposure + 1 / AMPLE_READINGS))
    sizes = np.bincount(samples.sensor)
    sizes = sizes[sizes > 0]
    ends = sizes.cumsum()
    exact = np.where(samples.saturated, 1e-6, weights)
    totals = np.add.reduceat(exact, ends - sizes)
    votes = 1 / (1 / totals + gain_spread**2)
    return Weighted(
        samples.x,
        samples.y,
        samples.mean,
        np.sqrt(weights),
        samples.saturated,
        exact / totals.repeat(sizes),
        ends - sizes,
        ends,
        np.sqrt(votes / totals),
        votes / votes.sum(),
    )


@compiled
def whiten(errors: Floats, samples: Weighted, means: Floats) -> float:
    """In place, take the best scale and gains out of errors in logarithms, and divide by their deviations.

    It is linear, so it serves their derivatives too. Returns the error that all share. `means` is scratch.
    """
    shared = 0.0
    for sensor in range(len(means)):
        mean = 0.0
        for i in range(np.uint64(samples.starts[sensor]), np.uint64(samples.ends[sensor])):
            mean += samples.shares[i] * errors[i]
        means[sensor] = mean
        shared += samples.votes[sensor] * mean
    for sensor in range(len(means)):
        offset = means[sensor] - samples.shrinkages[sensor] * (means[sensor] - shared)
        for i in range(np.uint64(samples.starts[sensor]), np.uint64(samples.ends[sensor])):
            errors[i] = samples.roots[i] * (errors[i] - offset)
    return shared
