"""coop-search run"""

import typer

from coop_search.cli import options
from coop_search.cli.console import print_notes, progress_bar, stop_requests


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
) -> None:
    """Run one mission in this process, without ROS."""
    from coop_search.formats.results import claim_folder, describe_results
    from coop_search.study.jobs import open_mission

    mission = open_mission(scenario, options.overrides_of(strategy, seed, traffic, area, sets))
    print_notes(mission.notes)
    host, recorder = mission.start(taped=record)
    with stop_requests() as stops:
        folder = claim_folder(out, mission.scenario, overwrite)
        if record:
            from coop_search.formats.bag import Bag

            recorder.bag = Bag(folder, lambda time_s: round(time_s * 1e9))
        with progress_bar(mission.scenario.name, host.graph.last_step) as show:
            for step in host.steps():
                show(step)
                if stops:
                    break
        recorder.save(folder)
    print(describe_results(folder))
    if not recorder.complete:
        raise typer.Exit(1)
