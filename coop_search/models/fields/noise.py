"""How samples err from the levels that a law expects."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from coop_search.core.arrays import Floats, Ints, Singles
from coop_search.models.fields.samples import Samples

AMPLE_COUNTS = 1e4  # beyond which a sample is no surer, for its scatter
OUTLIER_COST, WILD_COST = 2.0, 12.0  # nats, for a sample that is several times off, and for any at all
SCATTER_STEPS = 4  # for each factor of e: the gamma function is slow, so scatters are rounded

FREEDOM = 4  # of Student's t, whose tails forgive a wild reading
OWN_SHARE, SENSOR_SHARE = 0.05, 0.2  # of the scatter's variance, which a sample and a sensor have besides


class Noise(ABC):
    """The likelihood of a set of samples, in two parts, so that a new sample costs only its own term.

    Arrays are as [sample, hypothesis]. A hypothesis's *scatter* is that of the true level about its law.
    """

    independent: ClassVar[bool]  # the log likelihood is the sum of the terms

    def __init__(self, samples: Samples) -> None:
        self.samples = samples

    @abstractmethod
    def terms(self, rows: Ints, levels: Singles, scatters: Singles) -> Singles:
        """What each of these samples says of each hypothesis."""

    @abstractmethod
    def log_likelihoods(self, terms: Singles, scatters: Singles) -> Singles:
        """Of each hypothesis, from the terms of all samples."""

    @abstractmethod
    def residuals(self, levels: Floats, scatter: float) -> Floats:
        """Under one hypothesis. They are independent and of unit size if it is true."""


class CountNoise(Noise):
    """Poisson counts of a level that scatters, which makes them negative binomial."""

    independent = True

    def terms(self, rows: Ints, levels: Singles, scatters: Singles) -> Singles:
        from scipy.special import gammaln

        total, exposure = self.samples.total[rows, None], self.samples.exposure[rows, None]
        share = AMPLE_COUNTS / np.maximum(total, AMPLE_COUNTS)
        counts, means = share * total, levels * (share * exposure).astype(np.float32) + 1e-20
        steps, step_of = np.unique(np.round(SCATTER_STEPS * np.log(scatters)), return_inverse=True)
        shapes = np.exp(-2 * steps.astype(float) / SCATTER_STEPS)
        ways = (gammaln(counts + shapes) - gammaln(shapes) - gammaln(counts + 1)).astype(np.float32)
        seen, shape = counts.astype(np.float32), shapes.astype(np.float32)[step_of]
        odds = np.log(means) * seen
        usual = ways.take(step_of, 1) + odds - (seen + shape) * np.log(means + shape) + shape * np.log(shape)
        geometric = odds - (seen + 1) * np.log(means + 1)
        return np.maximum(usual, np.maximum(geometric - OUTLIER_COST, -np.log1p(seen) - WILD_COST))

    def log_likelihoods(self, terms: Singles, scatters: Singles) -> Singles:
        return terms.sum(0)

    def residuals(self, levels: Floats, scatter: float) -> Floats:
        means = levels * self.samples.exposure
        return (self.samples.total - means) / np.sqrt(means + (scatter * means) ** 2 + 1e-20)


class ShadowNoise(Noise):
    """Errors in the log of the level that are alike at nearby places, and for each sensor:

    covariance = scatter^2 (exp(-distance / correlation) + shares for the sensor and for the readings)

    What each sample adds to the earlier ones follows Student's t.
    """

    independent = False

    def __init__(self, samples: Samples, likeness: Singles, reading_share: float) -> None:
        from scipy.linalg import cholesky
        from scipy.linalg.lapack import strtri

        super().__init__(samples)
        covariance = likeness + np.float32(SENSOR_SHARE) * (samples.sensor[:, None] == samples.sensor)
        covariance[np.diag_indices_from(covariance)] += OWN_SHARE + reading_share / samples.exposure
        self._whitener, _ = strtri(cholesky(covariance, lower=True, check_finite=False), lower=True)

    def terms(self, rows: Ints, levels: Singles, scatters: Singles) -> Singles:
        return self.samples.mean[rows, None].astype(np.float32) - np.log(levels)

    def log_likelihoods(self, terms: Singles, scatters: Singles) -> Singles:
        squares = (self._whitener @ terms) ** 2 / (FREEDOM * scatters**2)
        return -(FREEDOM + 1) / 2 * np.log(1 + squares).sum(0) - len(terms) * np.log(scatters)

    def residuals(self, levels: Floats, scatter: float) -> Floats:
        return self._whitener @ (self.samples.mean - np.log(levels)) / scatter
