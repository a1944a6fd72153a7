"""What a particle holds, and how likely that is before any reading."""

import math
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.sources.estimator.assumptions import Assumptions

Particles = Any  # a record array

SHARED = ("log_strength", "log_background", "log_altitude_m", "falloff", "wall_loss_db", "log_scatter")
LOG_RATIO = math.log(50)  # the most by which another source is stronger or weaker than the first
FURTHER_SOURCE = 0.5  # how likely one more source is, against one fewer
GAIN_SPREAD, ODD_GAIN_SPREAD, ODD_SHARE = 0.1, 1.0, 0.1  # a few sensors are far off


def numbers(particles: Particles) -> Floats:
    """A view of them as a row of plain numbers each."""
    return particles.view(float).reshape(len(particles), -1)


class ParticlePrior:
    """Uniform between bounds, but for the number of sources and the sensors' gains.

    A particle's sources are in no order. Those past its `count` are unused, and a count of 0 is no source.
    """

    def __init__(self, assumptions: Assumptions) -> None:
        self.assumptions, bounds = assumptions, assumptions.bounds
        self.most = bounds.max_sources
        self.dtype = np.dtype(
            [(name, float) for name in (*SHARED, "count")]
            + [("place", float, (self.most, 2)), ("log_ratio", float, (self.most,))]
            + [("log_gain", float, (assumptions.sensors,))]
        )
        self.limits = limits = np.zeros(2, self.dtype)  # the least, and the most
        limits["log_strength"] = -np.inf, np.inf
        limits["log_background"] = np.log(bounds.background)
        limits["log_altitude_m"] = np.log(bounds.altitude_m)
        limits["falloff"] = bounds.falloff
        limits["wall_loss_db"] = bounds.wall_loss_db if assumptions.floor else 0
        limits["log_scatter"] = np.log(bounds.scatter)
        limits["count"] = bounds.absence == 0, self.most
        limits["place"][1] = assumptions.extent
        limits["log_ratio"][:, 1:] = [[-LOG_RATIO], [LOG_RATIO]]
        limits["log_gain"] = [[-5], [5]]
        present = FURTHER_SOURCE ** np.arange(self.most)
        self._chances = np.append(bounds.absence, (1 - bounds.absence) * present / present.sum())

    def sample(self, count: int, random: np.random.Generator) -> Particles:
        """The gains all start at 1."""
        particles = np.zeros(count, self.dtype)
        for name in SHARED[1:]:
            particles[name] = random.uniform(self.limits[name][0], self.limits[name][1], count)
        particles["count"] = random.choice(len(self._chances), count, p=self._chances)
        for index in range(self.most):
            self.renew(particles, np.arange(count), np.full(count, index), random)
        return particles

    def renew(self, particles: Particles, rows: Any, sources: Any, random: np.random.Generator) -> None:
        """Draw one source of each of these particles afresh."""
        particles["place"][rows, sources] = self.assumptions.anywhere(len(rows), random)
        particles["log_ratio"][rows, sources] = random.uniform(-LOG_RATIO, LOG_RATIO, len(rows)) * (
            sources > 0
        )
        firsts, span = rows[sources == 0], math.log(self.assumptions.bounds.strength_span)
        particles["log_strength"][firsts] = self._log_weakest(particles)[firsts] + span * random.random(
            len(firsts)
        )

    def log_density(self, particles: Particles) -> Floats:
        """Up to a constant, and without the gains."""
        low, high = numbers(self.limits)
        excess = particles["log_strength"] - self._log_weakest(particles)
        allowed = (
            ((numbers(particles) >= low) & (numbers(particles) <= high)).all(1)
            & (excess >= 0)
            & (excess <= math.log(self.assumptions.bounds.strength_span))
            & self.assumptions.is_free(particles["place"]).all(1)
        )
        chances = self._chances[np.clip(particles["count"], 0, self.most).astype(int)]
        return np.where(allowed, np.log(chances + 1e-300), -np.inf)

    def _log_weakest(self, particles: Particles) -> Floats:
        """Of the strength that is looked for."""
        bounds, reach_m = self.assumptions.bounds, self.assumptions.resolution * self.assumptions.side_m
        if bounds.min_strength:
            return np.full(len(particles), math.log(bounds.min_strength))
        return np.log(np.maximum(np.exp(particles["log_background"]), bounds.quietest) * reach_m**2)


def gain_log_density(log_gains: Floats) -> Floats:
    usual = (1 - ODD_SHARE) / GAIN_SPREAD * np.exp(-((log_gains / GAIN_SPREAD) ** 2) / 2)
    return np.log(
        usual + ODD_SHARE / ODD_GAIN_SPREAD * np.exp(-((log_gains / ODD_GAIN_SPREAD) ** 2) / 2) + 1e-300
    )
