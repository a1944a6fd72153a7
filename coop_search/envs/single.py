"""One vehicle as a Gymnasium environment."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from gymnasium import Env
from numpy.typing import ArrayLike

from coop_search.api import Experiment, load
from coop_search.core.arrays import Singles
from coop_search.envs.parallel import SearchEnv

Act = Callable[[Singles], ArrayLike]


def single_env(scenario: str | Path | Experiment, teammates: Act | None = None) -> "VehicleEnv":
    """The first vehicle learns. The others follow `teammates`; without that, it searches alone."""
    experiment = scenario if isinstance(scenario, Experiment) else load(scenario)
    return VehicleEnv(SearchEnv(experiment if teammates else experiment.change({"team.count": 1})), teammates)


class VehicleEnv(Env):
    """The first agent of a `SearchEnv`."""

    def __init__(self, team: SearchEnv, teammates: Act | None) -> None:
        self._team, self._teammates, self._name = team, teammates, team.possible_agents[0]
        self.observation_space = team.observation_space(self._name)
        self.action_space = team.action_space(self._name)
        self._observations: dict[str, Singles] = {}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        super().reset(seed=seed)
        self._observations, infos = self._team.reset(seed)
        return self._observations.pop(self._name), infos[self._name]

    def step(self, action: ArrayLike) -> tuple[Singles, float, bool, bool, dict[str, Any]]:
        act, name = self._teammates, self._name
        others = {other: act(each) for other, each in self._observations.items()} if act else {}
        self._observations, rewards, stopped, timed_out, infos = self._team.step(others | {name: action})
        return self._observations.pop(name), rewards[name], stopped[name], timed_out[name], infos[name]

    def figures(self) -> dict[str, float]:
        """Of the latest episode so far, as in summary.json."""
        return self._team.figures()

    def close(self) -> None:
        self._team.close()
