"""One run of a study, as a worker flies it."""

import math
import traceback
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from coop_search.core.errors import CoopSearchError
from coop_search.core.plugins import split_file_plugin
from coop_search.formats.study_store import Run, RunKey
from coop_search.study.compare.identity import code_digest, held_inputs
from coop_search.study.compare.watch import portrait_of, run_with_curve
from coop_search.study.mission import Mission

ORACLE = "oracle"
REHEARSAL_STEPS = 20
LOST_WORKER = "its worker process died; the run may crash it, or need more memory than there is"


@dataclass(frozen=True)
class Trial:
    key: RunKey
    portrayed: bool  # whether its paths and maps are kept for the report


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
class Cargo:
    """All that a study's runs need. Each worker gets it once."""

    missions: dict[int, Mission[Any]]
    files: dict[str, StrategyFile]
    code: str = field(default_factory=code_digest)

    def mission(self, key: RunKey) -> Mission[Any]:
        strategy = self.files[key.strategy].name_here() if key.strategy in self.files else key.strategy
        return mission_for(self.missions[key.point], strategy, key.seed)


def mission_for(mission: Mission[Any], strategy: str, seed: int) -> Mission[Any]:
    if strategy == ORACLE and mission.scenario.job == "uav":
        from coop_search.study.uav.oracle import OracleMission

        mission = OracleMission(mission.scenario, **held_inputs(mission))
    return mission.variant(strategy, seed)


def fly(cargo: Cargo, trial: Trial) -> Run:
    """The run's figures, or why it has none."""
    if cargo.code != code_digest():
        raise CoopSearchError(
            "a worker's coop_search differs from this one; install the same, and restart it"
        )
    try:
        recorder, curve = run_with_curve(cargo.mission(trial.key))
        figures = {name: float(value) for name, value in recorder.figures().items()}
        if broken := [name for name, value in figures.items() if not math.isfinite(value)]:
            return Run(trial.key, error=f"{broken[0]} is {figures[broken[0]]}")
        return Run(trial.key, figures, curve, portrait_of(recorder) if trial.portrayed else None)
    except (Exception, SystemExit) as error:
        return Run(trial.key, error=explain(error))


def first_of_each_strategy(trials: list[Trial]) -> list[RunKey]:
    return list({trial.key.strategy: trial.key for trial in reversed(trials)}.values())


def rehearse(cargo: Cargo, keys: list[RunKey]) -> None:
    """Fly the first steps of these runs, so that one process compiles and the others find it on disk."""
    for key in keys:
        try:
            for _ in islice(cargo.mission(key).start()[0].steps(), REHEARSAL_STEPS):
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
