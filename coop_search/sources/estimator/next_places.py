"""Where further readings would tell most."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.sources.estimator.posterior import Posterior
from coop_search.sources.estimator.resampling import resample

COUNT, GRID, ASKED = 3, 30, 200
LEAST_NOISE = 0.1  # of a new reading, in logarithms


def next_places(posterior: Posterior) -> Floats:
    """A few places, apart from each other and from earlier readings, the best first.

    A place's worth is how far a reading there would move the target, by its regression on the hypotheses.
    Where those agree, it is the place's nearness to the target.
    """
    assumptions, samples = posterior.assumptions, posterior.samples
    rows = resample(posterior.weights, ASKED)
    targets = posterior.targets[rows]
    grid = np.dstack(np.meshgrid(*(np.linspace(0, side, GRID + 2)[1:-1] for side in assumptions.extent)))
    places = np.vstack([grid.reshape(-1, 2), targets])
    places = places[assumptions.is_free(places)]
    logs = np.log(posterior.predict(rows, places))
    covariances = (targets - targets.mean(0)).T @ (logs - logs.mean(0)) / ASKED
    worths = np.hypot(*covariances) / np.sqrt(logs.var(0) + max(posterior.noise, LEAST_NOISE) ** 2)
    worths += 1e-6 / (assumptions.resolution + np.hypot(*(places - targets.mean(0)).T))

    def novelty(x: Floats, y: Floats) -> Floats:
        nearest = np.hypot(places[:, :1] - x, places[:, 1:] - y).min(1)
        return 1 - np.exp(-((nearest / assumptions.resolution) ** 2))

    worths *= novelty(samples.x, samples.y)
    chosen = []
    for _ in range(COUNT):
        chosen.append(places[worths.argmax()])
        worths *= novelty(*chosen[-1]) ** 4
    return np.array(chosen)
