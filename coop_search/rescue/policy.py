"""A learned policy as a strategy for finding a person."""

from typing import ClassVar

import numpy as np

from coop_search.core.arrays import Floats, Singles
from coop_search.core.policy import Policy, PolicySizes, checked_action
from coop_search.models.site.local_view import PATCHES, LocalView
from coop_search.rescue.strategy import Course, FindStrategy, Searcher, Situation

SIZES = PolicySizes(observation=8 + 3 * PATCHES, action=2)
REACH_S = 30.0  # an action of 1 is the way flown in this time
NEAR_RADII = 2.0  # of the footprint, in a near patch


class PolicySearch(FindStrategy):
    """Each UAV that is free to search flies to the point that its action names, east and north of it."""

    policy: ClassVar[Policy]

    def plan(self, situation: Situation) -> dict[str, Course]:
        free = [uav for uav in situation.team if uav.is_out and uav.is_heard]
        if not free:
            return {}
        unfound = situation.unfound().ravel()
        actions = self.policy.actions({uav.name: self._observe(uav, situation, unfound) for uav in free})
        courses = {}
        for name, flight, *_ in free:
            reach_m = REACH_S * self.briefing.team[name].motion.speed_mps
            courses[name] = Course(flight[:2] + reach_m * checked_action(actions, name, SIZES.action)[None])
        return courses

    def _observe(self, searcher: Searcher, situation: Situation, unfound: Floats) -> Singles:
        briefing, flight, uav = self.briefing, searcher.flight, self.briefing.team[searcher.name]
        view = LocalView(briefing.grid, flight.x_m, flight.y_m, 0.0, NEAR_RADII * uav.sensor.radius_m)
        own = (
            *view.pose()[:2],
            np.cos(flight.heading_rad),
            np.sin(flight.heading_rad),
            flight.east_mps / uav.motion.speed_mps,
            flight.north_mps / uav.motion.speed_mps,
            searcher.left_s / (uav.base.endurance_s if uav.base else briefing.duration_s),
            1 - situation.now_s / briefing.duration_s,
        )
        inside, chances = view.means(np.array([briefing.inside[view.cells], unfound[view.cells]]))
        teammates_m = np.reshape(
            [each.flight[:2] for each in situation.team if each is not searcher], (-1, 2)
        )
        parts = own, inside, chances / (chances.max() + 1e-300), view.counts(teammates_m)
        return np.clip(np.concatenate(parts), -1, 1).astype(np.float32)


def strategy_of(policy: Policy) -> type[FindStrategy]:
    return type("PolicySearch", (PolicySearch,), {"policy": policy})
