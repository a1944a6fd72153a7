"""Checking settings against their schema, with pydantic's first error put into plain words."""

import difflib
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from coop_search.core.errors import SettingError
from coop_search.core.settings import AnySettings
from coop_search.formats.scenario_yaml import section_in, tidy_values


def validated(schema: type[AnySettings], settings: dict[str, Any]) -> AnySettings:
    """Raises a SettingError that names the first fault."""
    try:
        return schema.model_validate(tidy_values(schema, settings))
    except ValidationError as error:
        raise _explain(schema, error.errors()[0]) from None


def _setting_keys(schema: type[BaseModel], prefix: str = "") -> Iterator[str]:
    for name, info in schema.model_fields.items():
        yield prefix + name
        if section := section_in(info.annotation):
            yield from _setting_keys(section, f"{prefix}{name}.")


def _explain(schema: type[BaseModel], error: Mapping[str, Any]) -> SettingError:
    parts, given = [str(part) for part in error["loc"]], error["input"]
    known = list(_setting_keys(schema))

    def unnumbered(path: list[str]) -> str:
        return ".".join(part for part in path if not part.isdigit())

    if error["type"] == "extra_forbidden":
        while isinstance(given, dict) and given:
            parts.append(str(next(iter(given))))
            given = next(iter(given.values()))
        wanted = unnumbered(parts)
        close = difflib.get_close_matches(wanted, known, 1) or [
            key for key in known if key.endswith(parts[-1])
        ]
        section = unnumbered(parts[: len(error["loc"]) - 1])
        siblings = [key for key in known if key.rpartition(".")[0] == section]
        fix = f"did you mean {close[0]}?" if close else f"the settings here are {', '.join(siblings)}"
        return SettingError(".".join(parts), f"is not a setting; {fix}")

    while parts and unnumbered(parts) not in known:  # pydantic appends the branch of a union
        parts.pop()
    if error["type"] == "missing":
        return SettingError(".".join(parts), "is missing; add it")
    if error["type"] == "model_type":
        example = next(key for key in known if key.startswith(f"{unnumbered(parts)}."))
        return SettingError(".".join(parts), f"is a section, not a value; set its keys, such as {example}")
    need = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    need = need.replace("a valid tuple", "a list, such as [1, 2]").partition(", unable to parse")[0]
    is_whole_section = isinstance(given, dict) and error["type"] == "value_error"
    return SettingError(".".join(parts), need if is_whole_section else f"cannot be {given!r:.60}: {need}")
