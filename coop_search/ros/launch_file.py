"""The launch description behind every file in launch/.

`ros2 launch` may run on a Python without our dependencies, so it asks the nodes' Python for the processes.
"""

import traceback

from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription, OpaqueFunction
from launch.logging import get_logger
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions

from coop_search.ros.launch_arguments import ARGUMENTS, likely_typos
from coop_search.ros.launched_team import LaunchedTeam
from launch import Action, LaunchContext, LaunchDescription


def launch_description(scenario: str) -> LaunchDescription:
    def start(context: LaunchContext) -> list[Action]:
        arguments = _own_arguments(context, {"scenario": scenario} | dict.fromkeys(ARGUMENTS, ""))
        arguments["namespace"] = _namespace(context, arguments["namespace"])
        return LaunchedTeam(context).start(arguments.pop("scenario"), arguments)

    declarations = [
        DeclareLaunchArgument(
            "scenario", default_value=scenario, description="A bundled name or a YAML file"
        ),
        *(
            DeclareLaunchArgument(name, default_value="", description=text)
            for name, text in ARGUMENTS.items()
        ),
    ]
    # In a group, the defaults do not reach the launch files that are included after this one.
    return LaunchDescription([GroupAction(declarations), OpaqueFunction(function=start)])


def _own_arguments(context: LaunchContext, defaults: dict[str, str]) -> dict[str, str]:
    """Those of the command line and of the include that names this file.

    ROS keeps the arguments of all includes in one table, so that one include also sees those of the others.
    """
    table, include = context.launch_configurations, _running_include()
    given = dict(word.split(":=", 1) for word in context.argv if ":=" in word) if include else dict(table)
    for key, _ in include.launch_arguments if include else ():
        name = perform_substitutions(context, normalize_to_list_of_substitutions(key))
        given[name] = table[name]
    if ignored := [name for name in defaults if table.get(name) and name not in given]:
        get_logger("coop_search").info(f"ignoring {', '.join(ignored)}, which this include was not given")
    for warning in likely_typos(given.keys() - {"ros_namespace"}):
        get_logger("coop_search").warning(warning)
    return {name: given.get(name, default) for name, default in defaults.items()}


def _running_include() -> IncludeLaunchDescription | None:
    """The launch context does not say, but the innermost one is among this function's callers."""
    values = (value for frame, _ in traceback.walk_stack(None) for value in frame.f_locals.values())
    return next((value for value in values if isinstance(value, IncludeLaunchDescription)), None)


def _namespace(context: LaunchContext, given: str) -> str:
    """A parent often pushes its argument `namespace` and passes it on too, which must not double it."""
    pushed = context.launch_configurations.get("ros_namespace", "").rstrip("/")
    if given.startswith("/"):
        return given
    return pushed if pushed.endswith(f"/{given}") else f"{pushed}/{given}" if pushed else given
