"""From what a user names to a mission of the right job."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from coop_search.core.errors import SettingError
from coop_search.core.plugins import refuse_file_plugin
from coop_search.core.scenario import Scenario
from coop_search.formats.scenario_file import ScenarioDraft
from coop_search.study.mission import Mission

MISSIONS = {
    "uav": "coop_search.study.uav.mission:UavMission",
    "source": "coop_search.study.source.mission:SourceMission",
}
WARM_UPS: dict[str, tuple[str, dict[str, Any]]] = {
    "uav": ("sparse", {"duration_s": 7, "area.size_m": 1500}),
    "source": ("illumination", {"duration_s": 20}),
}


def open_mission(
    scenario: str | Path,
    overrides: Mapping[str, Any] | None = None,
    simulated: bool = True,
    *,
    allow_code: bool = False,
) -> Mission[Any]:
    """The mission of a bundled scenario or a YAML file, with settings overridden by dotted keys.

    A strategy's FILE.py runs only if `overrides` names it, or with `allow_code`.
    """
    draft = ScenarioDraft.read(scenario)
    draft.override(overrides or {})
    with draft.blame():
        mission_type = _mission_type(draft)
        prepare = mission_type.prepare if simulated else mission_type.prepare_for_field
        settings = draft.validate(mission_type.schema)
        if not (allow_code or "strategy" in draft.overridden):
            refuse_file_plugin(settings.strategy)
        mission = replace(prepare(settings), inputs=draft.files())
        mission.hosted_graph()  # checks the link's settings against the nodes
        return mission


def read_scenario(scenario: str | Path) -> Scenario:
    """The settings as written, with nothing resolved."""
    draft = ScenarioDraft.read(scenario)
    with draft.blame():
        return draft.validate(_mission_type(draft).schema)


def read_searchers_mission(resolved_scenario: str | Path, simulated: bool) -> Mission[Any]:
    """A mission without its world, which is enough to build the searching nodes."""
    scenario = read_scenario(resolved_scenario)
    return resolve_name(MISSIONS[scenario.job])(scenario, simulated=simulated)


def warm_up(scenario: Scenario) -> None:
    """Run a few simulated steps of the strategy, so that nothing has to compile or load later."""
    name, settings = WARM_UPS[scenario.job]
    open_mission(name, settings | {"strategy": scenario.strategy}).run()


def _mission_type(draft: ScenarioDraft) -> type[Mission[Any]]:
    job = str(draft.settings.get("job", "uav"))
    if job not in MISSIONS:
        raise SettingError("job", f"cannot be {job!r}; use {' or '.join(MISSIONS)}")
    return resolve_name(MISSIONS[job])
