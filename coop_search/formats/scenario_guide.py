"""The schema explained: a commented scenario file to start from, and the reference of settings."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from coop_search.core.scenario import Scenario
from coop_search.formats.scenario_yaml import section_in

LIMIT_SIGNS = {"gt": ">", "ge": "≥", "lt": "<", "le": "≤"}


def commented_yaml(scenario: Scenario) -> str:
    heading = "# A coop_search scenario. Any line may be left out, and null lets coop_search choose."
    return "\n".join([heading, *_yaml_lines(scenario, "")]) + "\n"


def _yaml_lines(section: BaseModel, indent: str) -> Iterator[str]:
    plain, written = section.model_dump(mode="json"), section.model_dump(mode="json", exclude_unset=True)
    for name, info in _in_reading_order(type(section)):
        if isinstance(value := getattr(section, name), BaseModel):
            yield from [""] * (not indent)
            yield f"{indent}{name}:"
            yield from _yaml_lines(value, indent + "  ")
        else:
            yield (
                f"{indent}{name}: {_spelt(written.get(name, plain[name]))}".ljust(38)
                + f"  # {info.description}"
            )


def reference_table(schema: type[BaseModel]) -> str:
    return "\n".join(["| Key | Default | Limits | Meaning |", "|---|---|---|---|", *_rows(schema, "")]) + "\n"


def _rows(schema: type[BaseModel], prefix: str) -> Iterator[str]:
    for name, info in _in_reading_order(schema):
        if not isinstance(info.default, BaseModel):
            default = "required" if info.is_required() else f"`{_spelt(info.default)}`"
            yield f"| `{prefix}{name}` | {default} | {_limits(info)} | {info.description} |"
        if section := section_in(info.annotation):
            yield from _rows(section, f"{prefix}{name}{'[]' if isinstance(info.default, tuple) else ''}.")


def _in_reading_order(schema: type[BaseModel]) -> list[tuple[str, FieldInfo]]:
    """Plain values, then the job's own sections, then the sections that every job has."""

    def rank(field: tuple[str, FieldInfo]) -> int:
        return isinstance(field[1].default, BaseModel) * (1 + (field[0] in Scenario.model_fields))

    return sorted(schema.model_fields.items(), key=rank)


def _limits(info: FieldInfo) -> str:
    limits = ((sign, getattr(rule, key, None)) for rule in info.metadata for key, sign in LIMIT_SIGNS.items())
    return ", ".join(f"{sign} {limit:g}" for sign, limit in limits if limit is not None)


def _spelt(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
