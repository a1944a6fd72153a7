"""How well particles explain samples. It works in single precision, as [sample, particle]."""

import numpy as np

from coop_search.core.arrays import Floats, Ints, Singles
from coop_search.core.compiled import compiled
from coop_search.models.fields.field import DECIBEL
from coop_search.models.fields.samples import Samples
from coop_search.sources.estimator.assumptions import Assumptions
from coop_search.sources.estimator.particle_prior import Particles
from coop_search.sources.estimator.sight import Sight


class Likelihood:
    """The field's law and likelihood, with the walls, the sensors' gains and their ceilings."""

    def __init__(self, assumptions: Assumptions, capacity: int) -> None:
        self._assumptions = assumptions
        floor = assumptions.floor
        self._sight = floor and Sight(
            floor.walls.rescaled(assumptions.corner_m, assumptions.side_m), capacity
        )

    def update(self, samples: Samples, changed: Ints, distances: Singles) -> None:
        self._samples = samples
        self.noise = self._assumptions.field.noise_of(samples, distances * self._assumptions.side_m)
        if self._sight:
            for row in changed:
                self._sight.move(row, samples.x[row], samples.y[row])

    def terms(self, particles: Particles, rows: Ints) -> Singles:
        """What each of these samples says of each particle."""
        return self.noise.terms(rows, self._read(particles, rows), _scatters(particles))

    def totals(self, particles: Particles, terms: Singles) -> Floats:
        """The log likelihoods, from the terms of all samples."""
        return self.noise.log_likelihoods(terms, _scatters(particles)).astype(float)

    def residuals(self, particle: Particles) -> Floats:
        """Of every sample, under an array of one particle."""
        levels = self._read(particle, np.arange(len(self._samples.x)))[:, 0].astype(float)
        return self.noise.residuals(levels, _scatters(particle).item())

    def levels(self, particles: Particles, x: Floats, y: Floats, rows: Ints | None = None) -> Singles:
        """At any places; walls count only if these are the samples in `rows`."""
        side_m, field = np.float32(self._assumptions.side_m), self._assumptions.field
        east_m, north_m = (axis.astype(np.float32)[:, None] * side_m for axis in (x, y))
        backgrounds = np.exp(particles["log_background"]).astype(np.float32)
        levels = np.tile(backgrounds, (len(x), 1))
        for index in range(int(particles["count"].max(initial=0))):
            using = np.flatnonzero(particles["count"] > index)
            users = particles[using]
            source_x, source_y = np.ascontiguousarray(users["place"][:, index].T, np.float32)
            altitudes_m, falloffs, losses, log_strengths = np.array(
                [
                    np.exp(users["log_altitude_m"]),
                    users["falloff"],
                    DECIBEL * users["wall_loss_db"],
                    users["log_strength"] + users["log_ratio"][:, index],
                ],
                np.float32,
            )
            if self._sight and rows is not None:
                log_strengths = log_strengths - losses * self._sight.walls(rows, source_x, source_y)
            law = field.law(east_m - source_x * side_m, north_m - source_y * side_m, altitudes_m, falloffs)
            _add_columns(levels, using, (law * np.exp(log_strengths)).astype(np.float32, copy=False))
        return levels

    def _read(self, particles: Particles, rows: Ints) -> Singles:
        """The levels as each sample's sensor would give them."""
        samples = self._samples.take(rows)
        levels = self.levels(particles, samples.x, samples.y, rows)
        if self.noise.independent:  # or else the noise allows for the gains
            levels *= np.exp(particles["log_gain"].T.astype(np.float32))[samples.sensor]
        if (full := samples.saturated).any():
            ceilings = self._assumptions.field.levels(samples.total[full], samples.exposure[full])
            levels[full] = np.minimum(levels[full], ceilings[:, None])
        return levels


def _scatters(particles: Particles) -> Singles:
    return np.exp(particles["log_scatter"]).astype(np.float32)


@compiled
def _add_columns(levels: Singles, columns: Ints, parts: Singles) -> None:
    """numpy takes longer for `levels[:, columns] += parts` than for the whole law."""
    for row in range(len(parts)):
        for index in range(len(columns)):
            levels[row, np.uint64(columns[index])] += parts[row, index]
