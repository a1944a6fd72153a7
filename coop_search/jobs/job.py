"""What a job is. Everything outside a job knows it only by this, and by its `Mission` and `Recorder`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from coop_search.core.scenario import Scenario
from coop_search.core.strategy_settings import StrategySettings

if TYPE_CHECKING:
    from coop_search.jobs.mission import Mission


@dataclass(frozen=True)
class Metric:
    """How a study names and treats one of a run's figures."""

    name: str
    title: str
    better: int = 0  # 1 if more is better, -1 if less is
    share: bool = False
    headline: bool = False
    binary: bool = False
    least: float = 0.0
    most: float = math.inf
    per: str | None = None  # the figure by whose pooled mean this one's is divided


class TradeOff(NamedTuple):
    """Two metrics that a report plots against each other."""

    across: Metric
    up: Metric
    title: str
    caption: str


class ErrorCurve(NamedTuple):
    """How a report labels the error of `Recorder.estimate` over time."""

    title: str
    axis: str
    caption: str


@dataclass(frozen=True)
class Report:
    """What a study's report says of the job. A figure with no metric here is shown by its name."""

    metrics: tuple[Metric, ...] = ()
    means_note: str = ""
    trade_off: TradeOff | None = None
    curve: ErrorCurve | None = None
    pictures_note: str = ""
    yardsticks: Mapping[str, str] = field(default_factory=dict)  # strategies told the truth, each with a note


@dataclass(frozen=True)
class Job:
    """A kind of search."""

    title: str
    schema: type[Scenario]
    mission: "type[Mission[Any]] | str"  # or `module:Class`, so that reading settings imports no searchers
    report: Report = field(default_factory=Report)
    strategy_settings: tuple[type[StrategySettings], ...] = ()  # accepted whichever strategy is chosen
    # Settings whose defaults differ from format 1's. A study of that time is still the same study.
    changed_defaults: tuple[str, ...] = ()
    # For a scenario, the settings of a short run that compiles all that it needs.
    warm_up: Callable[[Any], Mapping[str, Any]] = lambda scenario: {}

    @property
    def mission_type(self) -> "type[Mission[Any]]":
        return resolve_name(self.mission) if isinstance(self.mission, str) else self.mission
