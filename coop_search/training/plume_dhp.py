"""Training of the critic with which `dhp` follows a plume.

The model is Bayes' rule, so it need not be learned, and a hit is a chance event, so the critic must know the
cost-to-go J as well as its derivatives. That is globalised DHP (Prokhorov and Wunsch, 1997). The derivative
of J by the belief in one hypothesis is the cost-to-go if that hypothesis is true:

lambda = J + dJ/dR (the hypothesis's values - R)

and its target, as in equations 5 and 6, is the utility and the next lambda, over the hits that it would give.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from coop_search.core.arrays import Floats
from coop_search.formats.weights_file import Layers
from coop_search.sources.bayes import BayesSearch
from coop_search.sources.estimator.posterior import Posterior
from coop_search.sources.foresight import Belief
from coop_search.sources.plume_dhp import CRITIC_RUNS, PlumeSteering, time_left, work_left
from coop_search.sources.plume_state import Outlook, PlumeModel, PlumePart
from coop_search.sources.strategy import Decision, Picture
from coop_search.training.adaptive_critic import descend, layers_of, network
from coop_search.training.episodes import Episode, plume_world

EPISODE_RUNS = 80
HYPOTHESES = 4  # of each state, for which lambda is checked
DERIVATIVE_SHARE = 0.02  # of their errors in the loss; the state cannot tell all that one hypothesis means
BATCH, SWEEP_BATCHES = 256, 16
REPEATS = 2  # of each sweep's batches, before its targets are renewed


class Experience(NamedTuple):
    """A state, and all that could follow it. The last three are for a few of its hypotheses."""

    state: Floats
    next_states: Floats  # [run, outcome, part]
    totals: Floats
    values: Floats  # [hypothesis, part]
    next_values: Floats  # [run, hypothesis, part]
    outcomes: Floats  # their chances, and the surprisals after them, as [run, 2, outcome, hypothesis]


class StrayingSteering(PlumeSteering):
    """Takes a random run in a share of its choices, and remembers the last one's model and outlook."""

    def __init__(self, episode: Episode, posterior: Posterior, critic: Layers, share: float) -> None:
        super().__init__(episode.briefing, posterior, critic)
        self._random, self._share = episode.random, share

    def choose(self, model: PlumeModel, outlook: Outlook) -> int:
        self.model, self.outlook = model, outlook
        if self._random.random() < self._share:
            return int(self._random.integers(len(outlook.states)))
        return super().choose(model, outlook)


class PlumeExplorer(BayesSearch):
    """Keeps an experience from each step, and stops once the source is located."""

    def __init__(
        self, episode: Episode, critic: Layers, straying: float, experiences: list[Experience]
    ) -> None:
        super().__init__(episode.briefing, episode.random)
        self._steering = StrayingSteering(episode, self.posterior, critic, straying)
        self._experiences = experiences

    def decide(self, picture: Picture) -> Decision:
        self.posterior.update(picture.log)
        belief = Belief.of(self.posterior, self.random)
        if belief.is_located:
            return Decision(picture.positions, True)
        goals = self._steering.goals(picture, belief)
        values, outlook = self._steering.model.present(), self._steering.outlook
        picks = self.random.choice(len(belief.weights), HYPOTHESES, p=belief.weights)
        experience = Experience(
            values @ belief.weights,
            outlook.states,
            outlook.totals,
            values[:, picks].T,
            outlook.values[..., picks].transpose(0, 2, 1),
            np.stack([outlook.chances[..., picks], outlook.surprisals[..., picks]], 1),
        )
        self._experiences.append(Experience._make(part.astype(np.float32) for part in experience))
        return Decision(goals)


def targets_of(critic: Callable[[Tensor], Tensor], *experiences: Tensor) -> list[Tensor]:
    """For the parts of a batch of experiences: the states and their hypotheses' values, then J and lambda."""
    states, next_states, totals, values, next_values, outcomes = experiences
    with torch.no_grad():
        times, runs = (totals * time_left(next_states, critic)).sum(2).min(1)
    best = torch.arange(len(states)), runs
    after = next_states[best].requires_grad_()
    rated = time_left(after, critic)
    (slopes,) = torch.autograd.grad(rated.sum(), after)
    chances, surprisals = outcomes[best].unbind(1)
    after_values = next_values[best][:, None].repeat(1, chances.shape[1], 1, 1)
    after_values[..., PlumePart.ENTROPY] = surprisals
    lambdas = (rated[..., None] + (slopes[:, :, None] * (after_values - after[:, :, None])).sum(-1)).detach()
    return [states, values, 1 + times - work_left(states), 1 + (chances * lambdas).sum(1) - work_left(values)]


class PlumeLearner:
    """The critic, and the states that it has met."""

    def __init__(self, random: np.random.Generator, discount: float) -> None:
        self._random, self._discount = random, discount
        self._experiences: list[Experience] = []
        self.critic = network((len(PlumePart), 64, 64, 1), nn.SiLU)

    def layers(self) -> Layers:
        *hidden, last = layers_of(self.critic)
        return *hidden, self._discount * last

    def practise(self, episodes: int, straying: float) -> Iterator[float]:
        """Yields the runs that it took to locate each source."""
        for _ in range(episodes):
            episode = Episode(plume_world(self._random), self._random)
            explorer = PlumeExplorer(episode, self.layers(), straying, self._experiences)
            yield sum(1 for _ in episode.play(explorer, EPISODE_RUNS))

    def adapt(self, steps: int) -> Iterator[float]:
        """Yields the squared error of J, in runs."""
        experiences = [torch.from_numpy(np.array(part)) for part in zip(*self._experiences, strict=True)]
        batches, error = self._batches(experiences), 0.0

        def loss() -> Tensor:
            nonlocal error
            states, values, costs, lambdas = next(batches)
            states = states.detach().requires_grad_()
            rated = CRITIC_RUNS * self.critic(states - 1)[:, 0]
            (slopes,) = torch.autograd.grad(rated.sum(), states, create_graph=True)
            departures = (slopes[:, None] * (values - states.detach()[:, None])).sum(-1)
            errors = (rated - costs).square().mean()
            error = errors.item()
            return errors + DERIVATIVE_SHARE * (departures - (lambdas - costs[:, None])).square().mean()

        for _ in descend((self.critic,), steps, loss):
            yield error

    def _discounted(self, inputs: Tensor) -> Tensor:
        return self._discount * self.critic(inputs)

    def _batches(self, experiences: list[Tensor]) -> Iterator[list[Tensor]]:
        while True:
            picks = torch.randint(len(experiences[0]), (BATCH * SWEEP_BATCHES,))
            parts = targets_of(self._discounted, *(part[picks] for part in experiences))
            for _ in range(REPEATS):
                for batch in torch.randperm(len(picks)).split(BATCH):
                    yield [part[batch] for part in parts]
