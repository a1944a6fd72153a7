"""Where the true sources are, and where the robots start."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.core.seeds import random_stream
from coop_search.jobs.source.scenario import SourceScenario
from coop_search.models.fields.field import Sources
from coop_search.sources.briefing import SourceBriefing

DEFAULT_SOURCES = 4
START_ATTEMPTS = 10_000


def place_sources(scenario: SourceScenario, briefing: SourceBriefing) -> Sources:
    """Those that the scenario places, then uniformly random ones."""
    field = scenario.field
    count = field.sources or len(field.positions_m) or DEFAULT_SOURCES
    positions_m = briefing.random_places_m(random_stream(scenario.seed, "sources"), count)
    positions_m[: len(field.positions_m)] = np.reshape(field.positions_m, (-1, 2))
    strengths = field.intensity * np.array([1.0] + [field.decoy_ratio] * (count - 1))
    return Sources(positions_m, strengths, field.altitude_m or 0.1 * briefing.side_m)


def starting_poses(scenario: SourceScenario, briefing: SourceBriefing) -> Floats:
    """Rows of x, y and heading: the given starts, then uniformly random ones that keep the separation."""
    random = random_stream(scenario.seed, "starts")
    starts_m = np.reshape(scenario.team.starts_m, (-1, 2))
    for _ in range(START_ATTEMPTS):
        if len(starts_m) == len(briefing.robots):
            headings_rad = random_stream(scenario.seed, "headings").uniform(-np.pi, np.pi, len(starts_m))
            return np.column_stack([starts_m, headings_rad])
        start_m = briefing.random_places_m(random, 1)
        if (np.hypot(*(starts_m - start_m).T) >= briefing.separation_m).all():
            starts_m = np.vstack([starts_m, start_m])
    raise SettingError("team.separation_m", "leaves no room to place the robots; lower it or team.count")
