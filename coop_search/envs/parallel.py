"""A whole team as a PettingZoo environment."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike
from pettingzoo import ParallelEnv

from coop_search.api import Experiment, load
from coop_search.core.arrays import Singles
from coop_search.core.errors import CoopSearchError
from coop_search.core.policy import checked_action
from coop_search.envs.episode import LEARNER, Episode

Infos = dict[str, dict[str, Any]]


def parallel_env(scenario: str | Path | Experiment) -> "SearchEnv":
    """From a bundled scenario's name, a YAML file or an `Experiment`. Its strategy is not used."""
    return SearchEnv(scenario if isinstance(scenario, Experiment) else load(scenario))


class SearchEnv(ParallelEnv):
    """Each vehicle is an agent, and all get the team's reward. A step lasts until the next plan.

    A vehicle that is not free to search keeps its last observation, and its action is not used.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "coop_search_v0", "render_modes": []}
    render_mode = None

    def __init__(self, experiment: Experiment) -> None:
        self._mission = experiment.change(strategy=LEARNER).mission
        self._sizes = sizes = self._mission.policy_sizes()
        self.possible_agents, self.agents = list(sizes), list[str]()
        self.observation_spaces = {name: Box(-1, 1, (each.observation,)) for name, each in sizes.items()}
        self.action_spaces = {name: Box(-1, 1, (each.action,)) for name, each in sizes.items()}
        self._next_seed: int = self._mission.scenario.seed
        self._episode: Episode | None = None
        self._earned = 0.0

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Singles], Infos]:
        """A seed gives the world of that seed in `run`. With none, the next one is taken."""
        seed = self._next_seed if seed is None else int(seed)
        self._episode, self._next_seed = Episode(self._mission, seed), seed + 1
        self.agents = list(self.possible_agents)
        self._latest = {name: np.zeros(each.observation, np.float32) for name, each in self._sizes.items()}
        observations, infos = self._observed(self._episode.resume())
        self._earned = self._episode.recorder.earned()
        return observations, infos

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[dict[str, Singles], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not (self.agents and self._episode):
            raise CoopSearchError("no episode is under way; call reset first")
        episode, names = self._episode, self.agents
        for name in self._acting:  # here, a bad action leaves the episode as it was
            checked_action(actions, name, self._sizes[name].action)
        new = episode.resume(actions)
        observations, infos = self._observed(new)
        earlier, self._earned = self._earned, episode.recorder.earned()
        stopped = episode.host.finished
        if new is None:
            self.agents = []
        rewards = dict.fromkeys(names, float(self._earned - earlier))
        ends = (
            dict.fromkeys(names, new is None and stopped),
            dict.fromkeys(names, new is None and not stopped),
        )
        return observations, rewards, *ends, infos

    def figures(self) -> dict[str, float]:
        """Of the latest episode so far, as in summary.json."""
        if not self._episode:
            raise CoopSearchError("there has been no episode; call reset first")
        return self._episode.recorder.figures()

    def close(self) -> None:
        self._episode, self.agents = None, []

    def _observed(self, new: Mapping[str, Singles] | None) -> tuple[dict[str, Singles], Infos]:
        self._acting = new = new or {}
        self._latest = {name: new[name] if name in new else old.copy() for name, old in self._latest.items()}
        return dict(self._latest), {name: {"acts": name in new} for name in self._latest}
