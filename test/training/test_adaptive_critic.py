"""DHP on a linear-quadratic problem, whose cost-to-go x'Px and best action -Kx are known exactly."""

import numpy as np
import pytest
from scipy.linalg import solve_discrete_are

torch = pytest.importorskip("torch")

from coop_search.sources.networks import forward  # noqa: E402
from coop_search.training.adaptive_critic import adapt, layers_of, network  # noqa: E402

A, B = np.array([[0.9, 0.3], [-0.1, 0.8]]), np.array([[0.0], [0.5]])
Q, R = np.diag([0.5, 0.2]), np.array([[0.3]])


def transition(states, actions):
    a, b, q, r = (torch.tensor(matrix).float() for matrix in (A, B, Q, R))
    return states @ a.T + actions @ b.T, (states @ q * states).sum(1) + (actions @ r * actions).sum(1)


def relative_error(found, exact):
    return np.linalg.norm(found - exact) / np.linalg.norm(exact)


def test_the_critic_and_the_actor_match_the_riccati_solution():
    discount = 0.9
    torch.manual_seed(0)
    torch.set_num_threads(1)
    actor, critic = network((2, 32, 1), torch.nn.Tanh), network((2, 32, 2), torch.nn.Tanh)
    list(adapt(actor, critic, lambda: (3 * torch.rand(128, 2) - 1.5, transition), discount, 2500))

    p = solve_discrete_are(discount**0.5 * A, discount**0.5 * B, Q, R)
    gain = np.linalg.solve(R + discount * B.T @ p @ B, discount * B.T @ p @ A)
    states = np.random.default_rng(0).uniform(-1, 1, (500, 2))
    critic_error = relative_error(forward(layers_of(critic), states, np.tanh), 2 * states @ p)
    actor_error = relative_error(forward(layers_of(actor), states, np.tanh), -states @ gain.T)
    print(f"critic {critic_error:.1%}, actor {actor_error:.1%}")
    assert critic_error < 0.05
    assert actor_error < 0.05
