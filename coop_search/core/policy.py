"""A learned policy, which any job accepts as a strategy."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from coop_search.core.arrays import Floats, Singles
from coop_search.core.errors import CoopSearchError


class PolicySizes(NamedTuple):
    """How many numbers a vehicle observes, and how many its action has. All lie from -1 to 1."""

    observation: int
    action: int


class Policy:
    """A function from one vehicle's observation to its action, as in `coop_search.envs`."""

    def __init__(self, act: Callable[[Singles], ArrayLike]) -> None:
        self.act = act
        self.__name__ = getattr(act, "__name__", "policy").strip("<>")

    def actions(self, observations: Mapping[str, Singles]) -> Mapping[str, ArrayLike]:
        """By the vehicle's name. Override it for a policy that acts for the whole team."""
        return {name: self.act(observation) for name, observation in observations.items()}


def checked_action(actions: Mapping[str, ArrayLike], name: str, size: int) -> Floats:
    """One vehicle's, clipped to its bounds."""
    action = np.asarray(actions.get(name, ()), float).ravel()
    if len(action) != size or not np.isfinite(action).all():
        raise CoopSearchError(
            f"the action of {name} is {action.tolist()}; give a list of {size} from -1 to 1"
        )
    return np.minimum(np.maximum(action, -1.0), 1.0)
