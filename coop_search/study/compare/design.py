"""What a study is asked to fly, checked before any run starts."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from coop_search.core.errors import InputError, SettingError
from coop_search.core.plugins import IN_PYTHON, defined, load_file_plugin, split_file_plugin
from coop_search.formats import scenario_yaml
from coop_search.jobs.loading import open_mission
from coop_search.jobs.mission import Mission
from coop_search.study.compare.identity import describe, digest, held_inputs, strategy_digest
from coop_search.study.compare.trial import StrategyFile, StudyInputs, explain, mission_for

MAX_POINTS = 1000
MAX_RUNS = 1_000_000
NOT_SWEPT = {"strategy": "use --strategies", "seed": "use --seed and --runs", "job": "make a study of each"}


def parse_sweeps(texts: Iterable[str]) -> dict[str, list[Any]]:
    """Each `key=a,b,c`, with the values in YAML."""
    sweep: dict[str, list[Any]] = {}
    for text in texts:
        key, _, listed = (part.strip() for part in text.partition("="))
        if not (key and listed):
            raise InputError(f"--sweep {text}: write it as key=a,b,c, such as team.count=2,4,8")
        if key in sweep:
            raise InputError(f"--sweep {key}: is given twice; list all its values in one")
        try:
            sweep[key] = list(scenario_yaml.load(f"[{listed}]")[0])
        except yaml.YAMLError as error:
            raise InputError(f"--sweep {text}: not YAML; write numbers, words or [a, list]s") from error
    return sweep


class Design:
    """Every strategy on every seed, at every point: a point is one combination of the swept values."""

    def __init__(
        self,
        scenario: str | Path,
        strategies: Sequence[str],
        runs: int,
        overrides: Mapping[str, Any] | None = None,
        sweep: Mapping[str, Iterable[Any]] | None = None,
    ) -> None:
        self._scenario, self._overrides = scenario, dict(overrides or {})
        self._inputs: dict[str, Any] = {}
        self.strategies = _checked_names(strategies)
        self.points = _points(sweep or {}, self._overrides)
        most = MAX_RUNS // (len(self.points) * len(self.strategies))
        if not 1 <= runs <= most:
            raise InputError(f"--runs {runs}: use 1 to {most:,}, for at most {MAX_RUNS:,} runs in all")
        if "strategy" in map(scenario_yaml.tidy_key, self._overrides):
            raise InputError(f"--set strategy: a study runs several strategies; {NOT_SWEPT['strategy']}")

        for strategy in self.strategies:
            if in_file := split_file_plugin(strategy):
                with _blaming(strategy):
                    load_file_plugin(*in_file)
        self.missions = [self.open(point) for point in self.points]
        self.scenario = self.missions[0].scenario
        self.seeds = range(self.scenario.seed, self.scenario.seed + runs)
        if self.seeds[-1] >= 2**63:
            raise InputError(f"--seed {self.seeds[0]}: the last seed would be 2**63 or more; start lower")
        for mission, strategy in product(self.missions, self.strategies):
            with _blaming(strategy):
                mission_for(mission, strategy, mission.scenario.seed).start()
        self.settings = [describe(mission) for mission in self.missions]
        self.strategy_digests = {name: strategy_digest(name) for name in self.strategies}
        self._files = {name: file for name in self.strategies if (file := StrategyFile.read(name))}

    @property
    def notes(self) -> list[str]:
        """How the inputs were read, each remark once."""
        return list(dict.fromkeys(note for mission in self.missions for note in mission.notes))

    @property
    def given_keys(self) -> set[str]:
        """The settings that are set or swept."""
        return {*self._overrides, *self.points[0]}

    @property
    def input_files(self) -> set[Path]:
        strategies = {file.path for file in self._files.values()}
        return strategies.union(*(mission.inputs for mission in self.missions))

    def open(self, point: Mapping[str, Any]) -> Mission[Any]:
        """The mission at a point. Points that read the same traffic share one copy of it.

        The scenario file's own strategy is never loaded.
        """
        mission = open_mission(
            self._scenario, self._overrides | dict(point) | {"strategy": None}, strategies=self.strategies
        )
        held = held_inputs(mission)
        shared = {name: self._inputs.setdefault(digest(value), value) for name, value in held.items()}
        return replace(mission, **shared)

    def inputs(self, point_numbers: Sequence[int]) -> StudyInputs:
        missions = dict(zip(point_numbers, map(replace, self.missions), strict=True))
        objects = {name: defined(name) for name in self.strategies if name.startswith(IN_PYTHON)}
        return StudyInputs(missions, self._files, objects)


def _checked_names(strategies: Sequence[str]) -> list[str]:
    names = [name.strip() for name in (strategies.split(",") if isinstance(strategies, str) else strategies)]
    if not names or not all(name and name.isprintable() for name in names):
        raise InputError(f"--strategies {','.join(names)!r}: write names between commas, such as uniform,gp")
    _refuse_repeats("--strategies", names)
    return names


def _points(sweep: Mapping[str, Iterable[Any]], overrides: Mapping[str, Any]) -> list[dict[str, Any]]:
    axes = {key: json.loads(json.dumps(list(values), default=_plain)) for key, values in sweep.items()}
    if (count := math.prod(map(len, axes.values()))) > MAX_POINTS:
        raise InputError(f"--sweep: makes {count:,} combinations, and the limit is {MAX_POINTS:,}; use fewer")
    for key, values in axes.items():
        if fix := NOT_SWEPT.get(scenario_yaml.tidy_key(key)):
            raise InputError(f"--sweep {key}: cannot be swept; {fix}")
        if key in overrides:
            raise InputError(f"--sweep {key}: is also set to one value; drop one of the two")
        if not values:
            raise InputError(f"--sweep {key}: has no values; list some")
        _refuse_repeats(f"--sweep {key}", values)
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _refuse_repeats(option: str, values: list[Any]) -> None:
    for index, value in enumerate(values):
        if value in values[:index]:
            raise InputError(f"{option}: lists {value} twice; keep one")


@contextmanager
def _blaming(strategy: str) -> Iterator[None]:
    """Whatever a strategy's own code raises as it loads or starts becomes one message."""
    try:
        yield
    except SettingError as error:
        raise InputError(f"--strategies: {error}") from None
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"--strategies: {strategy} cannot start: {explain(error)}; fix it") from error
