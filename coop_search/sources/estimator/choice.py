"""Which estimator suits a search."""

import numpy as np

from coop_search.models.fields.gas import Gas
from coop_search.models.fields.light import Light
from coop_search.sources.estimator.assumptions import Assumptions
from coop_search.sources.estimator.bank import HypothesisBank
from coop_search.sources.estimator.grid import NARROWEST_CELL, GridPosterior, cell_of
from coop_search.sources.estimator.particles import Effort, ParticleFilter
from coop_search.sources.estimator.posterior import Posterior


def posterior_for(
    assumptions: Assumptions, random: np.random.Generator, effort: Effort | None = None
) -> Posterior:
    """Least squares needs a smooth law and precise readings; walls and counts leave it to particles."""
    if type(assumptions.field) is Light and assumptions.floor is None:
        return HypothesisBank(assumptions, random)
    is_one_plume = isinstance(assumptions.field, Gas) and assumptions.bounds.max_sources == 1
    if is_one_plume and assumptions.floor is None and cell_of(assumptions.resolution) >= NARROWEST_CELL:
        return GridPosterior(assumptions)
    return ParticleFilter(assumptions, random, effort)
