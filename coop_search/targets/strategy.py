"""What a UAV strategy is: a model of what is worth looking at, and a planner that flies to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from numpy.typing import ArrayLike

from coop_search.core.arrays import Floats, Ints
from coop_search.core.briefing import Briefing
from coop_search.core.uav_messages import CopUpdate, Plan, Rewards, RewardWindow, VehicleFlight
from coop_search.targets.heat_map import HeatMap


@dataclass(frozen=True)
class News:
    """What the team has learned since the last plan."""

    heat: HeatMap
    changed_cells: Ints
    updates: Sequence[CopUpdate]  # oldest first, with no repeats


class RewardModel(Protocol):
    def learn(self, now_s: float, news: News) -> None: ...

    def windows(self, team: Sequence[VehicleFlight]) -> Sequence[RewardWindow]:
        """What the planner needs to know of the map."""

    def density(self, heat: HeatMap) -> Floats:
        """The estimate of each cell's mean target count."""

    def reward(self) -> Floats:
        """Each cell's present reward, for display."""


@runtime_checkable
class Restorable(Protocol):
    """A reward model that learns more than the heat map holds, and wants it back after a restart."""

    def save(self) -> Mapping[str, ArrayLike]:
        """What it has learned, as numbers or arrays of them."""

    def restore(self, saved: Mapping[str, Floats]) -> None:
        """Go back to what `save` returned, each array now flat. The next news has every cell ever seen."""


class PathPlanner(Protocol):
    def plan(self, now_s: float, rewards: Rewards) -> Sequence[Plan]:
        """A plan for each UAV in `rewards.team`."""


@dataclass(frozen=True)
class UavStrategy:
    reward_model: Callable[[Briefing], RewardModel]
    planner: Callable[[Briefing], PathPlanner]
