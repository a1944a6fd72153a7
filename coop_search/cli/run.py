"""coop-search run"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coop_search.cli import options
from coop_search.cli.console import print_notes, progress_bar, stop_requests

if TYPE_CHECKING:
    from coop_search.engine.host import Host
    from coop_search.formats.output import Output
    from coop_search.jobs.recorder import Recorder

AllowCode = Annotated[
    bool,
    typer.Option(
        "--allow-code",
        help="Allow the scenario file to name a Python file as its strategy. That file is then run.",
    ),
]
Recording = Annotated[
    Path | None,
    typer.Option(metavar="BAG", help="Reprocess the flight in this rosbag2, instead of simulating one."),
]


def run(
    scenario: options.ScenarioName,
    strategy: options.Strategy = None,
    seed: options.Seed = None,
    traffic: options.TrafficFile = None,
    area: options.AreaFile = None,
    recording: Recording = None,
    sets: options.Sets = None,
    out: options.Out = None,
    overwrite: options.Overwrite = False,
    record: options.Record = False,
    allow_code: AllowCode = False,
) -> None:
    """Simulate one mission, without ROS."""
    from coop_search.jobs.loading import open_mission
    from coop_search.study.run_output import claim_for_run

    overrides = options.overrides_of(strategy, seed, traffic, area, sets)
    overrides |= {"recording.file": recording} if recording else {}
    mission = open_mission(scenario, overrides, allow_code=allow_code)
    print_notes(mission.notes)
    started = mission.start(recorded=record)
    with stop_requests() as stops, claim_for_run(mission, out, overwrite, record) as output:
        run_into(output, started, record, stops)


def run_into(
    output: "Output",
    started: "tuple[Host, Recorder]",
    record: bool,
    stops: list[int],
    missions: Mapping[str, str] | None = None,
) -> None:
    """Run until the end or a request to stop, and save the results, with the files of a plan's missions."""
    from coop_search.study.run_output import describe_output, save_run

    host, recorder = started
    if record:
        from coop_search.formats.bag import Bag

        recorder.bag = Bag(output.ledger, lambda time_s: round(time_s * 1e9))
    with progress_bar(recorder.scenario.name, host.graph.last_step) as show:
        for step in host.steps():
            show(step)
            if recorder.bag:
                recorder.bag.checkpoint_if_due()
            if stops:
                break
    save_run(recorder, output, missions)
    print(describe_output(output))
    if not recorder.complete:
        raise typer.Exit(1)
