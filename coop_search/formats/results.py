"""The files in a run's output folder."""

import json
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from coop_search.core.errors import InputError
from coop_search.core.scenario import Scenario

RESULTS_FORMAT = 1
RECORDING = "recording"
RESULT_FILES = (
    "summary.json",
    "scenario.yaml",
    "vehicles.csv",
    "map.csv",
    "run.png",
    "frames.npz",
    "replay.gif",
    "replay.html",
    RECORDING,
    "results.geojson",
    "runs.csv",
    "report.html",
)


def claim_folder(out: Path | None, scenario: Scenario, overwrite: bool = False) -> Path:
    """A folder that holds no results: `out`, or a new one under results/."""
    try:
        if out is None:
            return _new_folder(
                re.sub(r"[^\w-]+", "_", f"{scenario.name}-{scenario.strategy}-{scenario.seed}")
            )
        earlier = [out / name for name in RESULT_FILES if (out / name).exists()]
        if earlier and not overwrite:
            raise InputError(
                f"{out}: holds earlier results ({earlier[0].name}); choose another --out, or add --overwrite"
            )
        out.mkdir(parents=True, exist_ok=True)
        for path in earlier:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}; choose another --out") from error
    return out


def _new_folder(name: str) -> Path:
    candidates = (Path("results", name if copy == 1 else f"{name}-{copy}") for copy in count(1))
    folder = next(folder for folder in candidates if not folder.exists())
    folder.mkdir(parents=True)
    return folder


@contextmanager
def replacing_files(folder: Path) -> Iterator[Path]:
    """Yields a place to write files, which then replace those in the folder whole or not at all."""
    with TemporaryDirectory(prefix=".saving-", dir=folder) as drafts:
        yield Path(drafts)
        for draft in Path(drafts).iterdir():
            draft.replace(folder / draft.name)


def write_summary(folder: Path, scenario: Scenario, facts: Mapping[str, Any]) -> None:
    run = {"format": RESULTS_FORMAT, "scenario": scenario.name, "strategy": scenario.strategy}
    text = json.dumps({**run, "seed": scenario.seed, **facts}, indent=2, allow_nan=False)
    (folder / "summary.json").write_text(text + "\n", encoding="utf-8")


def read_summary(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "summary.json").read_bytes())


def describe_results(folder: Path) -> str:
    """The figures, and where to look, for a terminal."""
    summary = read_summary(folder)
    ending = "" if summary["complete"] else f", stopped at {summary['elapsed_s']:g} s"
    figures = [
        f"  {name:<18}{value if isinstance(value, bool) else format(value, '.4g')}"
        for name, value in summary.items()
        if isinstance(value, float | bool) and name not in ("complete", "elapsed_s")
    ]
    title = "{scenario}, strategy {strategy}, seed {seed}".format_map(summary) + ending
    return "\n".join([title, *figures, f"Results: {folder}", f"Picture: {folder / 'run.png'}"])


def write_table(path: Path, columns: Mapping[str, Any], decimals: int = 6) -> None:
    import polars as pl

    pl.DataFrame(columns).with_columns(pl.col(pl.Float64).round(decimals)).write_csv(path)


def read_rows(path: Path) -> list[tuple[Any, ...]]:
    import polars as pl

    return pl.read_csv(path, infer_schema_length=None).rows()
