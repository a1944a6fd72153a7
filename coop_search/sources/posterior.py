"""The belief about a field with an unknown number of sources: a weighted bank of hypotheses."""

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.source_briefing import SourceBriefing
from coop_search.sources.fitting import HIGH, LOW, STIFFNESS, limits_of, random_models
from coop_search.sources.hypotheses import COST, OCCAM, VARIANCE, apparent_variance, cells_of, score, vary
from coop_search.sources.light_model import COUNT, FIRST, GAIN, NOISE_FLOOR, SampleGrid, sources_of
from coop_search.sources.strategy import Estimate, Picture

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
    """The hypotheses stand in order of weight."""

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        self._random = random
        self.noise = max(briefing.noise, NOISE_FLOOR)
        self._grid = SampleGrid(self.noise)
        self._limits = limits = limits_of(briefing, briefing.decoy_range)
        logarithms = np.setdiff1d(np.arange(0, limits.shape[1], 3), GAIN)
        limits[STIFFNESS, logarithms] = (
            2 * PRIOR_SIGMAS * self.noise / (limits[HIGH] - limits[LOW])[logarithms]
        ) ** 2
        self.models = random_models(
            random.integers(min(3, briefing.max_sources), size=KEPT) + 1, limits, random
        )
        self._cells = cells_of(self.models)
        self._logs = np.zeros(KEPT)
        self._unexplained_steps = 0
        self.samples = np.empty((4, 0))
        self.weights = np.full(KEPT, 1 / KEPT)
        self.variances = np.zeros(KEPT)  # the mean squared error of each one's target

    @property
    def targets(self) -> Floats:
        """Where each hypothesis has its brightest source."""
        return self.models[:, FIRST : FIRST + 2]

    @property
    def settled(self) -> bool:
        """False while the readings are too few to test the best model, or show that a better one remains."""
        spare_readings = self.samples[3].sum() - (1 + 3 * self.models[0, COUNT])
        return spare_readings >= SPARE_READINGS and not 0 < self._unexplained_steps < PATIENCE

    def sources(self, hypothesis: int) -> list[Estimate]:
        return sources_of(self.models[hypothesis], self.samples, self._grid.unit)

    def update(self, picture: Picture) -> None:
        self.samples = self._grid.update(picture)
        for _ in range(ROUNDS if self._unexplained_steps < PATIENCE else 1):
            if self._improve():
                self._unexplained_steps = 0
                return
        self._unexplained_steps += 1

    def _improve(self) -> bool:
        """Try variations of the hypotheses and keep the best. True if they explain the readings."""
        effort = min(max(AMPLE_SAMPLES / self.samples.shape[1], 0.25), 1)
        ladder = np.exp(np.maximum(0.4 * self._logs, -4)).cumsum()  # unlikely hypotheses are varied too
        parents = np.searchsorted(ladder, ladder[-1] * self._random.random(round(effort * TRIED)))
        parents[0] = 0
        tried = self.models[parents]
        vary(tried, self.samples, self._limits, self.noise, self._random)
        models, cells = np.vstack([self.models, tried]), np.concatenate([self._cells, cells_of(tried)])
        scores = score(models, cells, len(self.models), self.samples, self._limits, self.noise)

        variance = apparent_variance(scores[:, COST].min(), self.samples)
        logs = OCCAM_SHARE * scores[:, OCCAM] - LONE_SOURCE_PENALTY * (models[:, COUNT] == 1)
        logs -= LIKELIHOOD_SHARE * scores[:, COST] / (2 * max(variance, self.noise**2))
        kept = _select(logs, cells, models[:, COUNT], round(effort * KEPT))
        self.models, self._cells, self.variances = models[kept], cells[kept], scores[kept, VARIANCE]
        self._logs = np.maximum(logs[kept] - logs[kept[0]], -200)
        self.weights = np.exp(self._logs) / np.exp(self._logs).sum()
        return variance <= self.noise**2


def _select(logs: Floats, cells: Ints, counts: Floats, most: int) -> Ints:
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
