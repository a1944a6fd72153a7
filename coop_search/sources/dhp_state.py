"""The state that `dhp` observes: one robot's view of the team's belief.

It is given in the robot's own frame. The x axis is the pull, the mean direction to the target over the
hypotheses. The y axis points to the side where a reading would tell more, so mirror images are one state.
"""

import math
from enum import IntEnum

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.sources.bayes import Errand
from coop_search.sources.hypotheses import cells_of
from coop_search.sources.light_model import misfit_and_gain, shine
from coop_search.sources.posterior import Posterior

PROBES = 6  # places round the robot at which the worth of a reading is judged
PROBE_DISTANCE = 0.08
TRAIL_REACH = 0.08


class Part(IntEnum):
    """The parts of the state, each of about unit size."""

    AGREEMENT = 0  # the length of the pull: 1 if all hypotheses lie one way
    RANGE = 1  # mean distance to the target
    ENTROPY = 2  # of the target's cell
    DOUBT = 3
    AIM_AHEAD = 4  # direction to the most probable place
    AIM_ASIDE = 5
    TRAIL_AHEAD = 6  # where the readings nearby were taken
    TRAIL_ASIDE = 7
    WORTH = 8  # of a reading at the probes: its mean, then its Fourier terms round the robot
    WORTH_AHEAD = 9
    WORTH_ASIDE = 10
    WORTH_ALONG = 11
    WORTH_DIAGONAL = 12
    SCOUT = 13  # this part and the rest are the robot's circumstances, which its next step does not change
    LEADER = 14  # 1 for a scout, or the robot nearest to the target if there is none
    TEAM_SHARE = 15
    NOISE = 16


@compiled
def _worths(
    models: Floats, weights: Floats, directions: Floats, probes: Floats, gains: Floats, noise: float
) -> Floats:
    """How much one reading at each probe would tell of the direction to the target.

    This is the spread in that direction which the reading's regression on the hypotheses would explain.
    """
    light, sums = np.empty(PROBES), np.zeros((4, PROBES))
    mean_east = mean_north = 0.0
    for m in range(len(models)):
        shine(models[m], probes, light)
        mean_east += weights[m] * directions[m, 0]
        mean_north += weights[m] * directions[m, 1]
        for p in range(PROBES):
            level = math.log(gains[m] * light[p])
            sums[0, p] += weights[m] * level
            sums[1, p] += weights[m] * level * level
            sums[2, p] += weights[m] * level * directions[m, 0]
            sums[3, p] += weights[m] * level * directions[m, 1]
    for p in range(PROBES):
        covariance = math.hypot(sums[2, p] - sums[0, p] * mean_east, sums[3, p] - sums[0, p] * mean_north)
        light[p] = covariance / math.sqrt(max(sums[1, p] - sums[0, p] ** 2, 0.0) + noise**2)
    return light


@compiled
def _gains(models: Floats, samples: Floats) -> Floats:
    light, gains = np.empty(samples.shape[1]), np.empty(len(models))
    for m in range(len(models)):
        gains[m] = misfit_and_gain(models[m], samples, light)[1]
    return gains


def observe(posterior: Posterior, positions: Floats, errand: Errand) -> tuple[Floats, Floats, Floats]:
    """Each robot's state, the heading of its x axis, and 1 or -1 as its y axis points left or right."""
    # Points are complex numbers here, so that a change of frame is a product.
    here = positions @ (1, 1j)
    offsets = posterior.targets @ (1, 1j) - here[:, None]
    directions = np.exp(1j * np.angle(offsets))
    pulls = (errand.weights * directions).sum(1)
    axes = np.exp(1j * np.angle(pulls))
    ranges = (errand.weights * abs(offsets)).sum(1)

    ring = np.exp(2j * np.pi * np.arange(PROBES) / PROBES)
    probes = here[:, None] + PROBE_DISTANCE * axes[:, None] * ring
    models, gains = posterior.models, _gains(posterior.models, posterior.samples)
    worths = np.array(
        [
            _worths(
                models,
                posterior.weights,
                ways.view(float).reshape(-1, 2),
                np.array([places.real, places.imag]),
                gains,
                posterior.noise,
            )
            for ways, places in zip(directions, probes, strict=True)
        ]
    )
    samples = posterior.samples[0] + 1j * posterior.samples[1] - here[:, None]
    nearness = np.exp(-0.5 * (abs(samples) / TRAIL_REACH) ** 2)
    trails = (nearness * samples).sum(1) / (nearness.sum(1) + 1e-9) / TRAIL_REACH / axes
    aims = np.exp(1j * np.angle(errand.aims @ (1, 1j) - here)) / axes
    vectors = np.column_stack([aims, trails, 2 * worths @ ring, 2 * worths @ ring**2])
    sides = np.where(vectors[:, 2].imag < 0, -1.0, 1.0)
    vectors.imag *= sides[:, None]

    shares = np.bincount(cells_of(models), posterior.weights) + 1e-300
    states = np.empty((len(here), len(Part)))
    states[:, Part.AGREEMENT], states[:, Part.RANGE] = abs(pulls), 2 * ranges
    states[:, Part.ENTROPY], states[:, Part.DOUBT] = -shares @ np.log(shares) / 3, errand.doubt
    states[:, Part.AIM_AHEAD : Part.WORTH] = vectors.view(float)[:, :4]
    states[:, Part.WORTH] = 3 * worths.mean(1)
    states[:, Part.WORTH_AHEAD : Part.SCOUT] = vectors.view(float)[:, 4:]
    states[:, Part.SCOUT] = errand.scouting
    states[:, Part.LEADER] = (
        errand.scouting if errand.scouting.any() else np.arange(len(here)) == ranges.argmin()
    )
    states[:, Part.TEAM_SHARE], states[:, Part.NOISE] = (
        1 / len(here),
        min(math.sqrt(posterior.noise / 0.05), 1.5),
    )
    return states, np.angle(pulls), sides
