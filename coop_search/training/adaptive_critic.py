"""Dual heuristic programming, for any problem: equations 3 to 7 of Zhang and Wunsch."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from coop_search.formats.weights_file import Layers

# From states R(t) and actions A(t) to the next states R(t+1) and the utilities U(t), differentiably.
Transition = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]

LEARNING_RATE = 3e-3
CRITIC_LAG = 0.05  # share by which the critic of the next step follows the one being trained


def network(sizes: Sequence[int], activation: type[nn.Module]) -> nn.Sequential:
    """With a linear last layer that starts near zero."""
    linears = [nn.Linear(inputs, outputs) for inputs, outputs in pairwise(sizes)]
    linears[-1].weight.data *= 0.1
    linears[-1].bias.data *= 0.0
    return nn.Sequential(*[module for linear in linears for module in (linear, activation())][:-1])


def layers_of(trained: nn.Module) -> Layers:
    linears = (module for module in trained.modules() if isinstance(module, nn.Linear))
    return tuple(
        np.vstack([linear.weight.detach().numpy().T, linear.bias.detach().numpy()]).astype(float)
        for linear in linears
    )


def descend(modules: Sequence[nn.Module], steps: int, loss_of: Callable[[], Tensor]) -> Iterator[float]:
    """Adam, with a rate that falls to zero. Yields the loss at each step."""
    optimiser = torch.optim.Adam(
        [p for module in modules for p in module.parameters()], LEARNING_RATE, fused=True
    )
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / steps)
        optimiser.zero_grad()
        loss = loss_of()
        loss.backward()
        optimiser.step()
        yield loss.item()


def adapt(
    actor: nn.Module,
    critic: nn.Module,
    batch: Callable[[], tuple[Tensor, Transition]],
    discount: float,
    steps: int,
) -> Iterator[float]:
    """Train both networks on batches of states, each with its transition.

    Yields the critic's squared error as a share of its squared target.
    """
    next_critic = deepcopy(critic).requires_grad_(False)
    target_size = 1.0

    def critic_error() -> Tensor:
        nonlocal target_size
        states, transition = batch()
        states = states.detach().requires_grad_()
        next_states, utilities = transition(states, actor(states))
        lambdas = next_critic(next_states.detach())
        # The derivatives of this sum are those of U(t) + gamma J(t+1). By the state, along every path through
        # the actor and the model, they are the critic's target (equations 5 and 6). By the actor's weights,
        # they are the slope that equation 7 sets to zero.
        cost_to_go = utilities + discount * (lambdas * next_states).sum(1)
        cost_to_go.mean().backward()
        assert states.grad is not None
        targets = len(states) * states.grad
        target_size = targets.square().sum(1).mean().item()
        errors = critic(states.detach()) - targets  # equation 4
        return errors.square().sum(1).mean()  # equation 3

    for error in descend((actor, critic), steps, critic_error):
        for lagging, leading in zip(next_critic.parameters(), critic.parameters(), strict=True):
            lagging.lerp_(leading.detach(), CRITIC_LAG)
        yield error / target_size
