"""Training of `dhp-paper`, with the paper's networks: one hidden layer of 20 logsig units each."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from coop_search.core.arrays import Floats
from coop_search.formats.weights_file import Layers
from coop_search.sources.dhp_paper import PaperDhp, paper_states
from coop_search.sources.dhp_settings import DhpOptions
from coop_search.sources.networks import SIZES
from coop_search.sources.strategy import Decision, Picture
from coop_search.training.adaptive_critic import Transition, adapt, descend, layers_of, network
from coop_search.training.episodes import Episode, lamp_world

TEAMS = (1, 2, 4, 10)
EPISODE_STEPS = 30
BATCH = 512
PARTS = SIZES["dhp-paper"][0]


class PaperExplorer(PaperDhp):
    """Strays from the actor, and remembers its last states and actions."""

    def __init__(self, episode: Episode, actor: nn.Module, straying: float) -> None:
        super().__init__(episode.briefing, episode.random, DhpOptions({"dhp-paper": layers_of(actor)}))
        self._straying = straying
        self.last = np.empty(0)

    def decide(self, picture: Picture) -> Decision:
        """It never stops."""
        return Decision(self.roam(picture))

    def headings_rad(self, picture: Picture) -> Floats:
        headings_rad = super().headings_rad(picture) + self.random.normal(
            0, 3 * self._straying, len(picture.robots)
        )
        self.last = np.column_stack([paper_states(picture), headings_rad / (2 * np.pi)])
        return headings_rad


class PaperLearner:
    """Equation 13's utility needs the true target, which the state lacks, so the model predicts it too."""

    def __init__(self, random: np.random.Generator, discount: float) -> None:
        self._random, self._discount = random, discount
        self._rows: list[Floats] = []
        self.actor = network((PARTS, 20, 1), nn.Sigmoid)
        self.critic = network((PARTS, 20, PARTS), nn.Sigmoid)
        self.model = network((PARTS + 2, 40, PARTS + 1), nn.Tanh)

    def layers(self) -> Layers:
        return layers_of(self.actor)

    def practise(self, episodes: int, straying: float) -> Iterator[float]:
        for _ in range(episodes):
            episode = Episode(lamp_world(TEAMS, self._random), self._random)
            explorer, taken, utilities = PaperExplorer(episode, self.actor, straying), [], []
            for _ in episode.play(explorer, EPISODE_STEPS):
                taken.append(explorer.last)
                utilities.append(episode.ranges() ** 2 / 2)
            # The step's change of the utility has the same best action, and is far easier to predict.
            changes = np.diff(utilities, axis=0)[..., None] / episode.briefing.stride
            steps = np.array(taken)
            self._rows.append(np.concatenate(np.dstack([steps[:-1], steps[1:, :, :PARTS], changes])))
            yield episode.wasted_route()

    def _predict(self, states: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        angles = 2 * torch.pi * actions
        outputs = self.model(torch.cat([4 * states, angles.cos(), angles.sin()], 1))
        return states + outputs[:, :PARTS], outputs[:, PARTS]

    def fit_model(self, steps: int) -> Iterator[float]:
        """Yields the share of the change of state and utility that is left unexplained."""
        rows = torch.tensor(np.vstack(self._rows)).float()
        states, actions, after, utilities = rows.split([PARTS, 1, PARTS, 1], 1)
        variance = (after - states).var(0).sum() + utilities.var()

        def loss() -> Tensor:
            picks = torch.randint(len(rows), (BATCH,))
            next_states, costs = self._predict(states[picks], actions[picks])
            errors = (next_states - after[picks]).square().sum(1) + (costs - utilities[picks, 0]).square()
            return errors.mean() / variance

        yield from descend((self.model,), steps, loss)

    def adapt(self, steps: int) -> Iterator[float]:
        recorded = torch.tensor(np.vstack(self._rows)[:, :PARTS]).float()

        def batch() -> tuple[Tensor, Transition]:
            return recorded[torch.randint(len(recorded), (BATCH,))], self._predict

        yield from adapt(self.actor, self.critic, batch, self._discount, steps)
