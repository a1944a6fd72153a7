"""Search on the posterior: the stop rule that `bayes` and `dhp` share, and `bayes` itself."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.source_briefing import SourceBriefing
from coop_search.sources.gathering import gather
from coop_search.sources.posterior import Posterior
from coop_search.sources.strategy import Decision, Estimate, Picture, SourceStrategy

KERNEL = 0.3


def distances(points: Floats, others: Floats) -> Floats:
    return np.hypot(points[:, :1] - others[:, 0], points[:, 1:] - others[:, 1])


def densest(points: Floats, width: float) -> Floats:
    """The centre of the densest cluster."""
    x, y = points.T / width
    weights = np.maximum(1 - (x[:, None] - x) ** 2 - (y[:, None] - y) ** 2, 0)
    near = weights[weights.sum(1).argmax()] ** 2
    return near @ points / near.sum()


class BayesSearch(SourceStrategy):
    """Every robot steers straight at the most probable place of the target."""

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        super().__init__(briefing, random)
        self.posterior = Posterior(briefing, random)
        self._scout: str | None = None

    def steer(self, picture: Picture, centre: Floats) -> Floats:
        return np.tile(centre, (len(picture.robots), 1))

    def decide(self, picture: Picture) -> Decision:
        self.posterior.update(picture)
        briefing, targets = self.briefing, self.posterior.targets
        centre = densest(targets, KERNEL)
        errors = np.hypot(*(targets - centre).T)
        estimates = (Estimate(*centre),)
        if (
            distances(targets, picture.positions).max(1) <= briefing.stop_radius
        ).mean() >= briefing.confidence:
            return Decision(picture.positions, True, estimates)
        ranges = np.hypot(*(picture.positions - centre).T)
        rivals = errors > 2 * briefing.stop_radius
        doubt = np.sort(errors[~rivals])[int(0.9 * (~rivals).sum())] if not rivals.all() else 1.0
        parked, _ = gather(briefing, picture.positions, centre, briefing.stop_radius - doubt)
        near = ranges < briefing.stop_radius + briefing.stride
        goals = np.where(near[:, None], parked, self.steer(picture, centre))
        if rivals.mean() <= (1 - briefing.confidence) / 2 or self._scout not in picture.robots:
            self._scout = None
        if (
            self._scout is None
            and rivals.mean() > 1 - briefing.confidence
            and ranges.min() < briefing.stop_radius / 2
        ):
            self._scout, self._left = picture.robots[ranges.argmin()], centre
        if self._scout is not None and np.hypot(*(centre - self._left)) > 2 * briefing.stop_radius:
            self._scout = None
        if self._scout is not None:
            goals[picture.robots.index(self._scout)] = densest(targets[rivals], KERNEL)
        elif rivals.mean() > 1 - briefing.confidence and near.any():
            goals[ranges.argmin()] = centre
        return Decision(goals, False, estimates)
