"""Scenario files and `--set` overrides, with errors that name the place, the cause and the fix."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

import yaml
from yaml.reader import ReaderError

from coop_search.core.errors import InputError, SettingError
from coop_search.core.scenario import Scenario
from coop_search.formats.scenario_paths import ORIGINAL_PATHS, make_portable, named_files, resolve_paths
from coop_search.formats.scenario_yaml import assign, load, tidy_key
from coop_search.formats.validation import validated

AnyScenario = TypeVar("AnyScenario", bound=Scenario)
MAX_FILE_BYTES = 5_000_000
AREA_SHAPES = ("size_m", "polygons_m", "file")


def bundled_scenarios() -> dict[str, Path]:
    entries = sorted(Path(str(entry)) for entry in files("coop_search.config").iterdir())
    return {entry.stem: entry for entry in entries if entry.suffix == ".yaml"}


def parse_override(text: str) -> tuple[str, Any]:
    """`key=value`, with the value in YAML."""
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set {text}: write it as key=value, such as team.count=4")
    try:
        return key.strip(), load(value)[0]
    except yaml.YAMLError as error:
        raise InputError(
            f"--set {text}: the value is not YAML; write a number, a word or [a, list]"
        ) from error


@dataclass
class ScenarioDraft:
    """Settings not yet validated, and where each was written."""

    source: str
    path: Path
    settings: dict[str, Any]
    places: dict[str, str] = field(default_factory=dict)
    overridden: set[str] = field(default_factory=set)

    @classmethod
    def read(cls, name_or_path: str | Path) -> "ScenarioDraft":
        bundled = bundled_scenarios()
        path = bundled.get(str(name_or_path), Path(name_or_path))
        if not path.is_file():
            raise InputError(f"{name_or_path}: no such scenario; use {', '.join(bundled)} or a YAML file")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(
                f"{path}: over {MAX_FILE_BYTES:,} bytes, which is too large for a scenario; check the name"
            )
        try:
            settings, lines = load(path.read_bytes())
        except (OSError, yaml.YAMLError) as error:
            raise InputError(f"{path}: not readable as YAML: {_fault(error)}") from error
        if not isinstance(settings, dict):
            raise InputError(f"{path}: holds no settings; write them as `key: value` lines")
        draft = cls(str(name_or_path), path.resolve(), {"name": path.stem})
        for key, line in lines:
            if key in draft.places:
                raise InputError(f"{draft.source}, line {line}: {key}: is written twice; keep one")
            draft.places[key] = f"{draft.source}, line {line}"
        originals = settings.pop(ORIGINAL_PATHS, None)
        draft._assign(settings, path.parent, originals if isinstance(originals, dict) else {})
        return draft

    def override(self, overrides: Mapping[str, Any]) -> None:
        """An area given here replaces the file's, in whichever way each is given.

        A strategy of None is the job's default.
        """
        changes = {tidy_key(key): value for key, value in overrides.items()}
        area = self.settings.get("area")
        if isinstance(area, dict) and any(changes.get(f"area.{shape}") for shape in AREA_SHAPES):
            # Roles and keep-out zones written for one file would not suit another.
            replaced = (
                (*AREA_SHAPES, "roles", "keepout_file") if any(map(area.get, AREA_SHAPES)) else AREA_SHAPES
            )
            self.settings["area"] = {key: value for key, value in area.items() if key not in replaced}
        self.places |= dict.fromkeys(changes, "command line")
        self.overridden |= changes.keys()
        self._assign(changes, Path(), {})
        if "strategy" in changes and changes["strategy"] is None:
            del self.settings["strategy"]

    def files(self) -> tuple[Path, ...]:
        """The scenario file, and each file that its settings name, alone or in a folder."""
        named = named_files(self.settings).values()
        return (
            self.path,
            *(file for each in named for file in (each.iterdir() if each.is_dir() else [each])),
        )

    def _assign(self, settings: Mapping[str, Any], folder: Path, originals: Mapping[str, Any]) -> None:
        """The names of files count from `folder`."""
        with self.blame():
            for key, value in settings.items():
                assign(self.settings, key, value)
        if isinstance(job := self.settings.get("job"), str):
            self.settings["job"] = job.strip().lower()
        resolve_paths(self.settings, folder, originals)

    def validate(self, schema: type[AnyScenario]) -> AnyScenario:
        return validated(schema, self.settings)

    @contextmanager
    def blame(self) -> Iterator[None]:
        """Add to any setting's error the place where its key was written, or the file that it is about."""
        try:
            yield
        except SettingError as error:
            related = [key for key in self.places if f"{error.key}.".startswith(f"{key}.")]
            related += [key for key in self.places if key.startswith(f"{error.key}.")]
            place = self.places.get(error.key) or (self.places[related[-1]] if related else self.source)
            section = self.settings.get(error.key.removesuffix(".file"))
            file = section.get("file") if isinstance(section, dict) else None
            raise InputError(f"{file if isinstance(file, Path) else place}: {error}") from None


def _fault(error: Exception) -> str:
    if not isinstance(error, yaml.MarkedYAMLError) or not error.problem_mark:
        return " ".join(str(error).split()) + ("; save it as UTF-8" if isinstance(error, ReaderError) else "")
    fix = "indent with spaces" if "'\\t'" in str(error.problem) else "correct it, or the line before"
    return f"line {error.problem_mark.line + 1}: {error.problem}; {fix}"


def write_scenario(scenario: Scenario, path: Path, destination: Path | None = None) -> None:
    """Every setting, but of single vehicles only those that depart from the team's.

    With `destination`, the folder where the file will stay, the names of files count from there.
    """
    settings = scenario.model_dump(mode="json")
    own = scenario.model_dump(mode="json", exclude_unset=True).get("team", {})
    if "vehicles" in own:
        settings["team"]["vehicles"] = own["vehicles"]
    if destination:
        make_portable(settings, destination)
    text = yaml.safe_dump(settings, sort_keys=False, default_flow_style=None, allow_unicode=True)
    path.write_text(text, encoding="utf-8")
