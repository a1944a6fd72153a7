"""The windy, medium case of Loisy and Heinonen (2023), played with our law of gas and our infotaxis."""

import numpy as np

from coop_search.models.fields.gas import Gas
from coop_search.sources.foresight import Belief
from coop_search.sources.infotaxis import expected_cost

CELLS = np.indices((81, 41)).reshape(2, -1).T
START = np.array([65, 20])
MOVES = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
EPISODES, MOST_STEPS = 300, 1000


def chances_at(cell):
    """Of no hit and of a hit, for a source in each cell. Both are 0 where the source would be found."""
    east, north = (cell - CELLS).T
    away = (east != 0) | (north != 0)
    none = np.exp(-2.5 * Gas(0.0).law(east + ~away, north, 0.0, 2.0))
    return np.array([none, 1 - none]) * away


def steps_to_find(seed, space_aware):
    """The search starts just after a hit, and the source is drawn from the belief that this gives.

    Each of the seeds has its own stratum of distance, so that together they are a fair sample.
    """
    random, here = np.random.default_rng(seed), START
    weights = chances_at(here)[1]
    by_distance = abs(CELLS - START).sum(1).argsort(kind="stable")
    source = by_distance[
        np.searchsorted(weights[by_distance].cumsum(), weights.sum() * (seed + random.random()) / EPISODES)
    ]
    for step in range(1, MOST_STEPS):
        weights = weights / weights.sum()
        rows = np.flatnonzero(weights > 1e-10)
        belief = Belief(rows, CELLS[rows], weights[rows], -np.log(weights[rows]))
        ends = [end for end in here + MOVES if ((end >= 0) & (end <= CELLS[-1])).all()]
        chances = np.array([chances_at(end) for end in ends])
        distances = np.array([abs(CELLS[rows] - end).sum(1) for end in ends]) if space_aware else None
        best = expected_cost(belief, chances[..., rows], distances).argmin()
        here = ends[best]
        if (here == CELLS[source]).all():
            return step
        weights = weights * chances[best, int(random.random() < chances[best, 1, source])]
    return MOST_STEPS
