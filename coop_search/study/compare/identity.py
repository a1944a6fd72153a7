"""Everything that decides a run's figures, so that unlike runs never meet in one study."""

import hashlib
import json
import sys
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
from pydantic import BaseModel

from coop_search.core.plugins import IN_PYTHON, defined, split_file_plugin
from coop_search.jobs.mission import Mission

PACKAGE = Path(__file__).parents[2]
FLYING_CODE = ("core", "data", "engine", "flying", "jobs", "models", "rescue", "sources", "targets", "world")
LABELS = ("name", "seed", "strategy")
REMARKS = ("notes", "inputs")  # fields that may name paths, and decide no figure


def digest(value: Any) -> str:
    """A short digest of plain data, arrays, dataclasses and settings; of a path, that of its content."""
    return hashlib.sha256(_as_text(value).encode()).hexdigest()[:16]


@cache
def code_digest() -> str:
    """Of the code and data that fly and score a run."""
    paths = (path for folder in FLYING_CODE for path in (PACKAGE / folder).rglob("*"))
    return digest(sorted(path for path in paths if path.suffix in (".py", ".npz")))


def strategy_digest(name: str) -> str:
    """Of the file or installed module that defines a user's strategy, or of the object and all it uses."""
    if name.startswith(IN_PYTHON):
        strategy = defined(name)
        module = getattr(sys.modules.get(strategy.__module__), "__file__", None)
        return digest([np.frombuffer(cloudpickle.dumps(strategy), np.uint8), module and Path(module)])
    if in_file := split_file_plugin(name):
        return digest(in_file[0])
    specs = [find_spec(one.module) for one in entry_points(name=name) if one.group.startswith("coop_search.")]
    return digest([Path(spec.origin) for spec in specs if spec and spec.origin])


def held_inputs(mission: Mission[Any]) -> dict[str, Any]:
    """What a mission read from files. What strategies read follows from their settings' files."""
    names = (part.name for part in fields(mission) if part.name not in ("scenario", "loaded", *REMARKS))
    return {name: getattr(mission, name) for name in names}


def describe(mission: Mission[Any]) -> dict[str, str]:
    """Each setting by its dotted key. Files count by their content, so they may be moved but not changed."""
    settings = {key: text for key, text in _flatten(mission.scenario, "") if key not in LABELS}
    held = {name: value for name, value in held_inputs(mission).items() if not isinstance(value, bool | None)}
    return settings | {f"the {name}": f"content {digest(value)}" for name, value in held.items()}


def _flatten(section: BaseModel, prefix: str) -> Iterator[tuple[str, str]]:
    for name, value in section:
        if isinstance(value, BaseModel):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, f"content {digest(value)}" if isinstance(value, Path) else _as_text(value)


def _as_text(value: Any) -> str:
    return json.dumps(value, default=_simplify, sort_keys=True)


def _simplify(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(exclude_unset=True)
    if is_dataclass(value):
        return [getattr(value, part.name) for part in fields(value) if part.name not in REMARKS]
    if isinstance(value, Path) and value.is_dir():
        return sorted(value.iterdir())
    if isinstance(value, Path):
        with value.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return hashlib.sha256(np.ascontiguousarray(value).data).hexdigest()
