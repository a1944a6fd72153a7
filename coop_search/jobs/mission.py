"""A mission: a resolved scenario with its inputs read, ready for either host."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast

from coop_search.core.errors import InputError, SettingError
from coop_search.core.messages import Message
from coop_search.core.policy import PolicySizes
from coop_search.core.scenario import Scenario
from coop_search.core.strategy_settings import StrategySettings
from coop_search.engine.graph import RECORDER, SIMULATOR, Graph
from coop_search.engine.host import Host
from coop_search.engine.link import with_radio
from coop_search.jobs.operator.graph import with_operator
from coop_search.jobs.operator.rules import OrderRules
from coop_search.jobs.recorder import Recorder, with_recording
from coop_search.models.motion.motion import Motion

AnyScenario = TypeVar("AnyScenario", bound=Scenario)
MISSION_NOTES = "README.txt"


class DriverContract(NamedTuple):
    """What one vehicle's driver must do: report its odometry and `senses`, and obey its motion's commands."""

    motion: Motion[Any]
    senses: tuple[type[Message], ...] = ()


class Plan(NamedTuple):
    """Missions for vehicles with no link to the searchers."""

    mission: "Mission[Any]"  # whose run is that of the files
    files: Mapping[str, str]  # the text of each, by its name
    notes: str  # for the crew


@dataclass(frozen=True)
class Mission(ABC, Generic[AnyScenario]):
    """It holds all that a run reads from users' files, so it can be sent to a machine that lacks them."""

    result_files: ClassVar[tuple[str, ...]] = ()  # those that it writes besides every job's
    only_in_process: ClassVar[str] = ""  # why it cannot be a ROS graph, if so

    scenario: AnyScenario
    simulated: bool = field(default=True, kw_only=True)
    notes: tuple[str, ...] = field(default=(), kw_only=True)  # how the inputs were read, for the user
    inputs: tuple[Path, ...] = field(default=(), kw_only=True)  # the files that were read
    # What was worked out from each section. Variants share it, so that a file is read once.
    loaded: dict[str, Any] = field(default_factory=dict, kw_only=True)

    @classmethod
    @abstractmethod
    def find_strategy(cls, name: str) -> Any:
        """The strategy of that name, which may declare a `settings_type`. Raises SettingError."""

    @classmethod
    @abstractmethod
    def prepare(cls, scenario: AnyScenario) -> Self:
        """Read the inputs, settle what the scenario leaves open, and refuse what cannot be run."""

    @abstractmethod
    def graph(self) -> Graph:
        """The nodes, among them a `Recorder` named `RECORDER`."""

    @property
    @abstractmethod
    def briefing(self) -> Any:
        """What the searchers are told. It has `step_s` and `bounds_m`, among the job's own."""

    @abstractmethod
    def contracts(self) -> dict[str, DriverContract]:
        """For each vehicle, by name."""

    @abstractmethod
    def recorder(self) -> Recorder:
        """A new scorer."""

    @classmethod
    def prepare_for_field(cls, scenario: AnyScenario) -> Self:
        """The same for real vehicles, where there is no world to simulate."""
        return replace(cls.prepare(scenario), simulated=False)

    def order_rules(self, recorder: Any) -> OrderRules:
        """Which orders the job takes, and when they are safe. By default it takes none."""
        return OrderRules(self.briefing, recorder)

    def check_orders(self) -> None:
        """Refuse timed orders that no run of this scenario could carry out."""
        if not self.scenario.orders:
            return
        rules = self.order_rules(self.recorder())
        for index, order in enumerate(self.scenario.orders):
            if fault := rules.fault_in(order):
                raise SettingError(f"orders.{index}", fault)

    def load_strategy_settings(self) -> None:
        """Read and check what any strategy's section names, so that a fault shows before the run."""
        for _, section in self.scenario:
            if isinstance(section, StrategySettings):
                self.settings_for(type(section))

    def settings_for(self, kind: type[StrategySettings] | None) -> Any:
        """What a strategy that declares these settings is given."""
        if kind is None:
            return None
        if kind.section not in self.loaded:
            self.loaded[kind.section] = getattr(self.scenario, kind.section, kind()).load(self.briefing)
        return self.loaded[kind.section]

    def hosted_graph(self, recorded: bool = False) -> Graph:
        scenario, graph = self.scenario, with_operator(self.graph(), self.order_rules)
        graph = (
            with_radio(graph, scenario.link, scenario.seed) if self.simulated else graph.without(SIMULATOR)
        )
        return with_recording(graph) if recorded else graph

    def variant(self, strategy: str, seed: int) -> Self:
        return replace(self, scenario=self.scenario.model_copy(update={"strategy": strategy, "seed": seed}))

    def yardstick(self, name: str, seed: int) -> "Mission[Any]":
        """The variant that flies one of the yardsticks of the job's report."""
        raise NotImplementedError(f"{type(self).__name__} has no yardstick {name}")

    def policy_sizes(self) -> dict[str, PolicySizes]:
        """For each vehicle, if a `Policy` can be the strategy. The recorder then has `earned`."""
        raise InputError(f"the job {self.scenario.job} has no learning environment; use uav, find or source")

    def without_detections(self) -> Self:
        """The variant that a plan is made from. A job that has one also has `plan`."""
        raise InputError(f"the job {self.scenario.job} flies no UAVs, so it has no missions to plan; use run")

    def plan(self, on_step: Callable[[int], None] = lambda step: None) -> Plan:
        """It may simulate the search several times, and calls `on_step` in each."""
        raise NotImplementedError(f"{type(self).__name__} has no plan")

    def start(self, recorded: bool = False, keeps_frames: bool = True) -> tuple[Host, Recorder]:
        """Without frames a run is faster and has the same figures, but it cannot be saved."""
        host = Host(self.hosted_graph(recorded))
        recorder = cast(Recorder, host.runners[RECORDER].component)
        recorder.keeps_frames = keeps_frames
        return host, recorder

    def run(self, on_step: Callable[[int], None] = lambda step: None, keeps_frames: bool = True) -> Recorder:
        """Run to the end in this process."""
        host, recorder = self.start(keeps_frames=keeps_frames)
        for step in host.steps():
            on_step(step)
        return recorder
