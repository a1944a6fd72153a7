"""One component of a mission's graph, hosted in a ROS node."""

import math
from functools import cache
from typing import Any

from rclpy.node import Node as RosNode
from threadpoolctl import threadpool_limits

from coop_search.engine.graph import RECORDER, SIMULATOR
from coop_search.engine.runner import NodeRunner
from coop_search.jobs.loading import open_mission, open_searchers_mission, warm_up
from coop_search.jobs.mission import Mission
from coop_search.ros.heartbeat import MissionStart
from coop_search.ros.launch_plan import find_backend, parse_speed
from coop_search.ros.lockstep import LockstepCoordinator, LockstepPlayer
from coop_search.ros.operation import hold_sender, report_health
from coop_search.ros.pace import Pace, offer_pace
from coop_search.ros.parameters import LaunchParameters, declare_settings
from coop_search.ros.recording import RecorderServices
from coop_search.ros.rviz_wait import RvizWait
from coop_search.ros.timebase import Timebase
from coop_search.ros.topic_bridge import TopicBridge
from coop_search.ros.wall_clock import WallClockPlayer

_searchers_mission = cache(open_searchers_mission)  # once for all the nodes of a process


class ComponentNode:
    """Runs one node of the graph, in lockstep or on the wall clock."""

    def __init__(self, ros_node: RosNode) -> None:
        launch = LaunchParameters.declare(ros_node)
        name, backend, speed = launch.component, find_backend(launch.backend), parse_speed(launch.speed)
        knows_truth = backend.simulated and name in (SIMULATOR, RECORDER)
        mission: Mission[Any] = (
            open_mission(launch.scenario, allow_code=launch.allow_code)
            if knows_truth
            else _searchers_mission(launch.scenario, backend.simulated, launch.allow_code)
        )
        declare_settings(ros_node, mission.scenario)
        graph = mission.hosted_graph(recorded=launch.record)
        if not backend.lockstep:
            warm_up(mission.scenario)
        threadpool_limits(1)
        self._runner = NodeRunner(graph.node(name))

        timebase = Timebase(speed=1.0 if backend.lockstep else speed)
        bridge = TopicBridge(ros_node, graph, self._runner, timebase)
        if backend.lockstep:
            self._players = [LockstepPlayer(bridge).play]
        else:
            start = MissionStart(ros_node, graph, graph.node(name), timebase)
            self._players = [WallClockPlayer(bridge, start).play]
        self._recording, self._is_lockstep = None, backend.lockstep
        if name == RECORDER:
            pace = Pace(speed, graph.step_s, None if backend.lockstep else hold_sender(ros_node, timebase))
            offer_pace(ros_node, pace)
            if backend.lockstep:
                self._players.append(LockstepCoordinator(ros_node, graph, pace).play)
            self._recording = RecorderServices(ros_node, self._runner.component, launch, timebase, pace)
            self._rviz = RvizWait(ros_node)
        report_health(ros_node, name, lambda: getattr(self._runner.component, "state", "running"))

    @property
    def has_work_to_keep(self) -> bool:
        return self._recording is not None and self._recording.has_results

    def play(self) -> float | None:
        if self._recording:
            self._recording.keep_up()
            if self._recording.is_over():
                return math.inf if self._rviz.delays_exit() else None
            if self._is_lockstep and self._rviz.delays_start():
                return math.inf
        return min([play() for play in self._players])

    def close(self) -> None:
        if self._recording:
            self._recording.save()
