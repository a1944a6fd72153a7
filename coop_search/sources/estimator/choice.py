"""Which estimator suits a search."""

import numpy as np

from coop_search.models.fields.light import Light
from coop_search.sources.estimator.assumptions import Assumptions
from coop_search.sources.estimator.bank import HypothesisBank
from coop_search.sources.estimator.particles import Effort, ParticleFilter
from coop_search.sources.estimator.posterior import Posterior


def posterior_for(
    assumptions: Assumptions, random: np.random.Generator, effort: Effort | None = None
) -> Posterior:
    """Least squares needs a smooth law and precise readings; walls and counts leave it to particles."""
    if type(assumptions.field) is Light and assumptions.floor is None:
        return HypothesisBank(assumptions, random)
    return ParticleFilter(assumptions, random, effort)
