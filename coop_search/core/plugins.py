"""Finding a job, a model or a strategy by name: ours, an installed package's, or one in a user's own file."""

import runpy
from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points
from inspect import isabstract
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from coop_search.core.errors import SettingError

IN_PYTHON = "python:"  # starts the name of a strategy that a program has handed over

_defined: dict[str, Any] = {}


def define(strategy: Any, name: str | None = None) -> str:
    """Make an object known in this process, in place of any of the same name. Returns what it is known as."""
    if isinstance(strategy, str):
        return strategy
    name = IN_PYTHON + (name or getattr(strategy, "__name__", type(strategy).__name__))
    _defined[name] = strategy
    return name


def defined(name: str) -> Any:
    if name not in _defined:
        raise SettingError("strategy", f"{name} was defined in a Python program; pass it to `run` again")
    return _defined[name]


def find_installed(key: str, name: str, built_in: Mapping[str, str], group: str, also: str = "") -> Any:
    """`name`, the value of the setting `key`, is a key of `built_in` or an entry point of the group."""
    if name in built_in:
        return resolve_name(built_in[name])
    installed = entry_points(group=group)
    if name in installed.names:
        return installed[name].load()
    choices = ", ".join([*built_in, *sorted(installed.names)])
    raise SettingError(key, f"cannot be {name!r}; use one of {choices}{also}")


def find_plugin(name: str, built_in: Mapping[str, str], group: str) -> Any:
    """A strategy, which may also be named as `FILE.py:NAME`, or have been defined."""
    if name.startswith(IN_PYTHON):
        return defined(name)
    if in_file := split_file_plugin(name):
        return load_file_plugin(*in_file)
    return find_installed("strategy", name, built_in, group, ", or FILE.py:NAME for your own")


def as_subclass(found: Any, name: str, base: type, method: str) -> Any:
    """A strategy that must be a class, with the base's abstract `method` defined."""
    if not (isinstance(found, type) and issubclass(found, base)) or isabstract(found):
        raise SettingError("strategy", f"{name} is not a {base.__name__}; subclass it and define {method}")
    return found


def load_file_plugin(path: Path, attribute: str) -> Any:
    if not path.is_file():
        raise SettingError("strategy", f"there is no file {path}; check the path")
    names = _run_file(path.resolve(), path.read_bytes())
    if attribute not in names:
        raise SettingError("strategy", f"{path} does not define {attribute!r}; write FILE.py:NAME")
    return names[attribute]


def split_file_plugin(name: str) -> tuple[Path, str] | None:
    path, _, attribute = name.rpartition(":")
    return (Path(path), attribute) if path.endswith(".py") else None


def refuse_file_plugin(name: str) -> None:
    """For a name that comes from a data file, which alone must never run code."""
    if in_file := split_file_plugin(name):
        raise SettingError(
            "strategy",
            f"would run the Python file {in_file[0]}; if you trust it, add --allow-code "
            "(allow_code=True in Python)",
        )


@cache
def _run_file(path: Path, version: bytes) -> dict[str, Any]:
    return runpy.run_path(str(path))
