"""The belief about a field with an unknown number of sources: a weighted bank of hypotheses."""

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.models.fields.hypotheses import LOG_ALTITUDE, Prior, each_source, size_of
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.laplace import apparent_variance, cells_of, score
from coop_search.sources.readings import Readings
from coop_search.sources.strategy import Estimate, Picture
from coop_search.sources.variation import Variation

KEPT, TRIED = 48, 12  # hypotheses in a round; down to a quarter of that as samples mount
AMPLE_SAMPLES = 100
ROUNDS = 3  # at most, while no hypothesis explains the readings
PATIENCE = 25  # steps, after which unexplained readings are put down to noise
SPARE_READINGS = 6  # beyond the unknowns of the best model
PRIOR_SIGMAS = 2.5  # from the middle of a range of altitude or intensity to its ends, in logarithms
# A hypothesis stands for one of many layouts of the other sources, so Laplace's approximation undervalues
# rich models and is too sure. These discounts calibrate it.
OCCAM_SHARE, LIKELIHOOD_SHARE, LONE_SOURCE_PENALTY = 0.7, 0.9, 1.0
CELL_BONUS = 6.0  # nats: the best of each cell is kept before the runners-up of likelier cells


class Posterior:
    """A bank of hypotheses, in order of weight: log weight = log Occam factor - cost / (2 noise^2)."""

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        self._random = random
        self.readings = Readings(briefing.field)
        self.noise = self.readings.field.noise
        self._prior = _prior_of(briefing, self.noise)
        self._variation = Variation(self.readings.field, self._prior, TRIED, random)
        counts = random.integers(min(3, briefing.max_sources), size=KEPT) + 1
        self.hypotheses = self._prior.sample(counts, random)
        self._cells = cells_of(self.hypotheses)
        self._logs = np.zeros(KEPT)
        self._unexplained_steps = 0
        self.weights = np.full(KEPT, 1 / KEPT)
        self.variances = np.zeros(KEPT)  # the mean squared error of each one's target

    @property
    def targets(self) -> Floats:
        """Where each hypothesis has its strongest source."""
        return self.hypotheses.targets

    @property
    def settled(self) -> bool:
        """False while the readings are too few to test the best model, or show that a better one remains."""
        spare_readings = self.readings.samples.readings.sum() - size_of(self.hypotheses.counts[0])
        return spare_readings >= SPARE_READINGS and not 0 < self._unexplained_steps < PATIENCE

    def sources(self, hypothesis: int) -> list[Estimate]:
        return self.readings.estimates(self.hypotheses, hypothesis)

    def update(self, picture: Picture) -> None:
        self.readings.update(picture)
        for _ in range(ROUNDS if self._unexplained_steps < PATIENCE else 1):
            if self._improve():
                self._unexplained_steps = 0
                return
        self._unexplained_steps += 1

    def _improve(self) -> bool:
        """Try variations of the hypotheses and keep the best. True if they explain the readings."""
        samples = self.readings.samples
        effort = min(max(AMPLE_SAMPLES / len(samples.x), 0.25), 1)
        ladder = np.exp(np.maximum(0.4 * self._logs, -4)).cumsum()  # unlikely hypotheses are varied too
        parents = np.searchsorted(ladder, ladder[-1] * self._random.random(round(effort * TRIED)))
        parents[0] = 0
        tried = self.hypotheses.take(parents)
        self._variation.vary(tried, samples)
        hypotheses, cells = self.hypotheses.joined(tried), np.concatenate([self._cells, cells_of(tried)])
        scores = score(self.readings.field, hypotheses, cells, len(self._cells), samples, self._prior)

        variance = apparent_variance(scores.costs.min(), len(samples.x))
        logs = OCCAM_SHARE * scores.occam - LONE_SOURCE_PENALTY * (hypotheses.counts == 1)
        logs -= LIKELIHOOD_SHARE * scores.costs / (2 * max(variance, self.noise**2))
        kept = _select(logs, cells, hypotheses.counts, round(effort * KEPT))
        self.hypotheses, self._cells = hypotheses.take(kept), cells[kept]
        self.variances = scores.variances[kept]
        self._logs = np.maximum(logs[kept] - logs[kept[0]], -200)
        self.weights = np.exp(self._logs) / np.exp(self._logs).sum()
        return variance <= self.noise**2


def _prior_of(briefing: SourceBriefing, noise: float) -> Prior:
    """Places are uniform. The altitude and the weaker sources' strengths are log-normal."""
    prior = Prior.uniform(
        briefing.extent, briefing.altitude_range, briefing.decoy_range, briefing.max_sources
    )
    log_normal = np.zeros_like(prior.low)
    log_normal[LOG_ALTITUDE] = each_source(log_normal)["log_strength"][1:] = 1
    np.divide(2 * PRIOR_SIGMAS * noise, prior.high - prior.low, out=prior.stiffness, where=log_normal > 0)
    return prior._replace(stiffness=prior.stiffness**2)


def _select(logs: Floats, cells: Ints, counts: Ints, most: int) -> Ints:
    """The best hypotheses in order, with one at most for each cell and number of sources."""
    merits: dict[int, float] = {}
    kinds, covered = set(), set()
    order = np.argsort(-logs, kind="stable")
    for index, log, cell, count in zip(
        *(row.tolist() for row in (order, logs[order], cells[order], counts[order])), strict=True
    ):
        if (cell, count) not in kinds:
            merits[index] = log + CELL_BONUS * (cell not in covered)
            kinds.add((cell, count))
            covered.add(cell)
    chosen = set(sorted(merits, key=merits.__getitem__, reverse=True)[:most])
    return np.array([index for index in merits if index in chosen])
