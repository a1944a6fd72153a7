"""coop-search fit-kernel"""

from coop_search.cli import options
from coop_search.cli.console import print_notes, progress_bar
from coop_search.core.errors import InputError


def fit_kernel(
    scenario: options.ScenarioName,
    seed: options.Seed = None,
    traffic: options.TrafficFile = None,
    area: options.AreaFile = None,
    sets: options.Sets = None,
) -> None:
    """Fit the gp strategy's kernel to a world. This simulates a survey, and prints the settings to use."""
    from coop_search.jobs.loading import open_mission
    from coop_search.jobs.uav.recorder import UavRecorder
    from coop_search.targets.gp import fit

    overrides = options.overrides_of(None, seed, traffic, area, sets)
    mission = open_mission(scenario, overrides | {"strategy": None})
    print_notes(mission.notes)
    if not (start := getattr(mission.scenario, "gp", None)):
        raise InputError(f"{scenario}: only the UAV search has a kernel; use a UAV scenario")
    survey = mission.variant("lawnmower", mission.scenario.seed)
    with progress_bar("survey", survey.graph().last_step) as show:
        recorder = survey.run(show)
    assert isinstance(recorder, UavRecorder)
    fitted = fit.fit_kernel(recorder.heat, recorder.briefing, start)
    length_m, variance = fitted.length_scale_m, fitted.signal_variance
    print(f"--set gp.length_scale_m={length_m:.0f} --set gp.signal_variance={variance:.4f}")
