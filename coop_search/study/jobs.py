"""From what a user names to a mission of the right job."""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from coop_search.core.errors import SettingError
from coop_search.formats.scenario_file import ScenarioDraft
from coop_search.study.mission import Mission

MISSIONS = {
    "uav": "coop_search.study.uav.mission:UavMission",
    "source": "coop_search.study.source.mission:SourceMission",
}


def open_mission(scenario: str | Path, overrides: Mapping[str, Any] | None = None) -> Mission[Any]:
    """The mission of a bundled scenario or a YAML file, with settings overridden by dotted keys."""
    draft = ScenarioDraft.read(scenario)
    draft.override(overrides or {})
    with draft.blame():
        job = str(draft.settings.get("job", "uav"))
        if job not in MISSIONS:
            raise SettingError("job", f"cannot be {job!r}; use {' or '.join(MISSIONS)}")
        mission_type: type[Mission[Any]] = resolve_name(MISSIONS[job])
        return mission_type.prepare(draft.validate(mission_type.schema))
