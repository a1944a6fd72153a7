"""From a scenario to the simulated field and sensors."""

import numpy as np

from coop_search.core.seeds import random_stream
from coop_search.jobs.source.placement import place_sources, target_peak
from coop_search.jobs.source.scenario import SourceScenario
from coop_search.jobs.source.team import scenario_field
from coop_search.models.site.cell_mask import NO_WALLS
from coop_search.sources.briefing import SourceBriefing
from coop_search.world.true_field import Sensors, Shadowing, TrueField


def true_field(scenario: SourceScenario, briefing: SourceBriefing) -> TrueField:
    field, deviation_db = (
        scenario_field(scenario, scenario.sensor.noise, briefing.side_m),
        scenario.field.shadowing_db,
    )
    if deviation_db is None:
        deviation_db = field.typical(briefing.side_m).shadowing_db
    correlation_m = min(field.correlation_m, 0.2 * briefing.side_m)
    shadowing = Shadowing(deviation_db, correlation_m, random_stream(scenario.seed, "shadowing"))
    walls = briefing.floor.walls if briefing.floor else NO_WALLS
    return TrueField(field, place_sources(scenario, briefing), walls, shadowing if deviation_db else None)


def true_sensors(scenario: SourceScenario, briefing: SourceBriefing, truth: TrueField) -> Sensors:
    sensor = scenario.sensor
    gains = np.exp(random_stream(scenario.seed, "gains").normal(0, sensor.gain_spread, len(briefing.robots)))
    ceiling = sensor.saturation and truth.sources.background + sensor.saturation * target_peak(
        scenario, briefing
    )
    return Sensors(truth, gains, briefing.step_s, ceiling, sensor.outliers)
