"""Fields that are read by counting."""

import numpy as np

from coop_search.core.arrays import Floats, Singles
from coop_search.models.fields.field import Field
from coop_search.models.fields.samples import Samples
from coop_search.models.messages import Counts

AMPLE_COUNTS = 1e4  # beyond which a sample is no surer, for its scatter
OUTLIER_COST, WILD_COST = 4.0, 12.0  # nats, for a sample that is several times off, and for any at all
SCATTER_STEPS = 4  # for each factor of e: the gamma function is slow, so scatters are rounded


class CountField(Field):
    """Counts are Poisson, with a mean of level x live time. 0 is a reading like any other.

    The true level scatters about the law, which makes the likelihood negative binomial.
    """

    message = Counts

    def reading_of(self, level: float, exposure_s: float) -> float:
        return np.ceil(level * exposure_s)

    def measure(self, levels: Floats, exposure_s: float, random: np.random.Generator) -> Floats:
        factors = np.maximum(1 + self.noise * random.standard_normal(len(levels)), 0)
        return random.poisson(np.minimum(levels * factors * exposure_s, 1e15)).astype(float)

    def poolable(self, readings: Floats, exposures_s: Floats) -> tuple[Floats, Floats]:
        return readings, exposures_s

    def levels(self, totals: Floats, exposures: Floats) -> Floats:
        return (totals + 0.5) / exposures

    def log_likelihood(self, samples: Samples, levels: Singles, scatters: Singles) -> Singles:
        from scipy.special import gammaln

        share = AMPLE_COUNTS / np.maximum(samples.total, AMPLE_COUNTS)
        counts = (share * samples.total)[:, None]
        steps, step_of = np.unique(np.round(SCATTER_STEPS * np.log(scatters)), return_inverse=True)
        shapes = np.exp(-2 * steps.astype(float) / SCATTER_STEPS)
        ways = (gammaln(counts + shapes) - gammaln(shapes) - gammaln(counts + 1)).astype(np.float32)
        means = levels * (share * samples.exposure).astype(np.float32)[:, None] + 1e-20
        seen = counts.astype(np.float32)
        usual = ways[:, step_of] + _negative_binomial(seen, means, shapes.astype(np.float32)[step_of])
        outlying = _negative_binomial(seen, means, np.ones(1, np.float32)) - OUTLIER_COST
        return np.maximum(np.maximum(usual, outlying), -np.log1p(seen) - WILD_COST)

    def residuals(self, samples: Samples, levels: Floats, scatter: float) -> Floats:
        means = levels * samples.exposure
        return (samples.total - means) / np.sqrt(means + (scatter * means) ** 2 + 1e-20)


def _negative_binomial(counts: Singles, means: Singles, shapes: Singles) -> Singles:
    """The log probability, less the log of its binomial coefficient."""
    scale = 1 / (means + shapes)
    return counts * np.log(means * scale) + shapes * np.log(shapes * scale)
