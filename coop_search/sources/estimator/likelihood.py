"""How well particles explain samples. It works in single precision, as [sample, particle]."""

import numpy as np

from coop_search.core.arrays import Floats, Ints, Singles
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

    def update(self, samples: Samples, changed: Ints) -> None:
        self._samples = samples
        if self._sight:
            for row in changed:
                self._sight.move(row, samples.x[row], samples.y[row])

    def terms(self, particles: Particles, rows: Ints) -> Singles:
        """The log likelihood of each of these samples."""
        samples, scatters = self._samples.take(rows), np.exp(particles["log_scatter"]).astype(np.float32)
        return self._assumptions.field.log_likelihood(samples, self._read(particles, rows), scatters)

    def residuals(self, particle: Particles) -> Floats:
        """Of every sample, under an array of one particle."""
        levels = self._read(particle, np.arange(len(self._samples.x)))[:, 0].astype(float)
        return self._assumptions.field.residuals(self._samples, levels, np.exp(particle["log_scatter"][0]))

    def levels(self, particles: Particles, x: Floats, y: Floats, rows: Ints | None = None) -> Singles:
        """At any places; walls count only if these are the samples in `rows`."""
        side_m, field = np.float32(self._assumptions.side_m), self._assumptions.field
        east_m, north_m = (axis.astype(np.float32)[:, None] * side_m for axis in (x, y))
        levels = np.tile(np.exp(particles["log_background"]).astype(np.float32), (len(x), 1))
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
            levels[:, using if len(using) < len(particles) else slice(None)] += law * np.exp(log_strengths)
        return levels

    def _read(self, particles: Particles, rows: Ints) -> Singles:
        """The levels as each sample's sensor would give them."""
        samples = self._samples.take(rows)
        levels = self.levels(particles, samples.x, samples.y, rows)
        levels *= np.exp(particles["log_gain"].T.astype(np.float32))[samples.sensor]
        if (full := samples.saturated).any():
            ceilings = self._assumptions.field.levels(samples.total[full], samples.exposure[full])
            levels[full] = np.minimum(levels[full], ceilings[:, None])
        return levels
