"""What a user should know of how a search for a person was understood."""

import shapely

from coop_search.core.errors import SettingError
from coop_search.jobs.find.scenario import FindScenario
from coop_search.models.subject.features import Features
from coop_search.rescue.briefing import FindBriefing


def notes_on(scenario: FindScenario, briefing: FindBriefing, features: Features) -> tuple[str, ...]:
    """It refuses an OpenStreetMap file that has nothing in the area."""
    notes = [f"the chance that the subject is in the area is {briefing.area_probability:.0%}"]
    if scenario.subject.osm_file:
        counts = {
            kind: int(shapely.intersects(briefing.area.shape, list(map(shapely.LineString, lines_m))).sum())
            for kind, lines_m in features.items()
            if lines_m
        }
        if not any(counts.values()):
            raise SettingError(
                "subject.osm_file",
                "has no path, road, water or building in the area; use an export of the same place, and "
                "check that latitude and longitude are not swapped",
            )
        notes.append(
            "features in the area: " + ", ".join(f"{kind}s {count:,}" for kind, count in counts.items())
        )
    discs = (uav.sensor.settings for uav in briefing.team.values() if uav.sensor.settings.kind == "disc")
    if disc := next(discs, None):
        notes.append(
            f"a UAV is taken to see {disc.detection_probability:.0%} of people within {disc.radius_m:g} m, "
            "under any cover; for a real camera, set sensor.kind=camera"
        )
    return tuple(notes)
