"""What a UAV strategy is: a model of what is worth looking at, and a planner that flies to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, runtime_checkable

from numpy.typing import ArrayLike

from coop_search.core.arrays import Floats, Ints
from coop_search.core.strategy_settings import StrategySettings, build
from coop_search.flying.messages import Plan
from coop_search.targets.briefing import Briefing
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.messages import CopUpdate, Rewards, RewardWindow, VehicleFlight


@dataclass(frozen=True)
class News:
    """What the team has learned since the last plan."""

    heat: HeatMap
    changed_cells: Ints
    updates: Sequence[CopUpdate]  # oldest first, with no repeats


class RewardModel(Protocol):
    """Learns from the COP what is worth looking at."""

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


@runtime_checkable
class Rebriefable(Protocol):
    """A reward model that wants to know of the operator's zones and marks."""

    def rebrief(self, briefing: Briefing) -> None:
        """The same grid and team, with the zones cut from the area and the marks in `priority`."""


class PathPlanner(Protocol):
    """Chooses where each UAV flies. It is built again whenever a no-fly zone is added or lifted."""

    def plan(self, now_s: float, rewards: Rewards) -> Sequence[Plan]:
        """A plan for each UAV in `rewards.team`."""


@dataclass(frozen=True)
class UavStrategy:
    """Two parts, each built from the briefing. One with a parameter `settings` also gets its settings."""

    reward_model: Callable[..., RewardModel]
    planner: Callable[..., PathPlanner]
    settings_type: type[StrategySettings] | None = None
    heeds_marks: bool = False  # its rewards follow the briefing's `priority`

    @property
    def __name__(self) -> str:
        """What it is called in results, if a program hands it over with no name."""
        return getattr(self.reward_model, "__name__", "strategy")

    def given(self, settings: Any) -> "UavStrategy":
        """The strategy whose parts need only the briefing."""
        return UavStrategy(
            partial(build, self.reward_model, settings=settings),
            partial(build, self.planner, settings=settings),
            heeds_marks=self.heeds_marks,
        )
