"""The estimator for one source of rare counts in the open: Bayes' rule on a grid, with nothing sampled.

A plume leaves the belief in long, thin pieces, and most readings are 0. Particles would lose such pieces.
"""

import math
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.sources.estimator.assumptions import Assumptions
from coop_search.sources.estimator.pool import Pool
from coop_search.sources.estimator.posterior import Layouts, Posterior, Readings

WIDEST_CELL, NARROWEST_CELL = 1 / 80, 1 / 200
STRENGTHS, BACKGROUNDS = 8, 14
SHAPE = 4.0  # of the negative binomial: counts scatter by half about the law, in gusts and across a cell
LEAST_LIKELIHOOD, LEAST_CHANCE = 1e-7, 1e-18  # so that no reading, and no past, rules a place out for good
LEAST_WEIGHT = 1e-7  # of a cell that is listed as a hypothesis
LEAST_BACKGROUND = 1e-12
QUIET_READINGS = 20
SAMPLES = 200
ODD_NATS, ODD_SAMPLES, ODD_SHARE = 5.0, 6, 0.2  # so many samples so unlikely show that the model is wrong


def cell_of(resolution: float) -> float:
    """Half the resolution, or a whole part of that."""
    return resolution / 2 / math.ceil(resolution / 2 / WIDEST_CELL - 1e-9)


def _log_likelihood(counts: Any, means: Any) -> Any:
    """Less that of the mean which suits the counts best."""
    return counts * np.log(means / (counts + 1e-9)) - (counts + SHAPE) * np.log(
        (means + SHAPE) / (counts + SHAPE)
    )


def _likelihood(counts: float, means: Any) -> Any:
    if counts:
        return np.exp(np.maximum(_log_likelihood(counts, means), math.log(LEAST_LIKELIHOOD)))
    return np.maximum(np.exp(-SHAPE * np.log1p(means / SHAPE)), LEAST_LIKELIHOOD)


class GridPosterior(Posterior):
    """Holds the chance of each background, strength and cell. Its hypotheses are the cells."""

    def __init__(self, assumptions: Assumptions) -> None:
        super().__init__(assumptions)
        bounds, self._cell = assumptions.bounds, cell_of(assumptions.resolution)
        east, north = (
            np.minimum((np.arange(max(round(side / self._cell), 1)) + 0.5) * self._cell, side)
            for side in assumptions.extent
        )
        self._places = np.dstack(np.meshgrid(east, north)).reshape(-1, 2)
        self._places_m = np.ascontiguousarray(self._places.T * assumptions.side_m, np.float32)
        self._altitude_m = math.sqrt(math.prod(bounds.altitude_m))
        assert bounds.min_strength
        self._strengths = bounds.min_strength * np.geomspace(
            1, bounds.strength_span, STRENGTHS, dtype=np.float32
        )
        # High backgrounds give more counts, so they must lie closer, or a source would explain what is left.
        lowest, highest = bounds.background
        roots = np.linspace(lowest**0.25, highest**0.25, BACKGROUNDS, dtype=np.float32)
        self._backgrounds, shares = roots**4, 1 / roots / (1 / roots).sum()
        weaker_first = np.outer(shares, self._strengths**-0.5)
        self._present = np.repeat(weaker_first[:, :, None], len(self._places), 2)
        self._present *= (1 - bounds.absence) / self._present.sum()
        self._absent = bounds.absence * shares.astype(float)
        self._forget_quiet()
        self._pool, self._taken = Pool(SAMPLES, self._cell), 0
        self.altitude, self.noise = self._altitude_m / assumptions.side_m, SHAPE**-0.5

    def update(self, readings: Readings) -> None:
        new, self._taken = readings.after(self._taken), len(readings.values)
        for (x, y), counts, exposure_s, sensor in zip(*(column.tolist() for column in new), strict=True):
            self._pool.add(x, y, sensor, counts, exposure_s)
            self._weigh(x, y, counts, exposure_s)
        self.samples = self._pool.samples()
        self._describe()
        if new.values.any() or not self.fits:
            self._judge()

    def predict(self, rows: Ints, points: Floats) -> Floats:
        offsets_m = ((points[:, :, None] - self.targets[rows].T) * self.assumptions.side_m).astype(np.float32)
        return (
            self._background + self.layouts.strengths[rows, 0] * self._law(offsets_m[:, 0], offsets_m[:, 1])
        ).T

    def _law(self, east_m: Any, north_m: Any) -> Any:
        return self.assumptions.field.law(
            east_m, north_m, self._altitude_m, self.assumptions.bounds.falloff[0]
        )

    def _weigh(self, x: float, y: float, counts: float, exposure_s: float) -> None:
        side_m, (east_m, north_m) = self.assumptions.side_m, self._places_m
        means = exposure_s * self._strengths[:, None] * self._law(x * side_m - east_m, y * side_m - north_m)
        backgrounds = exposure_s * self._backgrounds
        absent = _likelihood(counts, backgrounds)
        self._absent *= absent
        if counts:
            self._present *= _likelihood(counts, backgrounds[:, None, None] + means)
        else:  # the likelihood then all but factorises, and its two factors are kept apart for speed
            self._quiet_backgrounds *= absent
            self._quiet_sources *= _likelihood(0, means)
            np.maximum(self._quiet_sources, LEAST_LIKELIHOOD, out=self._quiet_sources)
            self._quiet_count += 1
        if counts or self._quiet_count >= QUIET_READINGS or self._quiet_backgrounds.min() < LEAST_LIKELIHOOD:
            self._multiply_out()

    def _multiply_out(self) -> None:
        """Also drops the backgrounds that are ruled out."""
        self._present *= self._quiet_backgrounds[:, None, None] * self._quiet_sources
        chances = self._present.sum((1, 2)) + self._absent
        alive, total = chances > LEAST_BACKGROUND * chances.sum(), float(chances.sum())
        self._present = np.maximum(self._present[alive] / total, LEAST_CHANCE)
        self._absent, self._backgrounds = self._absent[alive] / total, self._backgrounds[alive]
        self._forget_quiet()

    def _forget_quiet(self) -> None:
        self._quiet_backgrounds, self._quiet_sources = (
            np.ones_like(self._backgrounds),
            np.ones_like(self._present[0]),
        )
        self._quiet_count = 0

    def _describe(self) -> None:
        present, quiet = self._present.reshape(len(self._backgrounds), -1), self._quiet_sources
        by_background = self._quiet_backgrounds * (present @ quiet.ravel())
        by_strength = (self._quiet_backgrounds @ present).reshape(quiet.shape) * quiet
        weights = by_strength.sum(0).astype(float)
        cells = np.flatnonzero(weights > LEAST_WEIGHT * weights.sum())
        strengths = np.exp((np.log(self._strengths) @ by_strength)[cells] / weights[cells])
        variances = np.full((len(cells), 1), self._cell**2 / 6)
        self.layouts = Layouts(self._places[cells, None], strengths[:, None], variances)
        self.weights = weights[cells] / weights[cells].sum()
        self.absence = float(self._absent.sum() / (self._absent.sum() + weights.sum()))
        self._background = float(by_background @ self._backgrounds / by_background.sum())

    def _judge(self) -> None:
        """Whether the best cell explains the samples."""
        x, y, _, totals, exposures_s, _ = self.samples
        means = self.predict(np.array([self.weights.argmax()]), np.column_stack([x, y]))[0] * exposures_s
        odd = _log_likelihood(totals, means) < -ODD_NATS
        self.fits = bool(odd.sum() < ODD_SAMPLES + ODD_SHARE * np.count_nonzero(totals))
