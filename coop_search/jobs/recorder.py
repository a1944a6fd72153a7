"""The one scorer: it watches a mission from outside the searchers, and writes its results."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.figures import StrategyFigures
from coop_search.core.messages import Inbox, Message, Odometry
from coop_search.core.orders import OrderBook
from coop_search.core.scenario import Scenario
from coop_search.core.scene import Scene
from coop_search.engine.graph import RECORDER, Channel, Graph, Task
from coop_search.formats.frames import FrameSampler
from coop_search.formats.results import SCENARIO, read_rows, run_names, run_title, write_summary, write_table
from coop_search.formats.scenario_file import write_scenario
from coop_search.jobs.operator.desk import OrderDesk
from coop_search.jobs.operator.scene import with_operator_layers
from coop_search.jobs.operator.watch import TeamWatch
from coop_search.models.site.settings import Origin

if TYPE_CHECKING:
    import polars as pl

    from coop_search.formats.bag import Bag


class GridMaps(NamedTuple):
    """Maps by name, each as [row, column] from the south-west."""

    extent_m: tuple[float, float, float, float]  # west, east, south and north
    layers: dict[str, Floats]


class Recorder(ABC):
    """A job's scorer. Its task method keeps what it hears, and then calls `note_poses` and `end_step`."""

    writes_z: ClassVar[bool] = False  # in vehicles.csv
    origin: Origin | None = None  # if the place on Earth is known

    def __init__(self, scenario: Scenario, vehicles: Iterable[str], simulated: bool = True) -> None:
        self.scenario = scenario
        self.simulated = simulated  # if not, there is no truth to score against
        self.time_s = 0.0
        self.complete = False  # the mission has ended
        self.restarted = False  # so it has missed a part of the mission
        self.first_step_s: float | None = None
        self.states: dict[str, Odometry] = {}
        self.keeps_frames = True  # and all else that only a run's files need
        self.bag: Bag | None = None
        self._strategy_figures: dict[str, float] = {}
        self._poses = {name: array("d") for name in vehicles}
        self.z_m = {name: array("d") for name in self._poses}  # at each pose
        self.desk, self.watch = OrderDesk(scenario.orders), TeamWatch(self._poses, scenario.failsafe)

    @abstractmethod
    def figures(self) -> dict[str, float]:
        """The figures so far, by the names in summary.json."""

    @abstractmethod
    def describe_scene(self) -> Scene:
        """It is called once. The layers read this recorder as the run goes on."""

    def all_figures(self) -> dict[str, float]:
        """With those that the strategy has reported, and the counts of any orders."""
        return self.figures() | self._strategy_figures | self.desk.figures()

    def earned(self) -> float:
        """What a learning team has earned so far."""
        raise NotImplementedError(f"{type(self).__name__} has no reward")

    def estimate(self) -> Floats | None:
        """What the team believes now, if a study should plot its error over time."""
        return None

    def error_of(self, estimate: Floats) -> float:
        """Of an earlier `estimate`, against the truth so far."""
        raise NotImplementedError(f"{type(self).__name__} gives estimates, but not their errors")

    def maps(self) -> GridMaps | None:
        """Those that the Python interface offers."""
        return None

    def tracks_table(self) -> "pl.DataFrame | None":
        """For the Python interface, if the job tracks targets."""
        return None

    @cached_property
    def scene(self) -> Scene:
        return with_operator_layers(self.describe_scene(), self.desk, self.watch)

    @cached_property
    def sampler(self) -> FrameSampler:
        return FrameSampler(self.scene, self.origin)

    @property
    def title(self) -> str:
        return run_title(run_names(self.scenario))

    @property
    def scenario_as_flown(self) -> Scenario:
        """With every order that was given, so that running it repeats the mission."""
        return self.scenario.model_copy(update={"orders": self.desk.as_settings()})

    def end_step(self, now_s: float, complete: bool) -> None:
        self.time_s, self.complete = now_s, complete
        if self.first_step_s is None:
            self.first_step_s = now_s
        if self.keeps_frames:
            self.sampler.offer(now_s)

    def operate(self, now_s: float, inbox: Inbox) -> list[Message]:
        """The task that `with_operator` adds."""
        self.watch.hear(now_s, inbox)
        sent = self.desk.exchange(now_s, inbox)
        if sent:
            self.record_topics(now_s, Inbox({OrderBook: sent}))
        return sent

    def record_topics(self, now_s: float, inbox: Inbox) -> list[Message]:
        """The task that `with_recording` adds."""
        if self.bag:
            # Standard ROS types carry no sequence number, so topics are what orders one source's messages.
            for message in sorted(inbox, key=lambda each: (*each.header[:2], each.topic)):
                self.bag.write(Channel.of(message).topic, message)
        return []

    def facts(self) -> dict[str, Any]:
        """What summary.json says of the run besides its figures."""
        restart = {"restarted_s": self.first_step_s} if self.restarted else {}
        return {"complete": self.is_whole, "elapsed_s": self.time_s, **restart}

    @property
    def is_whole(self) -> bool:
        """Whether the figures are those of the mission from its start to its end."""
        return self.complete and not self.restarted

    @property
    def has_poses(self) -> bool:
        return any(self._poses.values())

    def note_poses(self, states: Iterable[Odometry]) -> None:
        """Keep each vehicle's newest state of this step."""
        for name, state in {state.header.source: state for state in states}.items():
            poses = self._poses[name]
            if state.header.stamp_s > (poses[-4] if poses else -1e-9):
                self.states[name] = state
                poses.extend((state.header.stamp_s, *state.position_m[:2], state.heading_rad))
                self.z_m[name].append(state.position_m[2])

    def note_figures(self, messages: Iterable[StrategyFigures]) -> None:
        for each in messages:
            names = (f"strategy.{name}" for name in each.names)
            self._strategy_figures.update(zip(names, each.values.tolist(), strict=True))

    def heights_m(self) -> dict[str, float]:
        return {name: state.position_m[2] for name, state in self.states.items()}

    def resume(self, folder: Path) -> None:
        """Carry on from what an earlier recorder of this mission had saved."""
        self.desk.resume(folder)
        if (folder / "vehicles.csv").exists():
            for t, vehicle, x, y, heading, *z in read_rows(folder / "vehicles.csv"):
                self._poses[vehicle].extend((t, x, y, heading))
                self.z_m[vehicle].extend(z or [0.0])

    def poses(self) -> dict[str, Floats]:
        """For each vehicle, rows of time, x, y and heading."""
        return {name: np.array(poses).reshape(-1, 4) for name, poses in self._poses.items()}

    def save_data(self, folder: Path, destination: Path) -> None:
        """`destination` is the folder that the files will be moved to."""
        write_scenario(self.scenario_as_flown, folder / SCENARIO, destination)
        self.write_tables(folder)
        self.desk.write(folder)
        write_summary(folder, self.scenario, self.all_figures() | self.facts())

    def write_tables(self, folder: Path) -> None:
        poses = self.poses()
        rows = np.vstack(list(poses.values()))
        names = np.repeat(list(poses), [len(track) for track in poses.values()])
        order = np.argsort(rows[:, 0], kind="stable")
        t, x, y, heading = rows[order].T
        columns = {"t": t, "vehicle": names[order], "x": x, "y": y, "heading": heading}
        if self.writes_z:
            columns["z"] = np.concatenate(list(self.z_m.values()))[order]
        write_table(folder / "vehicles.csv", columns)


def with_recording(graph: Graph) -> Graph:
    """The same graph, with the recorder running last and hearing every topic."""
    stage = 1 + max(task.stage for _, task in graph.tasks())
    channels = tuple(
        dict.fromkeys(channel for _, task in graph.tasks() for channel in task.reads + task.writes)
    )
    recorder = graph.node(RECORDER)
    others = tuple(channel for channel in channels if channel.kind is not OrderBook)  # `operate` writes that
    tasks = (Task("record_topics", stage, others), *(replace(task, stage=stage) for task in recorder.tasks))
    return replace(graph, nodes=(*graph.without(RECORDER).nodes, replace(recorder, tasks=tasks)))
