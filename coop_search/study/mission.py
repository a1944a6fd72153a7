"""A mission: a resolved scenario with its inputs read, ready for either host."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, Self, TypeVar, cast

from coop_search.core.settings import Scenario
from coop_search.engine.graph import Graph
from coop_search.engine.host import Host
from coop_search.study.recorder import RECORDER, Recorder

AnyScenario = TypeVar("AnyScenario", bound=Scenario)


@dataclass(frozen=True)
class Mission(ABC, Generic[AnyScenario]):
    """It holds all that a run reads from users' files, so it can be sent to a machine that lacks them."""

    schema: ClassVar[type[Scenario]]

    scenario: AnyScenario

    @classmethod
    @abstractmethod
    def prepare(cls, scenario: AnyScenario) -> Self:
        """Read the inputs, settle what the scenario leaves open, and refuse what cannot be run."""

    @abstractmethod
    def graph(self) -> Graph:
        """The nodes, among them a `Recorder` named `RECORDER`."""

    def variant(self, strategy: str, seed: int) -> Self:
        return replace(self, scenario=self.scenario.model_copy(update={"strategy": strategy, "seed": seed}))

    def start(self) -> tuple[Host, Recorder]:
        host = Host(self.graph())
        return host, cast(Recorder, host.stations[RECORDER].component)

    def run(self, on_step: Callable[[int], None] = lambda step: None) -> Recorder:
        """Run to the end in this process."""
        host, recorder = self.start()
        for step in host.steps():
            on_step(step)
        return recorder
