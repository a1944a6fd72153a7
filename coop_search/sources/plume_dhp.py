"""How `dhp` steers in a plume: each robot takes the run whose outcomes the critic rates best."""

from collections.abc import Callable
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.formats.weights_file import Layers
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.estimator.posterior import Posterior
from coop_search.sources.foresight import LOCATED_ENTROPY, Belief, ring_of
from coop_search.sources.networks import forward, silu
from coop_search.sources.plume_state import RUN, UNIT_NATS, UNIT_RUNS, Outlook, PlumeModel, PlumePart
from coop_search.sources.strategy import Picture

HEADINGS = ring_of(12)
NAT_RUNS = 2.0  # the time that a nat of entropy is taken to be worth
CRITIC_RUNS = 10.0  # the unit of the critic's output


def work_left(states: Any) -> Any:
    """The distance and entropy that remain, as a time. A run's utility is its time less the fall in this."""
    return (
        UNIT_RUNS * states[..., PlumePart.MEAN_RANGE] + NAT_RUNS * UNIT_NATS * states[..., PlumePart.ENTROPY]
    )


def time_left(states: Any, critic: Callable[[Any], Any]) -> Any:
    """The work left and the critic's cost-to-go; or once the source is located, the last robot's drive to it.

    The states are arrays or tensors.
    """
    located = UNIT_NATS * states[..., PlumePart.ENTROPY] < LOCATED_ENTROPY
    searching = work_left(states) + CRITIC_RUNS * critic(states - 1)[..., 0]
    return located * UNIT_RUNS * states[..., PlumePart.MOST_RANGE] + ~located * searching


class PlumeSteering:
    """The robots choose in turn, each knowing the others' runs. They choose again at every step."""

    def __init__(self, briefing: SourceBriefing, posterior: Posterior, critic: Layers) -> None:
        """The critic's output is already discounted."""
        self._briefing, self._posterior, self._critic = briefing, posterior, critic
        self._runs: dict[str, Floats] = {}

    def goals(self, picture: Picture, belief: Belief) -> Floats:
        positions, extent = picture.positions, self._briefing.extent
        model = PlumeModel(self._briefing, self._posterior, belief, positions)
        goals = np.clip(positions + [self._runs.get(robot, (0, 0)) for robot in picture.robots], 0, extent)
        model.plan(slice(None), goals)
        for robot, position in enumerate(positions):
            ends = np.clip(position + RUN * HEADINGS, 0, extent)
            goals[robot] = ends[self.choose(model, model.outlook(robot, ends))]
            model.plan(slice(robot, robot + 1), goals[[robot]])
        self._runs = dict(zip(picture.robots, goals - positions, strict=True))
        return goals

    def choose(self, model: PlumeModel, outlook: Outlook) -> int:
        """Equation 7, solved by trying each run."""
        times = time_left(outlook.states, lambda inputs: forward(self._critic, inputs, silu))
        return int((outlook.totals * times).sum(1).argmin())
