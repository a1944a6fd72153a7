"""Search by dual heuristic programming: a trained action network sets each robot's heading and pace."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.sources.bayes import BayesSearch, Errand
from coop_search.sources.dhp_state import Part, observe
from coop_search.sources.networks import action_network, forward
from coop_search.sources.strategy import Picture

MAX_SWERVE_RAD = 1.5  # from the pull
LEADER_PACE = 0.3  # the least, so that the search always moves on
IDLE_PACE = 0.05  # under which a robot stands


class DhpSearch(BayesSearch):
    """It has the estimator, stop rule and motion limits of `bayes`, and differs only in steering."""

    def act(self, picture: Picture, errand: Errand, states: Floats) -> Floats:
        """Each robot's swerve and pace, both from -1 to 1."""
        return np.tanh(forward(action_network(self.briefing, "dhp"), states, np.tanh))

    def steer(self, picture: Picture, errand: Errand) -> Floats:
        states, axes_rad, sides = observe(self.posterior, picture.positions, errand)
        swerves, paces = self.act(picture, errand, states).T
        least = LEADER_PACE * states[:, Part.LEADER]
        paces = least + (1 - least) * (paces + 1) / 2
        strides = self.briefing.stride * np.maximum(paces * (paces > IDLE_PACE), self.briefing.min_pace)
        # A long stride would carry a robot past its aim.
        strides = np.minimum(strides, np.hypot(*(errand.aims - picture.positions).T))
        headings_rad = axes_rad + sides * MAX_SWERVE_RAD * swerves
        return picture.positions + strides[:, None] * np.column_stack(
            [np.cos(headings_rad), np.sin(headings_rad)]
        )
