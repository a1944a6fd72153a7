"""coop-search run"""

import typer

from coop_search.cli import options
from coop_search.cli.console import print_results, progress_bar, stop_requests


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
    from coop_search.formats.results import claim_folder

    mission = options.mission_of(scenario, options.overrides_of(strategy, seed, traffic, area, sets))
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
    if not print_results(folder):
        raise typer.Exit(1)
