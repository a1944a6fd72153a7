"""The posterior over fields with an unknown number of sources, as a tempered particle filter."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.source_briefing import SourceBriefing
from coop_search.sources.jumps import glide, jump
from coop_search.sources.light_model import ALTITUDE, COUNT, FIRST, Bounds, SampleGrid, misfits
from coop_search.sources.strategy import Picture

PARTICLES = 96
NOISE_FLOOR = 0.005
JUMPS, GLIDES = 20, 4  # moves of each particle in a round
MAX_ROUNDS = 4
SURVIVORS = 0.4  # the least effective share of particles that a round leaves
COOLINGS = np.geomspace(1, 1e-5, 40)


class Posterior:
    """Each particle is a model of the whole field.

    Readings that would leave few particles alive are taken gradually: the filter treats them as noisier than
    they are, and lowers that noise round by round, moving the particles in between.
    """

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        self._random = random
        self._bounds = bounds = Bounds.of(briefing)
        self._noise = max(briefing.noise, NOISE_FLOOR)
        self._grid = SampleGrid(self._noise)
        self._energies = np.zeros(PARTICLES)  # minus the log likelihood that the particles now follow
        self.precision = 0.0
        self.samples = np.empty((4, 0))
        self.models = np.empty((PARTICLES, FIRST + 3 * bounds.max_sources))
        self.models[:, COUNT] = random.integers(bounds.max_sources, size=PARTICLES) + 1
        self.models[:, ALTITUDE] = random.uniform(bounds.lowest, bounds.highest, PARTICLES)
        low, high = (0, 0, bounds.dimmest), (bounds.width, bounds.height, bounds.brightest)
        self.models[:, FIRST:] = random.uniform(low, high, (PARTICLES, bounds.max_sources, 3)).reshape(
            PARTICLES, -1
        )
        self.models[:, FIRST + 2] = 0.0

    @property
    def targets(self) -> Floats:
        """Where each particle has its brightest source."""
        return self.models[:, FIRST : FIRST + 2]

    def update(self, picture: Picture) -> None:
        self.samples = samples = self._grid.update(picture)
        errors = misfits(self.models, samples)
        for _ in range(MAX_ROUNDS):
            # A field that no particle explains is taken as noisier, which keeps them free to move.
            wanted = 1 / max(self._noise**2, errors.min() / (samples.shape[1] + 3 * samples.shape[1] ** 0.5))
            self.precision, weights = self._cool(wanted, errors)
            picks = np.searchsorted(
                weights.cumsum(), (np.arange(PARTICLES) + self._random.random()) / PARTICLES
            )
            self.models, errors = self.models.take(picks, 0, mode="clip"), errors.take(picks, mode="clip")
            glide(self.models, errors, samples, self.precision, self._bounds, GLIDES, self._random)
            jump(self.models, errors, samples, self.precision, self._bounds, JUMPS, self._random)
            self._energies = self.precision * errors / 2
            if self.precision * self._noise**2 > 0.999:
                break

    def _cool(self, wanted: float, errors: Floats) -> tuple[float, Floats]:
        """The highest precision up to `wanted` that leaves enough particles, or else the most, and its weights."""
        logs = self._energies - wanted * COOLINGS[:, None] * errors / 2
        weights = np.exp(logs - logs.max(1, keepdims=True))
        weights /= weights.sum(1, keepdims=True)
        best = np.minimum(1 / (weights**2).sum(1), SURVIVORS * PARTICLES).argmax()
        return float(wanted * COOLINGS[best]), weights[best]
