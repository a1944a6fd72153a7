"""Training of `dhp`: practice, fit the model network, then adapt the critic and the actor through it."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from coop_search.core.arrays import Floats
from coop_search.formats.weights_file import Layers
from coop_search.sources.bayes import Assignment
from coop_search.sources.dhp import MAX_SWERVE_RAD, SLOWEST_PACE, DhpSearch
from coop_search.sources.dhp_settings import DhpOptions
from coop_search.sources.dhp_state import Observation, StatePart
from coop_search.training.adaptive_critic import Transition, adapt, descend, layers_of, network
from coop_search.training.episodes import Episode, lamp_world

TEAMS = (1, 1, 1, 2, 2, 4)
EPISODE_STEPS = 150
BATCH = 512
ROUTE_PRICE = 0.1  # of a stride, in steps of time
ENTROPY_PRICE = 1.0
ERROR_PRICE = 0.1
DISTRUST = 0.75  # progress counts for less while the estimate is in doubt, and least for a scout
SATURATION_PRICE = 2e-3
CHANGING = StatePart.SCOUT  # the parts before this one


class BeliefExplorer(DhpSearch):
    """Strays from the actor in spells of a few steps, and keeps what each step did."""

    def __init__(self, episode: Episode, actor: nn.Module, straying: float, rows: list[Floats]) -> None:
        super().__init__(episode.briefing, episode.random, DhpOptions({"dhp": layers_of(actor)}))
        self._straying, self._rows = straying * np.array([0.7, 1.5]), rows
        self._strays = episode.random.normal(0, self._straying, (len(episode.briefing.robots), 2))
        self._last: tuple[Floats, Floats, Assignment] | None = None

    def act(self, observation: Observation, assignment: Assignment) -> Floats:
        self._strays = 0.6 * self._strays + 0.8 * self.random.normal(0, self._straying, self._strays.shape)
        actions = np.clip(super().act(observation, assignment) + self._strays, -1, 1)
        if self._last is not None:
            before, taken, earlier = self._last
            same_assignment = ~earlier.arrived & (earlier.scouting == assignment.scouting)
            self._rows.append(np.hstack([before, taken, observation.states])[same_assignment])
        self._last = observation.states, actions, assignment
        return actions


def motion(actions: Tensor) -> Tensor:
    """The step ahead, the step aside and its length, in strides."""
    paces = SLOWEST_PACE + (1 - SLOWEST_PACE) * (actions[:, 1] + 1) / 2
    swerves_rad = MAX_SWERVE_RAD * actions[:, 0]
    return torch.stack([paces * swerves_rad.cos(), paces * swerves_rad.sin(), paces], 1)


def utility(states: Tensor, moves: Tensor) -> Tensor:
    """The time and the route that a step is expected to waste, and the robot's share of the unknown."""
    trust = 1 - DISTRUST * torch.maximum(states[:, StatePart.DOUBT], states[:, StatePart.SCOUT])
    progress = moves[:, 0] * states[:, StatePart.AGREEMENT] * trust
    ignorance = ENTROPY_PRICE * states[:, StatePart.ENTROPY] + ERROR_PRICE * states[:, StatePart.ERROR]
    return 1 - progress + ROUTE_PRICE * (moves[:, 2] - progress) + ignorance * states[:, StatePart.TEAM_SHARE]


class BeliefLearner:
    """The actor, critic and model networks of `dhp`, and the steps that it has practised."""

    def __init__(self, random: np.random.Generator, discount: float) -> None:
        self._random, self._discount = random, discount
        self._rows: list[Floats] = []
        self.actor = network((len(StatePart), 32, 32, 2), nn.Tanh)
        self.critic = network((len(StatePart), 64, 64, len(StatePart)), nn.Tanh)
        self.model = network((len(StatePart), 64, 64, 4 * CHANGING), nn.SiLU)

    def layers(self) -> Layers:
        return layers_of(self.actor)

    def practise(self, episodes: int, straying: float) -> Iterator[float]:
        for _ in range(episodes):
            episode = Episode(lamp_world(TEAMS, self._random), self._random)
            for _ in episode.play(BeliefExplorer(episode, self.actor, straying, self._rows), EPISODE_STEPS):
                pass
            yield episode.wasted_route()

    def _predict(self, states: Tensor, moves: Tensor) -> Tensor:
        """The change of state. It is linear in the move, which keeps its slopes sound in noisy data."""
        terms = self.model(states).view(len(states), 4, CHANGING)
        changes = terms[:, 0] + (terms[:, 1:] * moves[:, :, None]).sum(1)
        return nn.functional.pad(changes, (0, len(StatePart) - CHANGING))

    def _steps(self) -> tuple[Tensor, Tensor, Tensor]:
        """The states, moves and changes of all practice so far."""
        before, actions, after = (
            torch.tensor(np.vstack(self._rows)).float().split([len(StatePart), 2, len(StatePart)], 1)
        )
        changes = after - before
        changes[:, CHANGING:] = 0
        return before, motion(actions), changes

    def fit_model(self, steps: int) -> Iterator[float]:
        """Yields the share of the state's change that is left unexplained."""
        states, moves, changes = self._steps()
        scales = changes[:, :CHANGING].std(0)

        def loss() -> Tensor:
            picks = torch.randint(len(states), (BATCH,))
            errors = self._predict(states[picks], moves[picks]) - changes[picks]
            return (errors[:, :CHANGING] / scales).square().mean()

        self.model.requires_grad_(True)
        yield from descend((self.model,), steps, loss)
        self.model.requires_grad_(False)

    def adapt(self, steps: int) -> Iterator[float]:
        recorded, moves, changes = self._steps()
        surprises = changes - self._predict(recorded, moves)  # what each step's readings added

        def batch() -> tuple[Tensor, Transition]:
            picks = torch.randint(len(recorded), (BATCH,))

            def transition(states: Tensor, outputs: Tensor) -> tuple[Tensor, Tensor]:
                moves = motion(outputs.tanh())
                costs = utility(states, moves) + SATURATION_PRICE * outputs.square().sum(1)
                return states + self._predict(states, moves) + surprises[picks], costs

            return recorded[picks], transition

        yield from adapt(self.actor, self.critic, batch, self._discount, steps)
