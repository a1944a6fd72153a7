"""What a strategy for finding a person is: it gives routes, which UAVs leave only for second looks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from coop_search.core.arrays import Floats
from coop_search.core.strategy_settings import StrategySettings
from coop_search.models.motion.flight import Flight
from coop_search.models.site.routes import Router
from coop_search.rescue.briefing import FindBriefing


class Searcher(NamedTuple):
    """One UAV, as it was last heard."""

    name: str
    flight: Flight
    silent_s: float  # since then
    is_out: bool  # it is free to search, and not going home, at home or handed back
    battery: int  # counted from 1
    left_s: float  # until it must have landed, or the mission ends
    has_route: bool
    unflown_m: Floats  # the rest of that route, if it is known

    @property
    def needs_route(self) -> bool:
        return self.is_out and not self.has_route and self.is_heard

    @property
    def is_heard(self) -> bool:
        return self.silent_s < 30


@dataclass(frozen=True)
class Situation:
    """What the team knows now."""

    now_s: float
    team: Sequence[Searcher]
    unfound: Callable[[], Floats]  # the chance that the subject is in each cell, and has been missed


class Course(NamedTuple):
    """A route for one UAV. It is led round any no-fly zone before it is sent."""

    corners_m: Floats
    lasts: bool = False  # it is taken up again after a change of battery
    lands: bool = False  # at its end the UAV changes its battery


class FindStrategy(ABC):
    """Made once a run, and asked every few seconds."""

    settings_type: ClassVar[type[StrategySettings] | None] = None  # the section that it declares, if any

    def __init__(self, briefing: FindBriefing, settings: Any = None) -> None:
        self.briefing, self.settings = briefing, settings

    @abstractmethod
    def plan(self, situation: Situation) -> Mapping[str, Course]:
        """New courses by the UAV's name, at least for each that `needs_route`. The others carry on."""


def groups_of(briefing: FindBriefing, team: Sequence[Searcher]) -> list[tuple[Router, list[Searcher]]]:
    """The UAVs that can reach the same ground, each group with the widest of its airspaces."""
    routers = {each.name: briefing.router_of(each.name, each.flight) for each in team}
    groups: dict[Router, list[Searcher]] = {}
    widest_first = sorted(routers.values(), key=lambda router: -router.region.area)
    for each in team:
        shared = next(
            router for router in widest_first if router.region.intersects(routers[each.name].region)
        )
        groups.setdefault(shared, []).append(each)
    return list(groups.items())
