"""coop-search plan"""

from coop_search.cli import options
from coop_search.cli.console import print_notes, progress_bar, stop_requests
from coop_search.cli.run import AllowCode, run_into


def plan(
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
    """Export waypoint missions for a ground station. There is one for each UAV and battery."""
    from coop_search.jobs.loading import open_mission
    from coop_search.study.run_output import MISSIONS, claim_for_plan

    overrides = options.overrides_of(strategy, seed, traffic, area, sets)
    mission = open_mission(scenario, overrides, allow_code=allow_code).without_detections()
    print_notes(mission.notes)
    with claim_for_plan(mission, out, overwrite, record) as output:
        with progress_bar("planning", mission.graph().last_step) as show:
            planned = mission.plan(show)
        with stop_requests() as stops:
            run_into(output, planned.mission.start(recorded=record), record, stops, planned.files)
        if planned.files:
            print(f"Missions: {output.folder / MISSIONS}")
        print(planned.notes)
