"""The Python interface: load a scenario, change it, run it, compare strategies."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.core.plugins import define
from coop_search.jobs.loading import open_mission
from coop_search.jobs.mission import Mission, Plan
from coop_search.jobs.recorder import GridMaps
from coop_search.study.run_output import claim_for_plan, claim_for_run, draw_picture, save_run

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Experiment:
    """A scenario with some settings changed. It is immutable, and always valid."""

    scenario: str | Path
    changes: Mapping[str, Any] = field(default_factory=dict)
    allow_code: bool = False

    def __post_init__(self) -> None:
        _ = self.mission

    @cached_property
    def mission(self) -> Mission[Any]:
        """For coop_search's own use."""
        return open_mission(
            self.scenario, {**self.changes, **self._named_strategy()}, allow_code=self.allow_code
        )

    def _named_strategy(self) -> dict[str, str]:
        """Another experiment may since have defined a strategy of the same name, so ours is defined again."""
        strategy = self.changes.get("strategy")
        return {} if strategy is None else {"strategy": define(strategy)}

    @property
    def settings(self) -> Any:
        """Every setting as resolved, by attribute: `experiment.settings.team.count`."""
        return self.mission.scenario

    def change(self, settings: Mapping[str, Any] | None = None, /, **top_level: Any) -> "Experiment":
        """A copy with other settings: `change({"team.count": 4}, duration_s=300)`."""
        changes = {**self.changes, **(settings or {}), **top_level}
        plain = {
            key: value.tolist() if isinstance(value, np.ndarray | np.generic) else value
            for key, value in changes.items()
        }
        return Experiment(self.scenario, plain, self.allow_code)

    def run(self, strategy: Any = None, seed: int | None = None) -> "Run":
        """`strategy` is a name, or a strategy of your own."""
        return Run(self._variant(strategy, seed))

    def plan(self, strategy: Any = None, seed: int | None = None) -> "PlannedRun":
        """A mission for each UAV and battery, with the results of flying them and detecting nothing."""
        return PlannedRun(self._variant(strategy, seed).without_detections().plan())

    def _variant(self, strategy: Any, seed: int | None) -> Mission[Any]:
        chosen = {key: value for key, value in (("strategy", strategy), ("seed", seed)) if value is not None}
        experiment = self.change(chosen) if chosen else self
        experiment._named_strategy()
        return experiment.mission

    def compare(
        self,
        strategies: Sequence[Any] | Mapping[str, Any],
        runs: int = 20,
        *,
        sweep: Mapping[str, Iterable[Any]] | None = None,
        out: str | Path | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> "pl.DataFrame":
        """The rows of runs.csv. With `out`, the study and its report are kept there, and can be resumed.

        A mapping gives names to strategies of your own.
        """
        from coop_search.study.compare import compare

        overrides = {key: value for key, value in self.changes.items() if key != "strategy"}
        if isinstance(strategies, Mapping):
            names = [define(strategy, name) for name, strategy in strategies.items()]
        else:
            names = list(map(define, strategies.split(",") if isinstance(strategies, str) else strategies))
        return compare(
            self.scenario,
            names,
            runs,
            overrides=overrides,
            sweep=sweep,
            out=out,
            jobs=jobs,
            scheduler=scheduler,
        )


def load(scenario: str | Path, *, allow_code: bool = False) -> Experiment:
    """A bundled scenario, such as `chatsworth` or `hiker`, or a YAML file. Bad input raises InputError.

    A file whose strategy is a FILE.py is refused unless you `allow_code`.
    """
    return Experiment(scenario, allow_code=allow_code)


def export(study: str | Path, labels: Mapping[str, str] | None = None) -> Path:
    """Write a study's charts and tables for a paper, as `coop-search export` does. Returns their folder."""
    from coop_search.study.compare.export import export_study

    return export_study(Path(study), labels or {})


class Run:
    """A finished mission. A notebook shows it as its picture."""

    def __init__(self, mission: Mission[Any]) -> None:
        self._mission, self._recorder = mission, mission.run()

    @property
    def figures(self) -> dict[str, float]:
        return self._recorder.all_figures()

    @property
    def summary(self) -> dict[str, Any]:
        """The figures with the other facts of summary.json, such as the true sources."""
        return self.figures | self._recorder.facts()

    @property
    def paths(self) -> dict[str, Floats]:
        """For each vehicle, rows of time, x, y and heading."""
        return self._recorder.poses()

    @property
    def tracks(self) -> "pl.DataFrame":
        """Of a UAV search: the rows of tracks.csv."""
        if (tracks := self._recorder.tracks_table()) is None:
            raise InputError(f"a run of the job {self._mission.scenario.job} has no tracks; see its summary")
        return tracks

    @property
    def density(self) -> Floats:
        """The learned mean count of each cell as [row, column], from the south-west. NaN outside the area."""
        return self._map("density")

    @property
    def seen_s(self) -> Floats:
        """The seconds that each cell was in view, laid out as `density`. 0 marks ground never searched."""
        return self._map("seen_s")

    @property
    def true_density(self) -> Floats:
        return self._map("true_density")

    @property
    def pod(self) -> Floats:
        """Of a search for a person: each cell's probability of detection so far, laid out as `density`."""
        return self._map("pod")

    @property
    def remaining(self) -> Floats:
        """The probability that the person is in each cell, if the search has missed them."""
        return self._map("remaining")

    @property
    def extent_m(self) -> tuple[float, float, float, float]:
        """West, east, south and north of the maps, as `imshow(..., origin="lower")` takes them."""
        return self._maps().extent_m

    def save(self, out: str | Path, overwrite: bool = False) -> None:
        """Write the files of `coop-search run`."""
        with claim_for_run(self._mission, Path(out), overwrite) as output:
            save_run(self._recorder, output)

    def _repr_png_(self) -> bytes:
        with TemporaryDirectory() as folder:
            draw_picture(self._recorder, path := Path(folder, "run.png"))
            return path.read_bytes()

    def __repr__(self) -> str:
        return f"Run({', '.join(f'{name}={value:.4g}' for name, value in self.figures.items())})"

    def _map(self, name: str) -> Floats:
        if name not in (layers := self._maps().layers):
            raise InputError(
                f"a run of the job {self._mission.scenario.job} has no {name}; use {', '.join(layers)}"
            )
        return layers[name]

    def _maps(self) -> GridMaps:
        if not (maps := self._recorder.maps()):
            raise InputError(f"a run of the job {self._mission.scenario.job} has no maps; see its summary")
        return maps


class PlannedRun(Run):
    """The run of a plan. `missions` holds the text of each file by its name, and `notes` are for the crew."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan.mission)
        self.missions, self.notes = plan.files, plan.notes

    def save(self, out: str | Path, overwrite: bool = False) -> None:
        """Write the files of `coop-search plan`."""
        with claim_for_plan(self._mission, Path(out), overwrite) as output:
            save_run(self._recorder, output, self.missions)
