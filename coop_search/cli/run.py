"""coop-search run"""

from typing import Annotated

import typer

from coop_search.cli import options
from coop_search.cli.console import print_notes, progress_bar, stop_requests

AllowCode = Annotated[
    bool, typer.Option("--allow-code", help="Run the FILE.py that the scenario file names as its strategy.")
]


def run(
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
) -> None:
    """Run one mission in this process, without ROS."""
    from coop_search.jobs.loading import open_mission
    from coop_search.study.run_output import claim_for_run, describe_output, save_run

    overrides = options.overrides_of(strategy, seed, traffic, area, sets)
    mission = open_mission(scenario, overrides, allow_code=allow_code)
    print_notes(mission.notes)
    host, recorder = mission.start(recorded=record)
    with stop_requests() as stops, claim_for_run(mission, out, overwrite, record) as output:
        if record:
            from coop_search.formats.bag import Bag

            recorder.bag = Bag(output.ledger, lambda time_s: round(time_s * 1e9))
        with progress_bar(mission.scenario.name, host.graph.last_step) as show:
            for step in host.steps():
                show(step)
                if recorder.bag:
                    recorder.bag.checkpoint_if_due()
                if stops:
                    break
        save_run(recorder, output)
        print(describe_output(output))
    if not recorder.complete:
        raise typer.Exit(1)
