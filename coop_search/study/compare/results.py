"""The runs in a study's folder, grouped for analysis."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.formats.study_store import STORE_NAME, Manifest, StoredRun, open_store
from coop_search.jobs.job import Job
from coop_search.jobs.loading import find_job

if TYPE_CHECKING:
    import polars as pl

PICTURED_POINTS = 6  # of a sweep, the points whose charts and maps the report shows


@dataclass(frozen=True)
class Arm:
    """One strategy's runs at one point of the sweep."""

    point: int
    strategy: str
    runs: dict[int, StoredRun]  # the finished ones, by seed
    failed: int

    def values(self, figure: str, seeds: list[int] | None = None) -> Floats:
        """Of the runs that have the figure: one that a strategy adds may be missing."""
        seeds = sorted(self.seeds_with(figure)) if seeds is None else seeds
        return np.array([self.runs[seed].figures[figure] for seed in seeds])

    def seeds_with(self, figure: str) -> set[int]:
        return {seed for seed, run in self.runs.items() if figure in run.figures}


@dataclass(frozen=True)
class Results:
    """The stored runs of a study, and what it says of itself."""

    manifest: Manifest
    runs: list[StoredRun]  # by point, strategy and seed
    unflown: int = 0

    @classmethod
    def read(cls, folder: str | Path, unflown: int = 0) -> Self:
        """The runs so far, even of a study that is under way."""
        if Path(folder, STORE_NAME).is_file():
            with open_store(Path(folder)) as store:
                runs, manifest = store.runs(), store.manifest()
            if manifest:
                rank = {name: index for index, name in enumerate(manifest.strategies)}
                runs.sort(key=lambda run: (run.key.point, rank[run.key.strategy], run.key.seed))
                return cls(manifest, runs, unflown)
        raise InputError(f"{folder}: holds no study; name the --out of a comparison")

    @cached_property
    def failures(self) -> list[StoredRun]:
        return [run for run in self.runs if run.error]

    @cached_property
    def figure_names(self) -> list[str]:
        return list(dict.fromkeys(name for run in self.runs for name in run.figures))

    @cached_property
    def arms(self) -> list[Arm]:
        groups: dict[tuple[int, str], list[StoredRun]] = defaultdict(list)
        for run in self.runs:
            groups[run.key.point, run.key.strategy].append(run)
        return [
            Arm(
                *key,
                {run.key.seed: run for run in runs if not run.error},
                sum(bool(run.error) for run in runs),
            )
            for key, runs in groups.items()
        ]

    @cached_property
    def flown_arms(self) -> dict[int, list[Arm]]:
        """For each point, the arms that have figures."""
        arms = defaultdict(list)
        for arm in self.arms:
            if arm.runs:
                arms[arm.point].append(arm)
        return dict(arms)

    @property
    def swept_keys(self) -> list[str]:
        return list(self.manifest.points[0])

    def swept_values(self, point: int) -> list[str]:
        return [value_text(self.manifest.points[point][key]) for key in self.swept_keys]

    def point_title(self, point: int) -> str:
        return title_of(self.manifest.points[point])

    @property
    def job(self) -> Job:
        return find_job(self.manifest.job)

    def table(self) -> "pl.DataFrame":
        """A row per run: strategy, seed, the swept settings, the figures, and the error of a failed run."""
        import polars as pl

        columns = [
            pl.Series("strategy", [run.key.strategy for run in self.runs], pl.String),
            pl.Series("seed", [run.key.seed for run in self.runs], pl.Int64),
        ]
        for key in self.swept_keys:
            values = [point[key] for point in self.manifest.points]
            values = values if all(map(is_number, values)) else list(map(value_text, values))
            columns.append(pl.Series(key, values, strict=False).gather([run.key.point for run in self.runs]))
        for name in self.figure_names:
            columns.append(pl.Series(name, [run.figures.get(name) for run in self.runs], pl.Float64))
        columns.append(pl.Series("error", [run.error for run in self.runs], pl.String))
        binary = {metric.name for metric in self.job.report.metrics if metric.binary} & {*self.figure_names}
        return pl.DataFrame(columns).with_columns(pl.col(name).cast(pl.Int64) for name in binary)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def value_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def title_of(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} = {value_text(value)}" for key, value in settings.items())
