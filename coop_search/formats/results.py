"""The files in a run's output folder."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from coop_search.core.scenario import Scenario

RESULTS_FORMAT = 1
IN_TITLE = ("scenario", "strategy", "complete", "elapsed_s", "restarted_s")
SCENARIO = "scenario.yaml"
RECORDING = "recording"
RECORDING_FILES = (f"{RECORDING}/metadata.yaml", f"{RECORDING}/{RECORDING}.mcap")


def run_names(scenario: Scenario) -> dict[str, Any]:
    """What tells one run from another, by the keys of summary.json."""
    return {"scenario": scenario.name, "strategy": scenario.strategy, "seed": scenario.seed}


def run_title(names: Mapping[str, Any]) -> str:
    return "{scenario}, {strategy}, seed {seed}".format_map(names)


def write_summary(folder: Path, scenario: Scenario, facts: Mapping[str, Any]) -> None:
    text = json.dumps({"format": RESULTS_FORMAT, **run_names(scenario), **facts}, indent=2, allow_nan=False)
    (folder / "summary.json").write_text(text + "\n", encoding="utf-8")


def read_summary(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "summary.json").read_bytes())


def describe_results(folder: Path) -> str:
    """The figures, and where to look, for a terminal."""
    summary = read_summary(folder)
    ending = "" if summary["complete"] else f", stopped at {round(summary['elapsed_s'], 1):g} s"
    if "restarted_s" in summary:
        ending += f"; the metrics are partial, since the recorder restarted at {summary['restarted_s']:.0f} s"
    figures = [
        f"  {name:<19} {format(value, '.4g') if isinstance(value, float) else value}"
        for name, value in summary.items()
        if isinstance(value, float | bool | str) and name not in IN_TITLE
    ]
    title = "{scenario}, strategy {strategy}, seed {seed}".format_map(summary) + ending
    return "\n".join([title, *figures, f"Results: {folder}", f"Picture: {folder / 'run.png'}"])


def write_table(path: Path, columns: Mapping[str, Any], decimals: int = 6) -> None:
    import polars as pl

    pl.DataFrame(columns).with_columns(pl.col(pl.Float64).round(decimals)).write_csv(path)


def read_rows(path: Path) -> list[tuple[Any, ...]]:
    import polars as pl

    return pl.read_csv(path, infer_schema_length=None).rows()
