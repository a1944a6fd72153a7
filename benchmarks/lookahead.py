"""A costly online planner, which shows how much there is to gain by looking ahead in a plume."""

import numpy as np

from coop_search.sources.foresight import TINY, ring_of, thinned
from coop_search.sources.gathering import distances
from coop_search.sources.infotaxis import Infotaxis
from coop_search.sources.plume_state import RUN

RUNS = RUN * ring_of(8)


class Lookahead(Infotaxis):
    """Each robot searches the whole tree of its next three runs, with a hit or none in each: 4,096 leaves.

    Each run adds the cost of space-aware infotaxis. With a cost at the leaves alone, robots put off moving.
    """

    depth = 3

    def _best_step(self, belief, position):
        self._belief = belief._replace(
            weights=np.float32(belief.weights), surprisals=np.float32(belief.surprisals)
        )
        costs = self._costs(position[None], self._belief.weights[None, None], self.depth)
        return np.clip(position + RUNS[costs.argmin()], 0, self.briefing.extent)

    def _costs(self, starts, weights, depth):
        """Expected, as [path, run, history], from the joint weights as [path, history, hypothesis]."""
        belief, briefing = self._belief, self.briefing
        ends = np.clip(starts[:, None] + RUNS, 0, briefing.extent).reshape(-1, 2)
        middles = (ends + starts.repeat(len(RUNS), 0)) / 2
        rates = sum(self.posterior.predict(belief.rows, points).T for points in (middles, ends)) / 2
        none = np.exp(-np.float32(thinned(rates * briefing.step_s * RUN / briefing.stride, belief.weights)))
        weights = weights.repeat(len(RUNS), 0)
        weights = np.hstack([weights * none[:, None], weights * (1 - none[:, None])]) + TINY
        totals = weights.sum(-1)
        surprisals = belief.surprisals - np.log(weights / belief.weights)
        entropies = np.maximum((weights * surprisals).sum(-1) / totals + np.log(totals), 0)
        cells = np.float32(distances(ends, belief.targets) * 2 / briefing.stop_radius)
        costs = totals * np.log((weights @ cells[..., None])[..., 0] / totals + np.expm1(entropies) / 2)
        if depth > 1:
            costs += self._costs(ends, weights, depth - 1).min(1)
        return costs.reshape(len(starts), len(RUNS), 2, -1).sum(2)
