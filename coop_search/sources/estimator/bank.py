"""The estimator for light in the open, where readings are precise enough to unravel many sources."""

import math

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.sources.estimator.assumptions import Assumptions
from coop_search.sources.estimator.hypotheses import (
    BACKGROUND,
    BACKGROUND_UNIT,
    FALLOFF,
    LOG_ALTITUDE,
    Prior,
    each_source,
    size_of,
)
from coop_search.sources.estimator.lamp_samples import NOISE_FLOOR, LampSamples
from coop_search.sources.estimator.laplace import cells_of, excess_of, score
from coop_search.sources.estimator.misfit import redundancy, separations
from coop_search.sources.estimator.posterior import Layouts, Posterior, Readings
from coop_search.sources.estimator.power_law import misfit, predict, terms_for
from coop_search.sources.estimator.variation import Variation
from coop_search.sources.estimator.weighting import GAIN_SPREAD, Weighted, weigh

KEPT, TRIED = 48, 12  # hypotheses in a round; down to a quarter of that as they grow costly
AMPLE_TERMS = 300  # samples times sources
ROUNDS = 3  # at most, while no hypothesis explains the readings
PATIENCE = 25  # steps, after which unexplained readings are put down to noise or to a wrong model
SPARE_READINGS = 6  # beyond the unknowns of the best model
PRIOR_SIGMAS = 2.5  # from the middle of a range of altitude or intensity to its ends, in logarithms
FALLOFF_SPREAD, BACKGROUND_SPREAD, MOST_BACKGROUND = 1.0, 3.0, 16.0  # in their parameters
# A hypothesis stands for one of many layouts of the other sources, so Laplace's approximation undervalues
# rich models and is too sure. These discounts calibrate it.
OCCAM_SHARE, LIKELIHOOD_SHARE, LONE_SOURCE_PENALTY = 0.7, 0.9, 1.0
SOURCE_PENALTY = 1.0  # nats for each source, once they overlap wholly: one more would else cost nothing
CELL_BONUS = 6.0  # nats: the best of each cell is kept before the runners-up of likelier cells
MISFIT_REDUNDANCY, MISFIT_SHARE = 1.5, 0.02  # errors that are this alike and this large show a wrong model
MISFIT_SOURCES = 7  # as do errors that remain though so many sources try to soak them up
MISFIT_STEPS = 15  # for which that finding stands
# Above this altitude, the fields of so many sources overlap so much that Laplace's errors are far too small.
OVERLAP_ALTITUDE, OVERLAP_SOURCES = 0.18, 4
HIDDEN_NEIGHBOURS = 1.8  # on each variance: a weak source that has merged with another shifts it
# A target that is split into two sources in one place has no slope by their distance, so Laplace's variance
# is vast. The curvature bounds it, in proportion to the noise.
TWINS_APART, SPLIT_VARIANCE = 0.02, 0.1
OUTLIER_SHARE, OUTLIER_SAMPLES = 0.3, 30
FAINTEST = 0.1  # a target that adds less than this share to the background is no source


