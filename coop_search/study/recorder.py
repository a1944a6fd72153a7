"""The one scorer: it watches a mission from outside the searchers, and writes its results."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import Inbox, Message, Odometry
from coop_search.core.scenario import Scenario
from coop_search.engine.graph import RECORDER, Channel, Graph, Task
from coop_search.formats.film import Reel, Scenery, Snapshot, write_film
from coop_search.formats.results import SCENARIO, read_rows, write_summary, write_table
from coop_search.formats.scenario_file import write_scenario

if TYPE_CHECKING:
    from coop_search.formats.bag import Bag


class Recorder(ABC):
    def __init__(self, scenario: Scenario, vehicles: Iterable[str]) -> None:
        self.scenario = scenario
        self.time_s = 0.0
        self.complete = False  # the mission has ended
        self.restarted = False  # so it has missed a part of the mission
        self.first_step_s: float | None = None
        self.simulated = True  # if not, there is no truth to score against
        self.states: dict[str, Odometry] = {}
        self.bag: Bag | None = None
        self._reel = Reel()
        self._poses = {name: array("d") for name in vehicles}

    @abstractmethod
    def figures(self) -> dict[str, float]:
        """The figures so far, by the names in summary.json."""

    @abstractmethod
    def draw(self, path: Path) -> None:
        """Draw run.png."""

    @abstractmethod
    def scenery(self) -> Scenery:
        """What stays the same throughout a replay."""

    @abstractmethod
    def snapshot(self) -> Snapshot:
        """The present frame of a replay."""

    def end_step(self, now_s: float, complete: bool) -> None:
        self.time_s, self.complete = now_s, complete
        if self.first_step_s is None:
            self.first_step_s = now_s
        if self._reel.wants(now_s):
            self._reel.add(now_s, self.snapshot())

    def tape(self, now_s: float, inbox: Inbox) -> list[Message]:
        """The task that `with_tape` adds."""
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

    def resume(self, folder: Path) -> None:
        """Carry on from what an earlier recorder of this mission had saved."""
        if (folder / "vehicles.csv").exists():
            for t, vehicle, x, y, heading in read_rows(folder / "vehicles.csv"):
                self._poses[vehicle].extend((t, x, y, heading))

    def poses(self) -> dict[str, Floats]:
        """For each vehicle, rows of time, x, y and heading."""
        return {name: np.array(poses).reshape(-1, 4) for name, poses in self._poses.items()}

    def save(self, folder: Path) -> None:
        """Write the results so far into a scratch folder. `run_output` writes to users' folders."""
        self.save_data(folder, folder)
        self.save_pictures(folder)

    def save_data(self, folder: Path, destination: Path) -> None:
        """`destination` is the folder that the files will be moved to."""
        write_scenario(self.scenario, folder / SCENARIO, destination)
        self.write_tables(folder)
        write_summary(folder, self.scenario, self.figures() | self.facts())

    def save_pictures(self, folder: Path) -> None:
        if self._reel.frames:
            earlier = [frame for frame in self._reel.frames if frame[0] < self.time_s]
            write_film(folder / "frames.npz", self.scenery(), [*earlier, (self.time_s, self.snapshot())])
        self.draw(folder / "run.png")

    def write_tables(self, folder: Path) -> None:
        poses = self.poses()
        rows = np.vstack(list(poses.values()))
        names = np.repeat(list(poses), [len(track) for track in poses.values()])
        order = np.argsort(rows[:, 0], kind="stable")
        t, x, y, heading = rows[order].T
        write_table(
            folder / "vehicles.csv", {"t": t, "vehicle": names[order], "x": x, "y": y, "heading": heading}
        )


def with_tape(graph: Graph) -> Graph:
    """The same graph, with the recorder running last and hearing every topic."""
    stage = 1 + max(task.stage for _, task in graph.tasks())
    channels = tuple(
        dict.fromkeys(channel for _, task in graph.tasks() for channel in task.reads + task.writes)
    )
    recorder = graph.node(RECORDER)
    tasks = (Task("tape", stage, channels), *(replace(task, stage=stage) for task in recorder.tasks))
    return replace(graph, nodes=(*graph.without(RECORDER).nodes, replace(recorder, tasks=tasks)))
