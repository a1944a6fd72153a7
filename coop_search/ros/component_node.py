"""One component of a mission's graph, hosted in a ROS node."""

import math
from typing import Any

from rclpy.node import Node as RosNode
from threadpoolctl import threadpool_limits

from coop_search.core.plugins import refuse_file_plugin
from coop_search.engine.graph import RECORDER, SIMULATOR
from coop_search.engine.station import Station
from coop_search.ros.heartbeat import MissionStart
from coop_search.ros.launch_plan import find_backend, parse_speed
from coop_search.ros.lockstep import Conductor, Player
from coop_search.ros.operation import hold_sender, offer_pause, report_health
from coop_search.ros.parameters import LaunchParameters, declare_settings
from coop_search.ros.recording import Recording
from coop_search.ros.timebase import Timebase
from coop_search.ros.wall_clock import WallClockPlayer
from coop_search.ros.wiring import Wiring
from coop_search.study.jobs import open_mission, read_searchers_mission, warm_up
from coop_search.study.mission import Mission


class ComponentNode:
    def __init__(self, ros_node: RosNode) -> None:
        launch = LaunchParameters.declare(ros_node)
        name, backend, speed = launch.component, find_backend(launch.backend), parse_speed(launch.speed)
        knows_truth = backend.simulated and name in (SIMULATOR, RECORDER)
        mission: Mission[Any] = (
            open_mission(launch.scenario, allow_code=launch.allow_code)
            if knows_truth
            else read_searchers_mission(launch.scenario, backend.simulated)
        )
        if not launch.allow_code:
            refuse_file_plugin(mission.scenario.strategy)
        declare_settings(ros_node, mission.scenario)
        graph = mission.hosted_graph(taped=launch.record)
        if not backend.lockstep:
            warm_up(mission.scenario)
        threadpool_limits(1)
        self._station = Station(graph.node(name))

        timebase = Timebase(speed=1.0 if backend.lockstep else speed)
        wiring = Wiring(ros_node, graph, self._station, timebase)
        self._wall_clock = None
        if backend.lockstep:
            Player(wiring)
            if name == SIMULATOR:
                Conductor(ros_node, graph, speed)
        else:
            self._wall_clock = WallClockPlayer(
                wiring, MissionStart(ros_node, graph, graph.node(name), timebase)
            )
            if name == RECORDER:
                offer_pause(ros_node, hold_sender(ros_node, timebase))
        self._recording = None
        if name == RECORDER:
            self._recording = Recording(ros_node, self._station.component, launch, timebase)
        report_health(ros_node, name, lambda: getattr(self._station.component, "state", "running"))

    @property
    def has_work_to_keep(self) -> bool:
        return self._recording is not None and self._recording.has_results

    def play(self) -> float | None:
        if self._recording:
            self._recording.keep_up()
            if self._recording.is_over():
                return None
        return self._wall_clock.play() if self._wall_clock else math.inf

    def close(self) -> None:
        if self._recording:
            self._recording.save()
