"""Telling a second source from the shadows of walls that are not on a map.

A wall lowers the readings behind it. An estimator that knows no walls explains that by too low a background,
and then makes up the true one, elsewhere, with a source that is not there.
"""

from collections.abc import Sequence

import numpy as np

from coop_search.core.arrays import Bools
from coop_search.sources.estimator.posterior import Posterior
from coop_search.sources.estimator.summary import Source

LEAST_RATIO = 1.5  # of the readings near a source, to the most that they could be without it
QUIET_SHARE = 0.25  # of the samples, which give the background
NEAR_SHARE = 0.5  # of a source's highest level at any sample


def prominent(posterior: Posterior, sources: Sequence[Source]) -> list[Source]:
    """The loudest, and each other one that the readings need even if no wall weakens the louder ones."""
    assumptions, samples = posterior.assumptions, posterior.samples
    field, side_m = assumptions.field, assumptions.side_m

    def level_of(rows: Bools) -> float:
        return float(field.levels(samples.total[rows].sum(), samples.exposure[rows].sum()))

    x, y = np.transpose([each.place for each in sources])[..., None]
    parts = np.array([[each.strength] for each in sources]) * field.law(
        (samples.x - x) * side_m,
        (samples.y - y) * side_m,
        posterior.altitude * side_m,
        assumptions.bounds.falloff[0],
    )
    background = level_of(parts.sum(0) <= np.quantile(parts.sum(0), QUIET_SHARE))
    loudest, *others = np.argsort(-parts.max(1)).tolist()
    kept = [loudest]
    for index in others:
        near = parts[index] >= NEAR_SHARE * parts[index].max()
        without = background + np.average(parts[kept].sum(0)[near], weights=samples.exposure[near])
        if level_of(near) > LEAST_RATIO * without:
            kept.append(index)
    return [sources[index] for index in sorted(kept)]
