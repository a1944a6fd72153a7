"""One team's processes under `ros2 launch`."""

import atexit
from contextlib import ExitStack
from functools import partial

from launch.actions import EmitEvent, GroupAction, OpaqueFunction
from launch.events.process import ProcessExited, ShutdownProcess
from launch.logging import get_logger
from launch_ros.actions import Node

from coop_search.core.errors import CoopSearchError
from coop_search.ros.launch_arguments import FROM_LAUNCH_FILE
from coop_search.ros.launch_plan import SAVE_S, Outcome, Process
from coop_search.ros.launch_planner import planned_launch
from launch import Action, LaunchContext


class LaunchedTeam:
    """It stops only its own processes, never the launch. A launch with no others then ends by itself."""

    def __init__(self, context: LaunchContext) -> None:
        self._context = context
        self._configurations = dict(context.launch_configurations)  # a restart comes after their scope ends
        self._held = ExitStack()
        self._running: list[Node] = []
        self._is_stopping = False
        atexit.register(self._held.close)

    def start(self, scenario: str, arguments: dict[str, str]) -> list[Action]:
        try:
            self._plan = self._held.enter_context(planned_launch(scenario, arguments))
        except CoopSearchError as error:
            self._report_failure(str(error))
            return []
        return [self._node(process) for process in self._plan.processes]

    def _node(self, process: Process) -> Action:
        node = Node(
            executable=process.command[0],
            arguments=process.command[1:],
            exec_name=process.label,
            name=process.name,
            namespace=process.namespace,
            parameters=[process.parameter_file],
            remappings=list(process.remappings.items()),
            additional_env=self._plan.environment | {FROM_LAUNCH_FILE: "1"},
            output="screen",
            on_exit=partial(self._on_exit, process),
            **({"sigterm_timeout": str(SAVE_S)} if process.ends_launch else {}),
        )
        self._running.append(node)
        restore = OpaqueFunction(function=lambda now: now.launch_configurations.update(self._configurations))
        return GroupAction([restore, node])

    def _on_exit(self, process: Process, event: ProcessExited, context: LaunchContext) -> list[Action]:
        self._running.remove(event.action)
        actions = [] if self._is_stopping or context.is_shutdown else self._react(process, event.returncode)
        if not self._running:
            self._held.close()
        return actions

    def _react(self, process: Process, status: int) -> list[Action]:
        match process.outcome(status, self._plan.state.is_over()):
            case Outcome.CARRY_ON:
                return []
            case Outcome.RESTART:
                return [self._node(process)]
            case Outcome.FAIL:
                self._report_failure(process.exit_message(status))
        self._is_stopping = True
        return [EmitEvent(event=ShutdownProcess(process_matcher=lambda action: action in self._running))]

    def _report_failure(self, reason: str) -> None:
        """The launch's exit status becomes 1. To raise an error would also shut the whole launch down."""
        get_logger("coop_search").error(reason)
        self._context.asyncio_loop.call_exception_handler({"message": "coop_search has failed"})
