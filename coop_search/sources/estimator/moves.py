"""Proposals for Metropolis's rule. Each is as likely as its reverse, or else draws from the prior."""

from itertools import cycle

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.fields.field import DECIBEL
from coop_search.sources.estimator.particle_prior import SHARED, ParticlePrior, Particles, numbers

SHORTEST, LONGEST = 0.003, 0.5  # of a step, as a share of the range


class Moves:
    """Each call proposes a change of every particle, by the next kind of move in turn."""

    def __init__(self, prior: ParticlePrior, random: np.random.Generator) -> None:
        self._prior, self._random = prior, random
        self._free = [name for name in SHARED if np.ptp(prior.limits[name]) > 0]
        moves = [self._shift, self._evolve, self._change_count, self._shift, self._evolve, self._tune]
        self._turns = cycle(moves + [self._trade, self._change_count] * (prior.most > 1))
        self.loudest = np.zeros(2)  # the place of the highest reading

    def propose(self, particles: Particles) -> Particles:
        proposed = particles.copy()
        next(self._turns)(proposed)
        return proposed

    def _steps(self, count: int, least: float = SHORTEST) -> Floats:
        """Sizes of every order of magnitude, since the posterior may be vague or sharp."""
        return np.exp(self._random.uniform(np.log(least), np.log(LONGEST), count))

    def _shift(self, particles: Particles) -> None:
        """Move one source, and change its strength so that the loudest place reads as before."""
        count, random = len(particles), self._random
        rows, sources = np.arange(count), (random.random(count) * particles["count"]).astype(int)
        before = particles["place"][rows, sources]
        after = before + self._steps(count)[:, None] * random.standard_normal((count, 2))
        particles["place"][rows, sources] = after
        change = self._log_law(particles, before) - self._log_law(particles, after)
        change = change * (random.random(count) < 0.7) + 2 * self._steps(count) * random.standard_normal(
            count
        )
        walls = random.choice((-1, 0, 1), count, p=(0.1, 0.8, 0.1))  # that it may have passed
        particles["log_ratio"][rows, sources] += change + walls * DECIBEL * particles["wall_loss_db"]
        _rebase(particles)

    def _tune(self, particles: Particles) -> None:
        """Change one of the numbers that all sources share, so that the loudest place reads as before."""
        count, random = len(particles), self._random
        before, chosen = (
            self._log_law(particles, particles["place"][:, 0]),
            random.integers(len(self._free), size=count),
        )
        steps = self._steps(count, 0.02) * random.standard_normal(count)
        for index, name in enumerate(self._free):
            particles[name] += (chosen == index) * steps * min(np.ptp(self._prior.limits[name]), 10)
        particles["log_strength"] += before - self._log_law(particles, particles["place"][:, 0])

    def _evolve(self, particles: Particles) -> None:
        """Differential evolution (ter Braak, 2006): step by the difference between two other particles."""
        count, random = len(particles), self._random
        differences = np.zeros_like(particles)
        one, other = numbers(particles)[random.integers(count, size=(2, count))]
        numbers(differences)[:] = (one - other) * 2 * self._steps(count, 0.08)[:, None]
        differences["count"] = differences["log_gain"] = 0
        differences["place"][:, 1:] = differences["log_ratio"] = 0
        numbers(particles)[:] += numbers(differences)

    def _trade(self, particles: Particles) -> None:
        """Change how two sources share their strength and how far apart they are, but not their centre.

        A source that has been split in two can thus become one again.
        """
        rows, random = np.flatnonzero(particles["count"] > 1), self._random
        unused = np.arange(self._prior.most) >= particles["count"][rows, None]
        pairs = rows[:, None], np.argsort(random.random(unused.shape) + unused)[:, :2]
        strengths, places = np.exp(particles["log_ratio"][pairs]), particles["place"][pairs]
        totals = strengths.sum(1, keepdims=True)
        centres = (strengths[..., None] * places).sum(1, keepdims=True) / totals[..., None]
        apart = (
            places[:, 0]
            - places[:, 1]
            + 0.1 * self._steps(len(rows))[:, None] * random.standard_normal((len(rows), 2))
        )
        strengths[:, 0] *= np.exp(1.5 * random.standard_normal(len(rows)))
        shares = strengths / strengths.sum(1, keepdims=True)
        particles["log_ratio"][pairs] = np.log(shares * totals)
        particles["place"][pairs] = centres + (shares[:, ::-1] * (1, -1))[..., None] * apart[:, None]
        _rebase(particles)

    def _change_count(self, particles: Particles) -> None:
        """Add a source from the prior, or drop any one."""
        count, random = len(particles), self._random
        rows, counts = np.arange(count), particles["count"].astype(int)
        chosen, last = (random.random(count) * counts).astype(int), np.maximum(counts - 1, 0)
        for name in ("place", "log_ratio"):
            values = particles[name]
            values[rows, chosen], values[rows, last] = values[rows, last], values[rows, chosen]
        _rebase(particles)
        unused = np.arange(self._prior.most) >= counts[:, None]
        particles["log_ratio"][unused] = 0
        adding = random.random(count) < 0.5
        born = np.flatnonzero(adding & (counts < self._prior.most))
        self._prior.renew(particles, born, counts[born], random)
        particles["count"] += np.where(adding, 1, -1)

    def _log_law(self, particles: Particles, places: Floats) -> Floats:
        """From these places to the loudest."""
        assumptions = self._prior.assumptions
        east_m, north_m = (self.loudest - places).T * assumptions.side_m
        law = assumptions.field.law(
            east_m, north_m, np.exp(particles["log_altitude_m"]), particles["falloff"]
        )
        return np.log(law + 1e-30)


def _rebase(particles: Particles) -> None:
    """Give the first source a ratio of 1 again."""
    first = particles["log_ratio"][:, 0].copy()
    particles["log_strength"] += first
    used = np.arange(particles["log_ratio"].shape[1]) < np.maximum(particles["count"], 1)[:, None]
    particles["log_ratio"] -= first[:, None] * used
