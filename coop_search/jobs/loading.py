"""From what a user names to a mission of the right job."""

import copyreg
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import create_model

from coop_search.core.errors import SettingError
from coop_search.core.plugins import find_installed, refuse_file_plugin
from coop_search.core.scenario import Scenario
from coop_search.core.strategy_settings import StrategySettings
from coop_search.formats.scenario_file import ScenarioDraft
from coop_search.formats.scenario_yaml import tidy_key, tidy_values
from coop_search.jobs.job import Job

if TYPE_CHECKING:
    from coop_search.jobs.mission import Mission

JOBS = {name: f"coop_search.jobs.{name}.job:JOB" for name in ("uav", "find", "source")}
DEFAULT_JOB = "uav"


def find_job(name: str) -> Job:
    return find_installed("job", name, JOBS, "coop_search.jobs")


def open_mission(
    scenario: str | Path,
    overrides: Mapping[str, Any] | None = None,
    simulated: bool = True,
    *,
    allow_code: bool = False,
    strategies: Sequence[str] = (),
) -> "Mission[Any]":
    """The mission of a bundled scenario or a YAML file, with settings overridden by dotted keys.

    A strategy's FILE.py runs only if the caller names it, or with `allow_code`. The scenario may also hold
    the settings of `strategies`, which a study will fly.
    """
    return _prepare(ScenarioDraft.read(scenario), overrides or {}, simulated, allow_code, strategies)


def open_searchers_mission(resolved: str | Path, simulated: bool, allow_code: bool) -> "Mission[Any]":
    """A mission without its world, which is enough to build the searching nodes."""
    draft = ScenarioDraft.read(resolved)
    with draft.blame():
        scenario = _validate(draft, {}, allow_code)
    return find_job(scenario.job).mission_type(scenario, simulated=simulated)


def read_scenario(scenario: str | Path) -> Scenario:
    """The settings as written, with nothing resolved. No strategy is loaded, so only ours have settings."""
    draft = ScenarioDraft.read(scenario)
    with draft.blame():
        schema = schema_of(_job_of(draft))
        _drop_section_of(draft.settings.get("strategy"), draft, schema)
        return draft.validate(schema)


def warm_up(scenario: Scenario) -> None:
    """Run a few simulated steps of the strategy, so that nothing has to compile or load later."""
    for part in ("ndimage", "optimize", "sparse.csgraph", "spatial"):  # for crowds and detours, at first use
        import_module(f"scipy.{part}")
    draft = ScenarioDraft("the warm-up", Path(), {"job": scenario.job})
    settings = {**find_job(scenario.job).warm_up(scenario), "strategy": scenario.strategy}
    _prepare(draft, settings, True, False, ()).run()


def schema_of(job: Job, declared: Iterable[type[StrategySettings]] = ()) -> type[Scenario]:
    """The job's settings, with a section for each strategy that declares one."""
    sections: dict[str, type[StrategySettings]] = {}
    for kind in (*job.strategy_settings, *declared):
        if kind.section in job.schema.model_fields or sections.setdefault(kind.section, kind) is not kind:
            raise SettingError("strategy", f"declares the section {kind.section}, which is taken; rename it")
    return _extended(job.schema, tuple(sections.values()))


@cache
def _extended(schema: type[Scenario], sections: tuple[type[StrategySettings], ...]) -> type[Scenario]:
    fields: dict[str, Any] = {kind.section: (kind, kind()) for kind in sections}
    extended = create_model(f"{schema.__name__}WithStrategies", __base__=schema, **fields)
    # The class has no name to be imported by, so another process makes it again.
    copyreg.pickle(extended, lambda scenario: (_blank, (schema, sections), scenario.__getstate__()))
    return extended


def _blank(schema: type[Scenario], sections: tuple[type[StrategySettings], ...]) -> Any:
    return object.__new__(_extended(schema, sections))


def _prepare(
    draft: ScenarioDraft,
    overrides: Mapping[str, Any],
    simulated: bool,
    allow_code: bool,
    strategies: Sequence[str],
) -> "Mission[Any]":
    with draft.blame():
        scenario = _validate(draft, overrides, allow_code, strategies)
        mission_type = find_job(scenario.job).mission_type
        prepare = mission_type.prepare if simulated else mission_type.prepare_for_field
        mission = replace(prepare(scenario), inputs=draft.files())
        mission.load_strategy_settings()
        mission.check_orders()
        mission.hosted_graph()  # checks the link's settings against the nodes
        return mission


def _validate(
    draft: ScenarioDraft, overrides: Mapping[str, Any], allow_code: bool, strategies: Sequence[str] = ()
) -> Scenario:
    written = draft.settings.get("strategy")
    draft.override(overrides)
    job = _job_of(draft)
    chosen = tidy_values(job.schema, {"strategy": draft.settings.get("strategy")})["strategy"]
    if isinstance(chosen, str):
        if not (allow_code or "strategy" in draft.overridden):
            refuse_file_plugin(chosen)
        strategies = (chosen, *strategies)
    flown = (job.mission_type.find_strategy(name) for name in strategies if name not in job.report.yardsticks)
    schema = schema_of(job, filter(None, (getattr(each, "settings_type", None) for each in flown)))
    _drop_section_of(written, draft, schema)
    return draft.validate(schema)


def _job_of(draft: ScenarioDraft) -> Job:
    return find_job(str(draft.settings.setdefault("job", DEFAULT_JOB)))


def _drop_section_of(strategy: object, draft: ScenarioDraft, schema: type[Scenario]) -> None:
    """A file may hold the settings of a strategy that it names, but that is not flown this time."""
    section = tidy_key(str(strategy).rpartition(":")[2])
    if section not in schema.model_fields and not any(key.startswith(section) for key in draft.overridden):
        draft.settings.pop(section, None)
