"""The user's options for a launch, and their defaults."""

import math
import os
import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from coop_search.core.errors import CoopSearchError, InputError
from coop_search.engine.graph import RECORDER
from coop_search.jobs.mission import Mission
from coop_search.ros.launch_plan import BACKENDS, find_backend, parse_speed
from coop_search.ros.rviz_file import check_rviz_file

MAX_REHEARSAL_SPEED = 20
WATCHED_S = 20.0


@dataclass(frozen=True)
class LaunchChoices:
    """The user's options for a launch, besides the scenario."""

    backend: str = "sim"
    speed: str = ""
    rviz: bool | None = None  # by default, where it is installed and there is a display
    nodes: tuple[str, ...] = ()  # by default, all
    record: bool = False
    namespace: str = ""  # as `parse_namespace` gives it
    rviz_config: Path | None = None

    def check(self, mission: Mission[Any]) -> None:
        backend = find_backend(self.backend)
        for name, contract in mission.contracts().items():
            if backend.driver and (topic := contract.motion.command_type.topic) not in backend.command_topics:
                fitting = [
                    other
                    for other, each in BACKENDS.items()
                    if topic in each.command_topics or not each.driver
                ]
                raise InputError(
                    f"backend {self.backend} cannot drive {name}, whose commands are on {topic}; "
                    f"use one of {', '.join(fitting)}"
                )
        top_speed = math.inf if backend.lockstep else MAX_REHEARSAL_SPEED
        speed = parse_speed(self.speed or backend.default_speed)
        if speed > top_speed or (speed != 1 and not backend.simulated):
            fix = (
                f"use {top_speed} or less"
                if backend.simulated
                else "real vehicles run in real time, so leave it out"
            )
            raise InputError(f"speed cannot be {self.speed} with backend {self.backend}; {fix}")
        names = [node.name for node in mission.hosted_graph().nodes]
        if strangers := [name for name in self.nodes if name not in names]:
            raise InputError(f"nodes: {strangers[0]} is not a node of this graph; use {', '.join(names)}")
        if backend.preflight:
            resolve_name(backend.preflight)(mission, self.namespace)
        if self.rviz_config and self.opens_rviz:
            check_rviz_file(self.rviz_config)
        if self.opens_rviz and not shutil.which("rviz2"):
            raise InputError("rviz: rviz2 is not on the PATH; install ros-jazzy-rviz2, or leave RViz off")
        if not find_spec("rclpy") or not find_spec("coop_search.msg"):
            raise CoopSearchError(
                "launch needs ROS 2 and coop_search's messages; use `make launch`, or source your workspace"
            )

    @property
    def has_recorder(self) -> bool:
        return not self.nodes or RECORDER in self.nodes

    @property
    def opens_rviz(self) -> bool:
        if self.rviz is not None:
            return self.rviz
        has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        return bool(self.rviz_config or (has_display and self.has_recorder and shutil.which("rviz2")))

    def speed_for(self, mission: Mission[Any]) -> str:
        """By default in RViz, it takes `WATCHED_S` to cross the area, or to reach an earlier time limit."""
        backend = find_backend(self.backend)
        if self.speed or not (backend.lockstep and self.opens_rviz):
            return self.speed or backend.default_speed
        west_m, south_m, east_m, north_m = mission.briefing.bounds_m
        speed_mps = max(contract.motion.speed_mps for contract in mission.contracts().values())
        crossing_s, graph = max(east_m - west_m, north_m - south_m) / speed_mps, mission.hosted_graph()
        return str(max(round(min(crossing_s, graph.time_s(graph.last_step)) / WATCHED_S), 1))