class HypothesisBank(Posterior):
    """Fitted hypotheses, in order of weight: log weight = log Occam factor - chi squared / 2."""

    def __init__(self, assumptions: Assumptions, random: np.random.Generator) -> None:
        super().__init__(assumptions)
        self._random = random
        self.noise = self._told_noise = max(self.noise, NOISE_FLOOR)
        self._lamps = LampSamples(self.noise)
        self._prior = _prior_of(assumptions)
        self._variation = Variation(self._prior, TRIED, random)
        counts = random.integers(min(3, assumptions.bounds.max_sources), size=KEPT) + 1
        self.hypotheses = self._prior.sample(counts, random)
        self._cells = cells_of(self.hypotheses.targets)
        self._logs = self._log_scales = np.zeros(KEPT)
        self._unexplained_steps = self._misfit_steps = 0

    def update(self, readings: Readings) -> None:
        self.samples = self._lamps.update(readings, self.noise, self.altitude)
        patient = self._unexplained_steps < PATIENCE // 2
        explained = any(self._improve() for _ in range(ROUNDS if patient else 1))
        self._unexplained_steps = 0 if explained else self._unexplained_steps + 1
        if self._unexplained_steps > 1:
            self._drop_outlier()
        spare_readings = self.samples.exposure.sum() - size_of(self.hypotheses.counts[0])
        self.settled = spare_readings >= SPARE_READINGS and not 0 < self._unexplained_steps < PATIENCE

    def predict(self, rows: Ints, points: Floats) -> Floats:
        return np.exp(self._log_scales[rows, None]) * predict(self.hypotheses.take(rows), *points.T.copy())

    def _improve(self) -> bool:
        """Try variations of the hypotheses and keep the best. True if they explain the readings."""
        samples = weigh(self.samples, self.noise, GAIN_SPREAD)
        effort = min(max(AMPLE_TERMS / (len(samples.x) * self.hypotheses.counts.mean()), 0.25), 1)
        ladder = np.exp(np.maximum(0.4 * self._logs, -4)).cumsum()  # unlikely hypotheses are varied too
        parents = np.searchsorted(ladder, ladder[-1] * self._random.random(round(effort * TRIED)))
        parents[0] = 0
        tried = self.hypotheses.take(parents)
        self._variation.vary(tried, samples)
        hypotheses = self.hypotheses.joined(tried)
        cells = np.concatenate([self._cells, cells_of(tried.targets)])
        scores = score(hypotheses, cells, len(self._cells), samples, self._prior)

        logs = OCCAM_SHARE * scores.occam - LONE_SOURCE_PENALTY * (hypotheses.counts == 1)
        logs -= SOURCE_PENALTY * hypotheses.counts / (1 + (OVERLAP_ALTITUDE / self.altitude) ** 2)
        logs -= LIKELIHOOD_SHARE * scores.costs / (2 * max(excess_of(scores.costs.min(), len(samples.x)), 1))
        kept = _select(logs, cells, hypotheses.counts, round(effort * KEPT))
        self.hypotheses, self._cells = hypotheses.take(kept), cells[kept]
        self._log_scales = scores.log_scales[kept]
        self._logs = np.maximum(logs[kept] - logs[kept[0]], -200)
        self._describe(scores.variances[kept])
        return self._judge(int(scores.costs[kept].argmin()), samples)

    def _drop_outlier(self) -> None:
        """A sample that alone makes much of the misfit, though the hypotheses have had time to explain it."""
        squares = self._errors**2
        if len(squares) >= OUTLIER_SAMPLES and squares.max() > OUTLIER_SHARE * squares.sum():
            self._lamps.drop(self.samples, np.argsort(self.samples.sensor, kind="stable")[squares.argmax()])

    def _describe(self, variances: Floats) -> None:
        counts, parameters = self.hypotheses
        sources, falloffs = each_source(parameters), parameters[:, FALLOFF]
        scales = self._lamps.unit * np.exp(self._log_scales) * self.assumptions.side_m**falloffs
        strengths = scales[:, None] * np.exp(sources["log_strength"])
        strengths[np.arange(sources.shape[1]) >= counts[:, None]] = 0
        crowding = np.maximum(counts / OVERLAP_SOURCES, 1) * np.exp(parameters[:, LOG_ALTITUDE])
        overlaps = HIDDEN_NEIGHBOURS + (crowding[:, None] / OVERLAP_ALTITUDE) ** 2
        places = np.dstack([sources["x"], sources["y"]])
        twins = (strengths[:, 1:] > 0) & (abs(places[:, 1:] - places[:, :1]).sum(-1) < TWINS_APART)
        split = twins.any(1)
        variances[split, 0] = np.minimum(variances[split, 0], SPLIT_VARIANCE * self.noise)
        self.layouts = Layouts(places, strengths, overlaps * variances)
        self.weights = np.exp(self._logs) / np.exp(self._logs).sum()
        self.altitude = math.exp(self.weights @ parameters[:, LOG_ALTITUDE])
        peaks = np.exp(-falloffs * parameters[:, LOG_ALTITUDE])
        self.absence = self.weights @ (
            peaks < FAINTEST * BACKGROUND_UNIT * np.expm1(parameters[:, BACKGROUND])
        )

    def _judge(self, row: int, samples: Weighted) -> bool:
        """Whether one hypothesis explains the readings. If not, the noise is raised until it does."""
        count, parameters, length = (
            self.hypotheses.counts[row],
            self.hypotheses.parameters[row],
            len(samples.x),
        )
        terms = terms_for(len(parameters), length)
        squares = misfit(count, parameters, samples, terms)[0] * self.noise**2
        self._errors = terms.errors
        variance, wrong = excess_of(squares, length), False
        if variance > self._told_noise**2 and self._unexplained_steps >= PATIENCE // 2:
            alike = redundancy(separations(samples.x, samples.y), terms.errors)
            variance = squares / max(length - size_of(count), length / 3)
            large = variance > 2 * self._told_noise**2 + MISFIT_SHARE**2
            lasting = self._unexplained_steps >= PATIENCE - 1
            wrong = large and lasting and (alike > MISFIT_REDUNDANCY or count >= MISFIT_SOURCES)
            variance *= alike
        self._misfit_steps = MISFIT_STEPS if wrong else self._misfit_steps - 1
        self.fits = self._misfit_steps <= 0
        self.noise = max(self._told_noise, math.sqrt(variance))
        return variance <= self._told_noise**2


def _prior_of(assumptions: Assumptions) -> Prior:
    """Places are uniform, and the altitude and the weaker sources' strengths log-normal.

    The fall-off and the background are half-normal, from their least.
    """
    bounds = assumptions.bounds
    prior = Prior.uniform(
        assumptions.extent,
        assumptions.altitudes,
        bounds.decoy_ratio,
        bounds.max_sources,
        bounds.falloff,
        (0, MOST_BACKGROUND),
    )
    log_normal = np.zeros_like(prior.low)
    log_normal[LOG_ALTITUDE] = each_source(log_normal)["log_strength"][1:] = 1
    np.divide(2 * PRIOR_SIGMAS, prior.high - prior.low, out=prior.stiffness, where=log_normal > 0)
    for index, spread in ((FALLOFF, FALLOFF_SPREAD), (BACKGROUND, BACKGROUND_SPREAD)):
        prior.mean[index] = prior.low[index]
        prior.stiffness[index] = (prior.low[index] < prior.high[index]) / spread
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
