"""One run of a study, as a worker flies it."""

import gc
import math
import traceback
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np

from coop_search.core.errors import CoopSearchError
from coop_search.core.plugins import IN_PYTHON, define, split_file_plugin
from coop_search.formats.frames import Frames
from coop_search.formats.study_store import RunKey, StoredRun
from coop_search.jobs.loading import find_job
from coop_search.jobs.mission import Mission
from coop_search.jobs.recorder import Recorder
from coop_search.study.compare.identity import code_digest

CURVE_POINTS = 51
REHEARSAL_STEPS = 20
LOST_WORKER = "its worker process died; the run may crash it, or need more memory than there is"


@dataclass(frozen=True)
class Trial:
    """One run that is still to be flown."""

    key: RunKey
    pictured: bool  # whether its paths and maps are kept for the report


@dataclass(frozen=True)
class StrategyFile:
    """A user's FILE.py:NAME as it was when the study started."""

    path: Path
    attribute: str
    source: bytes

    @classmethod
    def read(cls, strategy: str) -> Self | None:
        if in_file := split_file_plugin(strategy):
            return cls(in_file[0].resolve(), in_file[1], in_file[0].read_bytes())
        return None

    def name_here(self) -> str:
        """The file itself where this machine has it unchanged, and else a private copy."""
        with suppress(OSError):
            if self.path.read_bytes() == self.source:
                return f"{self.path}:{self.attribute}"
        return f"{Path(_folder_with(self).name, self.path.name)}:{self.attribute}"


@cache
def _folder_with(file: StrategyFile) -> TemporaryDirectory[str]:
    folder = TemporaryDirectory(prefix="coop-search-")
    Path(folder.name, file.path.name).write_bytes(file.source)
    return folder


@dataclass(frozen=True)
class StudyInputs:
    """All that a study's runs need. Each worker gets it once."""

    missions: dict[int, Mission[Any]]
    files: dict[str, StrategyFile]
    objects: dict[str, Any]  # the strategies that were defined in Python
    code: str = field(default_factory=code_digest)

    def mission(self, key: RunKey) -> Mission[Any]:
        if key.strategy in self.objects:
            define(self.objects[key.strategy], key.strategy.removeprefix(IN_PYTHON))
        strategy = self.files[key.strategy].name_here() if key.strategy in self.files else key.strategy
        return mission_for(self.missions[key.point], strategy, key.seed)


def mission_for(mission: Mission[Any], strategy: str, seed: int) -> Mission[Any]:
    is_yardstick = strategy in find_job(mission.scenario.job).report.yardsticks
    return mission.yardstick(strategy, seed) if is_yardstick else mission.variant(strategy, seed)


def fly(inputs: StudyInputs, trial: Trial) -> StoredRun:
    """The run's figures, or why it has none."""
    if inputs.code != code_digest():
        raise CoopSearchError(
            "a worker's coop_search differs from this one; install the same, and restart it"
        )
    gc.collect(1)  # the last run's maps are in cycles, which Python counts by objects and not by size
    try:
        recorder, curve = _run_with_curve(inputs.mission(trial.key))
        figures = {name: float(value) for name, value in recorder.all_figures().items()}
        if broken := [name for name, value in figures.items() if not math.isfinite(value)]:
            return StoredRun(trial.key, error=f"{broken[0]} is {figures[broken[0]]}")
        return StoredRun(trial.key, figures, curve, _picture_of(recorder) if trial.pictured else None)
    except (Exception, SystemExit) as error:
        return StoredRun(trial.key, error=explain(error))


def _run_with_curve(mission: Mission[Any]) -> tuple[Recorder, list[list[float]]]:
    """As in the UAV paper's figures 6 and 9, each moment's estimate is held against the whole run's truth."""
    host, recorder = mission.start(keeps_frames=False)
    sampled = set(np.linspace(0, host.graph.last_step, CURVE_POINTS).round().tolist())
    estimates = {}
    for step in host.steps():
        if step in sampled and (estimate := recorder.estimate()) is not None:
            estimates[recorder.time_s] = estimate.copy()
    return recorder, [list(estimates), list(map(recorder.error_of, estimates.values()))] if estimates else []


def _picture_of(recorder: Recorder) -> bytes:
    Frames.still(recorder.scene, recorder.time_s).write(packed := BytesIO())
    return packed.getvalue()


def first_of_each_strategy(trials: list[Trial]) -> list[RunKey]:
    return list({trial.key.strategy: trial.key for trial in reversed(trials)}.values())


def rehearse(inputs: StudyInputs, keys: list[RunKey]) -> None:
    """Fly the first steps of these runs, so that one process compiles and the others find it on disk."""
    for key in keys:
        try:
            for _ in islice(inputs.mission(key).start()[0].steps(), REHEARSAL_STEPS):
                pass
        except (Exception, SystemExit):
            continue  # the run itself will report it


def explain(error: BaseException) -> str:
    """One line: the first cause, and where it was raised. Raises a Ctrl-C that numba wrapped."""
    while error.__cause__:
        error = error.__cause__
    if isinstance(error, KeyboardInterrupt):
        raise error
    frames = [] if isinstance(error, SyntaxError) else traceback.extract_tb(error.__traceback__)[-1:]
    places = [f" ({Path(frame.filename).name}, line {frame.lineno})" for frame in frames]
    return " ".join(f"{type(error).__name__}: {error}".split())[:500] + "".join(places)
