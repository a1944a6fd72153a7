"""coop-search launch"""

import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from coop_search.cli import options
from coop_search.cli.console import print_notes, stop_requests
from coop_search.cli.run import AllowCode
from coop_search.core.errors import InputError

Speed = Annotated[
    str,
    typer.Option(
        metavar="N|max",
        help="A multiple of real time. Default: 1, except with the backend sim, where it is 10, or "
        "chosen for watching in RViz.",
    ),
]
Backend = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="sim (repeatable simulation), rehearsal (simulation on the wall clock), mavlink "
        "(ArduPilot or PX4), rover (wheeled ROS 2 robots) or external (your own drivers).",
    ),
]
Rviz = Annotated[
    bool | None, typer.Option(help="Open RViz. Default: if it is installed and there is a display.")
]
RvizConfig = Annotated[Path | None, typer.Option(metavar="FILE", help="Your own RViz configuration.")]
Nodes = Annotated[
    str,
    typer.Option(
        metavar="A,B", help="Start only these nodes, such as uav_0. Run the rest on other machines."
    ),
]
Namespace = Annotated[
    str, typer.Option(metavar="NAME", help="The namespace of the team's nodes, topics and services.")
]
Network = Annotated[
    bool,
    typer.Option(
        "--network",
        help="Let nodes communicate beyond this machine. Anyone on the network can then command "
        "the vehicles.",
    ),
]


def launch(
    scenario: options.ScenarioName,
    strategy: options.Strategy = None,
    seed: options.Seed = None,
    traffic: options.TrafficFile = None,
    area: options.AreaFile = None,
    sets: options.Sets = None,
    out: options.Out = None,
    overwrite: options.Overwrite = False,
    record: options.Record = False,
    allow_code: AllowCode = False,
    speed: Speed = "",
    backend: Backend = "sim",
    rviz: Rviz = None,
    rviz_config: RvizConfig = None,
    nodes: Nodes = "",
    network: Network = False,
    namespace: Namespace = "",
    plan_for: Annotated[int | None, typer.Option(hidden=True)] = None,  # the pid of a `ros2 launch`
) -> None:
    """Run one mission as a ROS 2 graph. The vehicles may be simulated or real."""
    from coop_search.formats.output import Output, new_default_folder
    from coop_search.jobs.loading import open_mission
    from coop_search.ros.launch_choices import LaunchChoices
    from coop_search.ros.launch_plan import LAUNCHER_PID, PLANNED, LaunchPlan, find_backend
    from coop_search.ros.launch_state import LAUNCH_FOLDER
    from coop_search.ros.namespace import parse_namespace
    from coop_search.ros.network import node_environment
    from coop_search.ros.processes import plan_processes
    from coop_search.ros.supervisor import supervise
    from coop_search.study.run_output import claim_for_run, is_complete

    overrides = options.overrides_of(strategy, seed, traffic, area, sets)
    mission = open_mission(scenario, overrides, find_backend(backend).simulated, allow_code=allow_code)
    if mission.only_in_process:
        raise InputError(f"{scenario}: {mission.only_in_process}")
    choices = LaunchChoices(
        backend,
        speed,
        rviz,
        tuple(nodes.replace(",", " ").split()),
        record,
        parse_namespace(namespace),
        rviz_config,
    )
    choices.check(mission)
    print_notes(mission.notes)
    environment = node_environment(network, choices.has_recorder, choices.namespace)
    with stop_requests() as stops, ExitStack() as held:
        folder = out or Path()
        if choices.has_recorder:
            folder = held.enter_context(claim_for_run(mission, out, overwrite, record)).final.folder
        elif choices.opens_rviz and not (out or rviz_config):
            folder = new_default_folder(f"{mission.scenario.name}-rviz")
        environment[LAUNCH_FOLDER] = scratch = held.enter_context(TemporaryDirectory(prefix="coop_search_"))
        plan = LaunchPlan(plan_processes(mission, choices, folder, Path(scratch)), environment)
        if plan_for:
            environment[LAUNCHER_PID] = str(plan_for)
            print(PLANNED + plan.to_json(), flush=True)
            sys.stdin.read()  # until that launch ends
            return
        # Real vehicles get fresh processes, and so does a user's code, which may keep files open.
        may_fork = find_backend(backend).lockstep and ":" not in mission.scenario.strategy
        supervise(plan, lambda: bool(stops), may_fork)
        if choices.has_recorder and not is_complete(Output.read(folder)):
            raise typer.Exit(1)
