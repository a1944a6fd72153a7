"""Recognising a study's files by their content after they have moved, so that it resumes."""

from pathlib import PureWindowsPath
from typing import Any

from coop_search.formats.study_store import Manifest, Store
from coop_search.study.compare.design import Design


def follow_moved_files(store: Store, design: Design) -> None:
    """Give stored strategies and swept files the names that they have in the design."""
    if manifest := store.manifest():
        renamed = {name: _present_name(name, manifest, design) for name in manifest.strategies}
        if len(set(renamed.values())) == len(renamed):
            for old, new in renamed.items():
                store.rename_strategy(old, new)
            manifest.strategies = {renamed[name]: source for name, source in manifest.strategies.items()}
        for point, settings in zip(design.points, design.settings, strict=True):
            _follow_point(manifest, design, point, settings)
        store.set_manifest(manifest)


def _present_name(stored: str, manifest: Manifest, design: Design) -> str:
    same = (
        name
        for name, source in design.strategy_digests.items()
        if name not in manifest.strategies
        and source == manifest.strategies[stored]
        and _last_part(name) == _last_part(stored)
    )
    return stored if stored in design.strategies else next(same, stored)


def _follow_point(
    manifest: Manifest, design: Design, point: dict[str, Any], settings: dict[str, str]
) -> None:
    for number, stored in enumerate(manifest.points):
        unclaimed = stored not in design.points and point not in manifest.points
        if unclaimed and _last_parts(stored) == _last_parts(point) and manifest.settings[number] == settings:
            manifest.points[number] = point


def _last_parts(point: dict[str, Any]) -> dict[str, Any]:
    return {key: _last_part(value) if isinstance(value, str) else value for key, value in point.items()}


def _last_part(path: str) -> str:
    return PureWindowsPath(path).name  # which splits at either slash
