"""The files that a scenario names, and how a saved scenario finds them again after a move."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from coop_search.core.plugins import split_file_plugin

FILE_KEYS = ("file", "network", "cover_file", "map", "osm_file", "keepout_file")
ORIGINAL_PATHS = "original_paths"


def named_files(settings: Mapping[str, Any]) -> dict[str, Path]:
    """By dotted key."""
    files = {
        f"{name}.{key}": Path(section[key])
        for name, section in settings.items()
        for key in (FILE_KEYS if isinstance(section, dict) else ())
        if section.get(key) and isinstance(section[key], str | Path)
    }
    strategy = settings.get("strategy")
    if isinstance(strategy, str) and (plugin := split_file_plugin(strategy)):
        files["strategy"] = plugin[0]
    return files


def resolve_paths(settings: dict[str, Any], folder: Path, originals: Mapping[str, Any]) -> None:
    """Make each name absolute, counting from `folder`. A file that is not there may be where it first was."""
    for key, name in named_files(settings).items():
        path, original = (folder / name.expanduser()).resolve(), Path(str(originals.get(key, "")))
        stayed = not path.exists() and original.name == path.name and original.exists()
        _rename(settings, key, original if stayed else path)


def make_portable(settings: dict[str, Any], folder: Path) -> None:
    """Count each name from `folder`, and note where the file is now: it may move along, or stay."""
    files = named_files(settings)
    for key, path in files.items():
        with suppress(ValueError):  # on another drive
            _rename(settings, key, Path(os.path.relpath(path, folder.resolve())).as_posix())
    if files:
        settings[ORIGINAL_PATHS] = {key: str(path) for key, path in files.items()}


def _rename(settings: dict[str, Any], key: str, path: Path | str) -> None:
    if key == "strategy":
        settings[key] = f"{path}:{settings[key].rpartition(':')[2]}"
    else:
        section, _, name = key.partition(".")
        settings[section][name] = path
