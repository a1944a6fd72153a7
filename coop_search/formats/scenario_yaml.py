"""YAML as people write scenarios in it: any letter case, dotted keys, empty sections and decimal commas."""

import re
from collections.abc import Iterator
from importlib.metadata import entry_points
from typing import Any, Literal, get_args, get_origin

import yaml
from pydantic import BaseModel

from coop_search.core.errors import SettingError

MAX_NODES = 500_000  # aliases counted in full
MAX_DEPTH = 20
MAX_ITEMS = 1000
DECIMAL_COMMA = re.compile(r"[+-]?(\d+,(\d\d?|\d{4,})|0,\d+)")  # 1,500 could be either


class Loader(yaml.SafeLoader):
    """YAML 1.1 would read 010 as eight, and a name such as 2026-01-26 as a date."""


def _integer(loader: Loader, node: yaml.ScalarNode) -> int:
    return int(node.value) if node.value.lstrip("+-").isdigit() else loader.construct_yaml_int(node)


Loader.add_constructor("tag:yaml.org,2002:int", _integer)
Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)


def load(text: str | bytes) -> tuple[Any, list[tuple[str, int]]]:
    """The document, and each dotted key with its line. Raises yaml.YAMLError."""
    loader = Loader(text)
    try:
        documents = iter(lambda: loader.get_node() if loader.check_node() else None, None)
        trees = [tree for tree in documents if tree.value != ""]
        if len(trees) > 1:
            raise yaml.YAMLError("it holds several documents; keep one")
        if not trees:
            return None, []
        _check_size(trees[0])
        lines = list(_key_lines(trees[0], ""))
        return loader.construct_document(trees[0]), lines
    except (RecursionError, ValueError) as error:
        raise yaml.YAMLError(str(error)) from error
    finally:
        loader.dispose()


def _check_size(tree: yaml.Node) -> None:
    level, count = [tree], 0
    for _ in range(MAX_DEPTH):
        collections = [node for node in level if isinstance(node, yaml.CollectionNode)]
        count += sum(len(node.value) for node in collections)
        if count > MAX_NODES:
            break
        items = [item for node in collections for item in node.value]
        level = [node for item in items for node in (item if isinstance(item, tuple) else (item,))]
    if level:
        raise yaml.YAMLError(f"it holds over {MAX_NODES:,} values or {MAX_DEPTH} levels; simplify it")


def _key_lines(node: yaml.Node, prefix: str) -> Iterator[tuple[str, int]]:
    if isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            yield from _key_lines(item, f"{prefix}{index}.")
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            name = prefix + tidy_key(key.value)
            yield name, key.start_mark.line + 1
            yield from _key_lines(value, f"{name}.")


def tidy_key(key: object) -> str:
    return re.sub(r"[\s-]+", "_", str(key).strip().lower())


def assign(settings: dict[str, Any], key: str, value: Any) -> None:
    """Set a dotted key, whose parts may number a list's items. A section is merged with what is there."""
    if isinstance(value, dict) and value:
        for inner, content in value.items():
            assign(settings, f"{key}.{inner}", content)
        return
    holder: Any = settings
    names = tidy_key(key).split(".")
    for name, following in zip(names, [*names[1:], None], strict=True):
        slot: Any = name
        if isinstance(holder, list):
            if (slot := int(name)) > MAX_ITEMS:
                raise SettingError(key, f"numbers an item past {MAX_ITEMS}; count from 0")
            holder.extend({} for _ in range(slot + 1 - len(holder)))
        if following is None:
            holder[slot] = _tidied(value)
            return
        kind = list if following.isdecimal() else dict
        if not isinstance(holder[slot] if isinstance(holder, list) else holder.get(slot), kind):
            holder[slot] = kind()
        holder = holder[slot]


def _tidied(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_tidied(item) for item in value]
    if not isinstance(value, dict):
        return value
    section: dict[str, Any] = {}
    for key, content in value.items():
        assign(section, key, content)
    return section


def kinds_in(annotation: Any) -> Iterator[Any]:
    """A type and all those that it is made of."""
    yield annotation
    for argument in get_args(annotation):
        yield from kinds_in(argument)


def section_in(annotation: Any) -> type[BaseModel] | None:
    sections = (
        kind for kind in kinds_in(annotation) if isinstance(kind, type) and issubclass(kind, BaseModel)
    )
    return next(sections, None)


def tidy_values(schema: type[BaseModel], settings: Any) -> Any:
    """Choices in lower case, decimal commas as points, and an empty section left at its default."""
    if isinstance(settings, list):
        return [tidy_values(schema, {} if item is None else item) for item in settings]
    if not isinstance(settings, dict):
        return settings
    tidy = {}
    for key, value in settings.items():
        if field := schema.model_fields.get(key):
            kinds = list(kinds_in(field.annotation))
            if section := section_in(field.annotation):
                if value is None:
                    continue
                value = tidy_values(section, value)
            elif isinstance(value, str):
                if any(get_origin(kind) is Literal for kind in kinds) or (
                    key in ("strategy", "kind") and _is_ours(value)
                ):
                    value = value.strip().lower().replace("meters", "metres")
                    value = int(value) if value.isdecimal() else value
                elif float in kinds and DECIMAL_COMMA.fullmatch(value):
                    value = value.replace(",", ".")
        tidy[key] = value
    return tidy


def _is_ours(name: str) -> bool:
    """The names of users' own strategies and models keep their case."""
    return ":" not in name and (name.islower() or not entry_points(name=name))
