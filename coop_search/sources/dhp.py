"""Search by dual heuristic programming: trained networks steer each robot."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.fields.gas import Gas
from coop_search.sources.bayes import Assignment, BayesSearch
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.dhp_settings import DhpOptions, DhpSettings
from coop_search.sources.dhp_state import Observation, Observer, as_points, direction
from coop_search.sources.foresight import Belief
from coop_search.sources.networks import PLUME, forward, network_of
from coop_search.sources.plume_dhp import PlumeSteering
from coop_search.sources.strategy import Picture

MAX_SWERVE_RAD = 1.5  # from the pull
SLOWEST_PACE = 0.2  # a share of the top speed
RESERVE = 1.5  # a robot keeps a pace at which it could still drive this far in the time left


class DhpSearch(BayesSearch):
    """It has the estimator, stop rule and motion limits of `bayes`, and differs only in steering."""

    settings_type = DhpSettings

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator, settings: DhpOptions) -> None:
        super().__init__(briefing, random)
        self._min_pace = settings.min_pace
        self._observer = Observer(self.posterior)
        self._layers = network_of(settings.weights, "dhp")
        self._plume = None
        if isinstance(briefing.field, Gas) and not briefing.floor:
            self._plume = PlumeSteering(briefing, self.posterior, network_of(settings.weights, PLUME))

    def act(self, observation: Observation, assignment: Assignment) -> Floats:
        """Each robot's swerve and pace, both from -1 to 1."""
        return np.tanh(forward(self._layers, observation.states, np.tanh))

    def steer(self, picture: Picture, assignment: Assignment) -> Floats:
        """The networks know no walls, so in a floor plan the robots steer as those of `bayes` do."""
        if self._plume:
            belief = Belief.of(self.posterior, self.random)
            return assignment.goals if belief.is_located else self._plume.goals(picture, belief)
        return assignment.goals if self.briefing.floor else self._swerve(picture, assignment)

    def _swerve(self, picture: Picture, assignment: Assignment) -> Floats:
        """By the action network. A robot that has arrived takes only its pace from it."""
        observation, stride = self._observer.observe(picture, assignment), self.briefing.stride
        swerves, paces = self.act(observation, assignment).T
        least = max(self._min_pace, RESERVE / (max(picture.steps_left, 1) * stride))
        paces = np.clip(np.interp(paces, (-1, 1), (SLOWEST_PACE, 1)), min(least, 1), 1)
        to_goals = as_points(assignment.goals - picture.positions)
        headings = np.where(
            assignment.arrived,
            direction(to_goals),
            observation.axes * np.exp(1j * observation.sides * MAX_SWERVE_RAD * swerves),
        )
        moves = headings * np.minimum(paces * stride, abs(to_goals))
        return picture.positions + np.column_stack([moves.real, moves.imag])
