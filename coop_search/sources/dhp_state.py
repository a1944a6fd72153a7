"""The state that `dhp` observes: one robot's view of the team's belief.

It is given in the robot's own frame. The x axis is the pull, the mean direction to the target over the
hypotheses. The y axis points to the side where a reading would tell more, so mirror images are one state.
Points are complex numbers here, so that a change of frame is a product.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.sources.bayes import Errand
from coop_search.sources.hypotheses import cells_of
from coop_search.sources.light_model import misfit_and_gain, shine
from coop_search.sources.posterior import Posterior
from coop_search.sources.strategy import Picture

Points = NDArray[np.complex128]

PROBES = 6  # places round the robot at which the worth of a reading is judged
RING = np.exp(2j * np.pi * np.arange(PROBES) / PROBES)
PROBE_DISTANCE = 0.08
TRAIL_REACH = 0.08
PULL_MEMORY = 0.6  # the hypotheses are a sample, so each step's pull is averaged with the last


class Part(IntEnum):
    """The parts of the state, each of about unit size."""

    AGREEMENT = 0  # the length of the pull: 1 if all hypotheses lie one way
    RANGE = 1  # mean distance to the target
    ENTROPY = 2  # of the target's cell
    DOUBT = 3
    ERROR = 4
    GOAL_AHEAD = 5  # the direction in which `bayes` would drive
    GOAL_ASIDE = 6
    TRAIL_AHEAD = 7  # where the readings nearby were taken
    TRAIL_ASIDE = 8
    WORTH_AHEAD = 9  # of a reading at the probes: its Fourier terms round the robot, then its mean
    WORTH_ASIDE = 10
    WORTH_ALONG = 11
    WORTH_DIAGONAL = 12
    WORTH = 13
    SCOUT = 14  # this part and the rest are the robot's circumstances, which its next step does not change
    LEADER = 15  # 1 for the robot nearest to the target
    TEAM_SHARE = 16
    NOISE = 17


class View(NamedTuple):
    """A row for each robot."""

    states: Floats
    axes: Points  # the direction of x
    sides: Floats  # 1 or -1 as y points left or right


def as_points(rows: Floats) -> Points:
    return rows[:, 0] + 1j * rows[:, 1]


def direction(offsets: Points) -> Points:
    return offsets / (abs(offsets) + 1e-12)


@compiled
def _worths(
    models: Floats, weights: Floats, samples: Floats, directions: Points, probes: Points, noise: float
) -> Floats:
    """How much one reading at each robot's probes would tell of the direction to the target.

    This is the spread in that direction which the reading's regression on the hypotheses would explain.
    """
    places = np.vstack((probes.ravel().real, probes.ravel().imag))
    light, scratch = np.empty(probes.size), np.empty(samples.shape[1])
    means, squares, products = np.zeros(probes.shape), np.zeros(probes.shape), np.zeros_like(probes)
    pulls = np.zeros_like(probes)
    for m in range(len(models)):
        if weights[m] < 1e-6:
            continue
        gain = misfit_and_gain(models[m], samples, scratch)[1]
        shine(models[m], places, light)
        for robot in range(len(probes)):
            for probe in range(PROBES):
                level = math.log(gain * light[PROBES * robot + probe])
                means[robot, probe] += weights[m] * level
                squares[robot, probe] += weights[m] * level * level
                products[robot, probe] += weights[m] * level * directions[robot, m]
                pulls[robot, probe] += weights[m] * directions[robot, m]
    return np.abs(products - means * pulls) / np.sqrt(np.maximum(squares - means**2, 0.0) + noise**2)


class Observer:
    def __init__(self, posterior: Posterior) -> None:
        self._posterior = posterior
        self._pulls: dict[tuple[str, bool], complex] = {}  # by robot, and whether it scouts

    def observe(self, picture: Picture, errand: Errand) -> View:
        posterior, here = self._posterior, as_points(picture.positions)
        offsets = as_points(posterior.targets) - here[:, None]
        directions = offsets / np.sqrt(abs(offsets) ** 2 + posterior.variances + 1e-24)
        pulls = self._steady(picture, errand, (errand.weights * directions).sum(1))
        axes = np.exp(1j * np.angle(pulls))
        ranges = (errand.weights * abs(offsets)).sum(1)

        probes = here[:, None] + PROBE_DISTANCE * axes[:, None] * RING
        worths = _worths(
            posterior.models, posterior.weights, posterior.samples, directions, probes, posterior.noise
        )
        samples = (as_points(posterior.samples.T) - here[:, None]) / TRAIL_REACH
        nearness = np.exp(-0.5 * abs(samples) ** 2)
        trails = (nearness * samples).sum(1) / (nearness.sum(1) + 1e-9)
        goals = direction(as_points(errand.goals) - here)
        vectors = np.column_stack([goals / axes, trails / axes, 2 * worths @ RING, 2 * worths @ RING**2])
        sides = np.where(vectors[:, 2].imag < 0, -1.0, 1.0)
        vectors.imag *= sides[:, None]

        shares = np.bincount(cells_of(posterior.models), posterior.weights) + 1e-300
        states = np.empty((len(here), len(Part)))
        states[:, Part.AGREEMENT] = abs(pulls)
        states[:, Part.RANGE] = 2 * ranges
        states[:, Part.ENTROPY] = -shares @ np.log(shares) / 3
        states[:, Part.DOUBT] = errand.doubt
        states[:, Part.ERROR] = min(20 * errand.error, 2)
        states[:, Part.GOAL_AHEAD : Part.WORTH] = vectors.view(float)
        states[:, Part.WORTH] = 3 * worths.mean(1)
        states[:, Part.SCOUT] = errand.scouting
        states[:, Part.LEADER] = np.arange(len(here)) == ranges.argmin()
        states[:, Part.TEAM_SHARE] = 1 / len(here)
        states[:, Part.NOISE] = min(math.sqrt(posterior.noise / 0.05), 1.5)
        return View(states, axes, sides)

    def _steady(self, picture: Picture, errand: Errand, pulls: Points) -> Points:
        keys = list(zip(picture.robots, errand.scouting.tolist(), strict=True))
        last = np.array([self._pulls.get(key, pull) for key, pull in zip(keys, pulls, strict=True)])
        memory = PULL_MEMORY * min(self._posterior.noise / 0.02, 1)
        pulls = memory * last + (1 - memory) * pulls
        self._pulls = dict(zip(keys, pulls, strict=True))
        return pulls
