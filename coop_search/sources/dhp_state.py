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
from coop_search.sources.bayes import Assignment
from coop_search.sources.estimator.laplace import cells_of
from coop_search.sources.estimator.posterior import Posterior
from coop_search.sources.strategy import Picture

Points = NDArray[np.complex128]

PROBES = 6  # places round the robot at which the worth of a reading is judged
RING = np.exp(2j * np.pi * np.arange(PROBES) / PROBES)
PROBE_DISTANCE = 0.08
TRAIL_REACH = 0.08
LEAST_WEIGHT, MOST_ASKED = 1e-6, 64  # of the hypotheses that are asked what a probe would read
PULL_MEMORY = 0.6  # the hypotheses are a sample, so each step's pull is averaged with the last


class StatePart(IntEnum):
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


class Observation(NamedTuple):
    """A row for each robot."""

    states: Floats
    axes: Points  # the direction of x
    sides: Floats  # 1 or -1 as y points left or right


def as_points(rows: Floats) -> Points:
    return rows[:, 0] + 1j * rows[:, 1]


def direction(offsets: Points) -> Points:
    return offsets / (abs(offsets) + 1e-12)


@compiled
def _worths(readings: Floats, weights: Floats, directions: Points, noise: float) -> Floats:
    """How much one reading at each robot's probes would tell of the direction to the target.

    This is the spread in that direction which the reading's regression on the hypotheses would explain.
    `readings` is as [hypothesis, robot, probe].
    """
    shape = readings.shape[1:]
    means, squares = np.zeros(shape), np.zeros(shape)
    products, pulls = np.zeros(shape, np.complex128), np.zeros(shape, np.complex128)
    for m in range(len(readings)):
        for robot in range(len(means)):
            for probe in range(PROBES):
                level = math.log(readings[m, robot, probe])
                means[robot, probe] += weights[m] * level
                squares[robot, probe] += weights[m] * level * level
                products[robot, probe] += weights[m] * level * directions[robot, m]
                pulls[robot, probe] += weights[m] * directions[robot, m]
    return np.abs(products - means * pulls) / np.sqrt(np.maximum(squares - means**2, 0.0) + noise**2)


class Observer:
    """Turns the team's belief into each robot's state."""

    def __init__(self, posterior: Posterior) -> None:
        self._posterior = posterior
        self._pulls: dict[tuple[str, bool], complex] = {}  # by robot, and whether it scouts

    def observe(self, picture: Picture, assignment: Assignment) -> Observation:
        posterior, here = self._posterior, as_points(picture.positions)
        offsets = as_points(posterior.targets) - here[:, None]
        directions = offsets / np.sqrt(abs(offsets) ** 2 + posterior.variances + 1e-24)
        pulls = self._steady(picture, assignment, (assignment.weights * directions).sum(1))
        axes = np.exp(1j * np.angle(pulls))
        ranges = (assignment.weights * abs(offsets)).sum(1)

        probes = here[:, None] + PROBE_DISTANCE * axes[:, None] * RING
        samples, asked = posterior.samples, np.argsort(-posterior.weights, kind="stable")[:MOST_ASKED]
        asked = asked[posterior.weights[asked] >= LEAST_WEIGHT]
        readings = posterior.predict(asked, np.column_stack([probes.real.ravel(), probes.imag.ravel()]))
        weights = posterior.weights[asked] / posterior.weights[asked].sum()
        worths = _worths(
            readings.reshape(-1, *probes.shape), weights, directions.take(asked, 1), posterior.noise
        )
        sampled = (samples.x + 1j * samples.y - here[:, None]) / TRAIL_REACH
        nearness = np.exp(-0.5 * abs(sampled) ** 2)
        trails = (nearness * sampled).sum(1) / (nearness.sum(1) + 1e-9)
        goals = direction(as_points(assignment.goals) - here)
        vectors = np.column_stack([goals / axes, trails / axes, 2 * worths @ RING, 2 * worths @ RING**2])
        sides = np.where(vectors[:, 2].imag < 0, -1.0, 1.0)
        vectors.imag *= sides[:, None]

        shares = np.bincount(cells_of(posterior.targets), posterior.weights) + 1e-300
        states = np.empty((len(here), len(StatePart)))
        states[:, StatePart.AGREEMENT] = abs(pulls)
        states[:, StatePart.RANGE] = 2 * ranges
        states[:, StatePart.ENTROPY] = -shares @ np.log(shares) / 3
        states[:, StatePart.DOUBT] = assignment.doubt
        states[:, StatePart.ERROR] = min(20 * assignment.error, 2)
        states[:, StatePart.GOAL_AHEAD : StatePart.WORTH] = vectors.view(float)
        states[:, StatePart.WORTH] = 3 * worths.mean(1)
        states[:, StatePart.SCOUT] = assignment.scouting
        states[:, StatePart.LEADER] = np.arange(len(here)) == ranges.argmin()
        states[:, StatePart.TEAM_SHARE] = 1 / len(here)
        states[:, StatePart.NOISE] = min(math.sqrt(posterior.noise / 0.05), 1.5)
        return Observation(states, axes, sides)

    def _steady(self, picture: Picture, assignment: Assignment, pulls: Points) -> Points:
        keys = list(zip(picture.robots, assignment.scouting.tolist(), strict=True))
        last = np.array([self._pulls.get(key, pull) for key, pull in zip(keys, pulls, strict=True)])
        memory = PULL_MEMORY * min(self._posterior.noise / 0.02, 1)
        pulls = memory * last + (1 - memory) * pulls
        self._pulls = dict(zip(keys, pulls, strict=True))
        return pulls
