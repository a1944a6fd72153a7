"""Infotaxis (Vergassola, Villermaux and Shraiman, 2007), and its space-aware form (Loisy and Eloy, 2022)."""

import numpy as np
from scipy.special import ndtr

from coop_search.core.arrays import Floats
from coop_search.models.fields.counts import CountField
from coop_search.sources.bayes import Assignment, BayesSearch
from coop_search.sources.coverage import reachable
from coop_search.sources.foresight import TINY, Belief, after_outcomes, count_chances, ring_of, thinned
from coop_search.sources.gathering import travel
from coop_search.sources.strategy import Picture

HEADINGS = ring_of(8)
TERCILE = 0.43  # in standard deviations


def expected_cost(belief: Belief, chances: Floats, distances: Floats | None = None) -> Floats:
    """For each move, the entropy H to be expected after it, in nats.

    With the distances from each move's end to the hypotheses, in cells, it is log(D + (e^H - 1) / 2), where
    D is the mean distance. `chances` are as [move, outcome, hypothesis]. Whatever they leave of 1 is the
    chance of finding the source, which costs nothing.
    """
    totals, weights, surprisals = after_outcomes(belief, chances)
    costs = np.maximum((weights * surprisals).sum(-1), 0)
    if distances is not None:
        costs = np.log((weights * distances[:, None]).sum(-1) + np.expm1(costs) / 2 + TINY)
    return (totals * costs).sum(-1)


class Infotaxis(BayesSearch):
    """Each robot takes the step after which the entropy of the target's place is expected to be least.

    Once the target is located, the team goes on as `bayes` does.
    """

    space_aware = False

    def steer(self, picture: Picture, assignment: Assignment) -> Floats:
        belief = Belief.of(self.posterior, self.random)
        if belief.is_located:
            return assignment.goals
        return np.array([self._best_step(belief, position) for position in picture.positions])

    def _best_step(self, belief: Belief, position: Floats) -> Floats:
        briefing, distances = self.briefing, None
        ends = reachable(briefing, position + briefing.stride * HEADINGS)
        if (are_steps := abs(travel(briefing, ends, position) / briefing.stride - 1) < 0.5).any():
            ends = ends[are_steps]
        if self.space_aware:
            distances = (
                np.array([travel(briefing, belief.targets, end) for end in ends]) * 2 / briefing.stop_radius
            )
        return ends[expected_cost(belief, self._chances(belief, ends), distances).argmin()]

    def _chances(self, belief: Belief, ends: Floats) -> Floats:
        """Of no count, one and more; or for other sensors of a low, a middling and a high reading."""
        levels = self.posterior.predict(belief.rows, ends).T
        if isinstance(self.briefing.field, CountField):
            return count_chances(thinned(levels * self.briefing.step_s, belief.weights))
        logs, noise = np.log(levels), self.posterior.noise + 1e-3
        offsets = logs - (logs @ belief.weights)[:, None]
        bounds = TERCILE * np.sqrt(offsets**2 @ belief.weights + noise**2)[:, None]
        low, high = ndtr((-bounds - offsets) / noise), ndtr((offsets - bounds) / noise)
        return np.stack([low, np.maximum(1 - low - high, 0), high], 1)


class SpaceAwareInfotaxis(Infotaxis):
    """It also minds how far the target is likely to be."""

    space_aware = True
