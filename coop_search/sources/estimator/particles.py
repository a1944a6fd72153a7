"""The estimator for any field, walls or none: a particle filter whose particles move by Metropolis's rule."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints, Singles
from coop_search.sources.estimator.assumptions import Assumptions
from coop_search.sources.estimator.likelihood import Likelihood
from coop_search.sources.estimator.misfit import redundancy, separations
from coop_search.sources.estimator.moves import Moves
from coop_search.sources.estimator.particle_prior import ParticlePrior, gain_log_density
from coop_search.sources.estimator.pool import Pool
from coop_search.sources.estimator.posterior import Layouts, Posterior, Readings
from coop_search.sources.estimator.resampling import resample

CELL, REACH, OPEN_REACH = 0.35, 1.0, 3.0  # of the pool, as shares of the resolution
POOLING_ERROR = 0.2  # of a source's place, in cells: a sample is taken to be read at its mean place
LEAST_SHARE = 0.5  # of effective particles, below which they are resampled
STRANDED = 20.0  # nats behind the best: such a particle has missed a source that a lucky move has found
GAIN_TURN = 5  # every so many sweeps move the sensors' gains
MOST_STAGES = 60
LEAST_SAMPLES = 6
LEAST_VARIETY = 0.25  # the share of distinct particles, below which they have yet to recover from a surprise
MISFIT_REDUNDANCY, MISFIT_STEPS = 3.0, 10  # errors that are this alike for so long show a wrong model


class Effort(NamedTuple):
    """The size of the work. The defaults suit a decision at every step."""

    particles: int = 600
    samples: int = 200
    terms: int = 250_000  # in one update: for each sample and particle, one and another for each source
    sweeps: int = 6  # at most


class ParticleFilter(Posterior):
    """Resample-move (Gilks and Berzuini, 2001): log posterior = log prior + trust x log likelihood.

    The trust is under 1 if the errors are more alike at nearby places than the field's noise allows.
    """

    def __init__(
        self, assumptions: Assumptions, random: np.random.Generator, effort: Effort | None = None
    ) -> None:
        super().__init__(assumptions)
        self._random, self._effort = random, effort or Effort()
        count, capacity = self._effort.particles, self._effort.samples
        self._pool = Pool(capacity, CELL * assumptions.resolution)
        self._pool.reach = (REACH if assumptions.floor else OPEN_REACH) * assumptions.resolution
        self._prior = ParticlePrior(assumptions)
        self._likelihood = Likelihood(assumptions, capacity)
        self._moves = Moves(self._prior, random)
        self._particles = self._prior.sample(count, random)
        self._log_weights = np.zeros(count)
        self._terms = np.zeros((capacity, count), np.float32)
        self._totals = np.zeros(count)  # the log likelihoods
        self._trust = 0.0
        self._redundancy = 1.0
        self._taken = self._sweeps = self._misfit_steps = 0

    def update(self, readings: Readings) -> None:
        before = self._trust * self._totals
        distances = self._take_in(readings)
        if self._trust:
            self._trust = 1 / self._redundancy
            self._reweigh(self._trust * self._totals - before)
        else:
            self._anneal()
        self._move()
        self._describe()
        self._judge(distances)

    def predict(self, rows: Ints, points: Floats) -> Floats:
        """Walls are left out."""
        return self._likelihood.levels(self._present[rows], *points.T).T.astype(float)

    def _take_in(self, readings: Readings) -> Singles:
        """Returns the distances between the samples."""
        new, self._taken = readings.after(self._taken), len(readings.values)
        totals, exposures = self.assumptions.field.poolable(new.values, new.exposures_s)
        columns = *new.places.T, new.sensors, totals, exposures
        for reading in zip(*(column.tolist() for column in columns), strict=True):
            self._pool.add(*reading)
        self.samples, changed = self._pool.samples(), self._pool.take_changed()
        distances = separations(self.samples.x, self.samples.y)
        self._likelihood.update(self.samples, changed, distances)
        self._terms[changed] = self._likelihood.terms(self._particles, changed)
        self._totals = self._likelihood.totals(self._particles, self._terms[: len(distances)])
        loudest = self.samples.mean.argmax()
        self._moves.loudest = np.array([self.samples.x[loudest], self.samples.y[loudest]])
        return distances

    def _anneal(self) -> None:
        """Bring in the first readings by degrees, or only one particle would be left of the vague prior."""
        for stages_left in reversed(range(MOST_STAGES)):
            step = 1 - self._trust
            while stages_left and _effective_share(self._log_weights + step * self._totals) < LEAST_SHARE / 2:
                step *= 0.7
            self._trust += step
            self._reweigh(step * self._totals)
            if self._trust > 1 - 1e-9:
                return
            self._move()

    def _reweigh(self, gains: Floats) -> None:
        self._log_weights += gains
        self._log_weights[self._trust * (self._totals.max() - self._totals) > STRANDED] -= STRANDED
        if _effective_share(self._log_weights) < LEAST_SHARE:
            count = len(self._particles)
            chosen = resample(_normalised(self._log_weights), count, self._random.random())
            self._particles, self._terms = self._particles[chosen], self._terms.take(chosen, 1)
            self._totals, self._log_weights = self._totals[chosen], np.zeros(count)

    def _move(self) -> None:
        sweeps = self._effort.terms / (len(self.samples.x) * (1 + self._particles["count"]).sum())
        has_gains = self.assumptions.sensors > 1 and self._likelihood.noise.independent
        for _ in range(min(max(round(sweeps), 1), self._effort.sweeps)):
            self._sweeps += 1
            if has_gains and self._sweeps % GAIN_TURN == 0:
                self._move_gains()
            else:
                self._move_sources()

    def _move_sources(self) -> None:
        proposed, rows = self._moves.propose(self._particles), np.arange(len(self.samples.x))
        odds = self._prior.log_density(proposed) - self._prior.log_density(self._particles)
        tried = np.flatnonzero(odds > -np.inf)
        terms = self._likelihood.terms(proposed[tried], rows)
        totals = self._likelihood.totals(proposed[tried], terms)
        odds = odds[tried] + self._trust * (totals - self._totals[tried])
        won = odds > -self._random.standard_exponential(len(tried))
        self._particles[tried[won]], self._totals[tried[won]] = proposed[tried[won]], totals[won]
        self._terms[: len(rows), tried[won]] = terms[:, won]

    def _move_gains(self) -> None:
        """A sensor's gain touches only its own samples, so all are tried at once and judged apart."""
        proposed, rows, random = self._particles.copy(), np.arange(len(self.samples.x)), self._random
        gains, sensors = self._particles["log_gain"], self.samples.sensor
        steps = np.where(random.random(gains.shape) < 0.5, 0.08, 1.0) * random.standard_normal(gains.shape)
        proposed["log_gain"] += steps * (abs(gains + steps) < self._prior.limits["log_gain"][1])
        terms, kept = self._likelihood.terms(proposed, rows), self._terms[: len(rows)]
        owned = (np.arange(gains.shape[1])[:, None] == sensors).astype(np.float32)
        odds = self._trust * (owned @ (terms - kept)).T
        odds = odds + gain_log_density(proposed["log_gain"]) - gain_log_density(gains)
        won = odds > -random.standard_exponential(gains.shape)
        gains[won] = proposed["log_gain"][won]
        np.copyto(kept, terms, where=won.T[sensors])
        self._totals = self._likelihood.totals(self._particles, kept)

    def _judge(self, distances: Singles) -> None:
        """Discount the samples by the correlation of the best particle's residuals, and test the fit."""
        best = self._particles[[self._totals.argmax()]]
        self._redundancy += (redundancy(distances, self._likelihood.residuals(best)) - self._redundancy) / 3
        self._misfit_steps = self._misfit_steps + 1 if self._redundancy > MISFIT_REDUNDANCY else 0
        self.fits = self._misfit_steps < MISFIT_STEPS
        varied = len(np.unique(self.targets[:, 0])) >= LEAST_VARIETY * len(self.targets)
        self.settled = (
            varied and len(distances) >= LEAST_SAMPLES and not 0 < self._misfit_steps < MISFIT_STEPS
        )

    def _describe(self) -> None:
        weights, present = _normalised(self._log_weights), self._particles["count"] > 0
        self.absence = float(weights[~present].sum())
        if not present.any():  # their unused sources then stand for one that might be anywhere
            present = ~present
        self._present = particles = self._particles[present]
        self.weights = _normalised(self._log_weights[present])
        used = np.arange(self._prior.most) < np.maximum(particles["count"], 1)[:, None]
        log_strengths = particles["log_strength"] + np.median(particles["log_gain"], 1)
        strengths = used * np.exp(log_strengths[:, None] + particles["log_ratio"])
        order = np.arange(len(particles))[:, None], np.argsort(-strengths, axis=1)
        variances = np.full(used.shape, (POOLING_ERROR * self._pool.cell) ** 2)
        self.layouts = Layouts(particles["place"][order], strengths[order], variances)
        self.altitude = math.exp(self.weights @ particles["log_altitude_m"]) / self.assumptions.side_m
        self.noise = math.exp(weights @ self._particles["log_scatter"])


def _normalised(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def _effective_share(log_weights: Floats) -> float:
    return float(1 / (_normalised(log_weights) ** 2).sum() / len(log_weights))
