"""A mission: a resolved scenario with its inputs read, ready for either host."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Generic, Protocol, Self, TypeVar, cast

from coop_search.core.scenario import Scenario
from coop_search.engine.graph import RECORDER, SIMULATOR, Graph
from coop_search.engine.host import Host
from coop_search.engine.link import with_radio
from coop_search.study.recorder import Recorder, with_tape

AnyScenario = TypeVar("AnyScenario", bound=Scenario)


class Bounded(Protocol):
    @property
    def bounds_m(self) -> tuple[float, float, float, float]:
        """West, south, east and north of the area."""


@dataclass(frozen=True)
class Mission(ABC, Generic[AnyScenario]):
    """It holds all that a run reads from users' files, so it can be sent to a machine that lacks them."""

    schema: ClassVar[type[Scenario]]

    scenario: AnyScenario
    simulated: bool = field(default=True, kw_only=True)
    notes: tuple[str, ...] = field(default=(), kw_only=True)  # how the inputs were read, for the user
    inputs: tuple[Path, ...] = field(default=(), kw_only=True)  # the files that were read

    @classmethod
    @abstractmethod
    def prepare(cls, scenario: AnyScenario) -> Self:
        """Read the inputs, settle what the scenario leaves open, and refuse what cannot be run."""

    @abstractmethod
    def graph(self) -> Graph:
        """The nodes, among them a `Recorder` named `RECORDER`."""

    @property
    @abstractmethod
    def briefing(self) -> Bounded:
        """What the searchers are told."""

    @classmethod
    def prepare_for_field(cls, scenario: AnyScenario) -> Self:
        """The same for real vehicles, where there is no world to simulate."""
        return replace(cls.prepare(scenario), simulated=False)

    def hosted_graph(self, taped: bool = False) -> Graph:
        scenario, graph = self.scenario, self.graph()
        graph = (
            with_radio(graph, scenario.link, scenario.seed) if self.simulated else graph.without(SIMULATOR)
        )
        return with_tape(graph) if taped else graph

    def variant(self, strategy: str, seed: int) -> Self:
        return replace(self, scenario=self.scenario.model_copy(update={"strategy": strategy, "seed": seed}))

    def start(self, taped: bool = False) -> tuple[Host, Recorder]:
        host = Host(self.hosted_graph(taped))
        return host, cast(Recorder, host.stations[RECORDER].component)

    def run(self, on_step: Callable[[int], None] = lambda step: None) -> Recorder:
        """Run to the end in this process."""
        host, recorder = self.start()
        for step in host.steps():
            on_step(step)
        return recorder
