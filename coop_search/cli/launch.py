"""coop-search launch"""

import json
import sys
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from coop_search.cli import options
from coop_search.cli.console import print_notes, stop_requests
from coop_search.cli.run import AllowCode
from coop_search.core.errors import InputError

Speed = Annotated[
    str, typer.Option(metavar="N|max", help="Factor on real time. Default: 10 for sim, else 1.")
]
Backend = Annotated[str, typer.Option(metavar="NAME", help="sim, rehearsal, mavlink, rover or external.")]
Rviz = Annotated[bool | None, typer.Option(help="Default: where it is installed and there is a display.")]
Nodes = Annotated[str, typer.Option(metavar="A,B", help="Start only these nodes; the rest run elsewhere.")]
Namespace = Annotated[
    str, typer.Option(metavar="NAME", help="The namespace of the team's nodes, topics and services.")
]
Network = Annotated[bool, typer.Option("--network", help="Let nodes talk beyond this machine.")]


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
    nodes: Nodes = "",
    network: Network = False,
    namespace: Namespace = "",
    plan_into: Annotated[Path | None, typer.Option(hidden=True)] = None,  # for the launch files
) -> None:
    """Run one mission as a ROS 2 graph, one process a node."""
    from coop_search.formats.output import Output
    from coop_search.jobs.loading import open_mission
    from coop_search.ros.launch_plan import PLANNED, find_backend
    from coop_search.ros.namespace import parse_namespace
    from coop_search.ros.network import node_environment
    from coop_search.ros.processes import LaunchChoices, plan_processes
    from coop_search.ros.supervisor import supervise
    from coop_search.study.run_output import claim_for_run, is_complete

    overrides = options.overrides_of(strategy, seed, traffic, area, sets)
    mission = open_mission(scenario, overrides, find_backend(backend).simulated, allow_code=allow_code)
    if mission.only_in_process:
        raise InputError(f"{scenario}: {mission.only_in_process}")
    choices = LaunchChoices(
        backend, speed, rviz, tuple(nodes.replace(",", " ").split()), record, parse_namespace(namespace)
    )
    choices.check(mission)
    print_notes(mission.notes)
    environment = {} if plan_into else node_environment(network, choices.has_recorder, choices.namespace)
    with stop_requests() as stops, ExitStack() as held:
        folder = Path()
        if choices.has_recorder:
            folder = held.enter_context(claim_for_run(mission, out, overwrite, record)).final.folder
        scratch = plan_into or Path(held.enter_context(TemporaryDirectory(prefix="coop_search_")))
        processes = plan_processes(mission, choices, folder, scratch)
        if plan_into:
            (plan_into / "plan.json").write_text(json.dumps(list(map(asdict, processes))))
            print(PLANNED, flush=True)
            sys.stdin.read()  # the folder stays locked until the launch ends
            return
        supervise(processes, environment, lambda: bool(stops))
        if choices.has_recorder and not is_complete(Output.read(folder)):
            raise typer.Exit(1)
