"""Where the true sources are, and where the robots start."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.core.seeds import random_stream
from coop_search.jobs.source.scenario import SourceScenario
from coop_search.jobs.source.team import overridden
from coop_search.models.fields.field import Sources, Typical
from coop_search.sources.briefing import SourceBriefing

START_ATTEMPTS = 10_000


def place_sources(scenario: SourceScenario, briefing: SourceBriefing) -> Sources:
    """Those that the scenario places, then uniformly random ones."""
    field, typical = scenario.field, _typical(scenario, briefing)
    positions_m = briefing.random_places_m(random_stream(scenario.seed, "sources"), typical.sources)
    positions_m[: len(field.positions_m)] = np.reshape(field.positions_m, (-1, 2))
    strengths = typical.strength * np.where(np.arange(typical.sources), field.decoy_ratio, 1.0)
    background = (
        typical.background if field.background is None else field.background * target_peak(scenario, briefing)
    )
    return Sources(
        positions_m, strengths, typical.altitude_m, field.falloff, background, typical.wall_loss_db
    )


def target_peak(scenario: SourceScenario, briefing: SourceBriefing) -> float:
    """The level that the target alone gives right under it."""
    typical = _typical(scenario, briefing)
    return float(typical.strength * briefing.field.law(0.0, 0.0, typical.altitude_m, scenario.field.falloff))


def _typical(scenario: SourceScenario, briefing: SourceBriefing) -> Typical:
    """The field's own values, but for those that the scenario gives."""
    field = scenario.field
    given = {
        "sources": (len(field.positions_m) or None) if field.sources is None else field.sources,
        "strength": field.intensity,
        "altitude_m": field.altitude_m,
        "wall_loss_db": field.wall_loss_db,
    }
    return overridden(briefing.field.typical(briefing.side_m), given)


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
