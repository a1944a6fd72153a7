"""The scorer of the source search."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.figures import StrategyFigures
from coop_search.core.messages import Finished, Inbox, Message, Odometry
from coop_search.core.scene import Scene
from coop_search.formats.source_results import SOURCES, write_sources
from coop_search.jobs.recorder import Recorder
from coop_search.jobs.source.reading_log import ReadingLog
from coop_search.jobs.source.scenario import SourceScenario
from coop_search.jobs.source.scene import source_layers, source_panels
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.messages import SourceEstimate, SourceEstimates, Verdict
from coop_search.world.true_field import TrueField

OUTCOMES = {Verdict.FOUND: "found the target", Verdict.NONE: "no source here", Verdict.UNSURE: "no decision"}


class SourceRecorder(Recorder):
    """Scores where the robots stop and how far they drive, against the true target."""

    scenario: SourceScenario

    def __init__(self, scenario: SourceScenario, briefing: SourceBriefing, truth: TrueField | None) -> None:
        super().__init__(scenario, briefing.robots, simulated=truth is not None)
        self.briefing, self.truth = briefing, truth
        self.estimates: tuple[SourceEstimate, ...] = ()
        self.stopped = False  # by the team's own decision
        self.fits = True
        self._claim = Verdict.FOUND
        self._readings = ReadingLog(briefing)
        self._lengths_m: dict[tuple[float, ...], float] = {}  # to the target, by start

    @property
    def verdict(self) -> str:
        return self._claim if self.stopped else Verdict.UNSURE

    def record(self, now_s: float, inbox: Inbox) -> list[Message]:
        self.note_poses(inbox.of(Odometry))
        self.note_figures(inbox.of(StrategyFigures))
        self._readings.add(inbox.of(self.briefing.field.message), self.states)
        for estimates in inbox.of(SourceEstimates):
            self.estimates, self._claim, self.fits = estimates.sources, estimates.verdict, estimates.fits
        self.stopped |= bool(inbox.of(Finished))
        self.end_step(now_s, self.stopped or now_s >= (self.briefing.last_step - 0.5) * self.briefing.step_s)
        return []

    def figures(self) -> dict[str, float]:
        paths_m = [poses[:, 1:3] for poses in self.poses().values() if len(poses)]
        count = len(self.briefing.robots)
        route_m = sum(float(np.hypot(*np.diff(path_m, axis=0).T).sum()) for path_m in paths_m) / count
        if not self.truth:
            return {
                "stopped": self.stopped,
                "source_found": self.verdict == Verdict.FOUND,
                "model_fits": self.fits,
                "route_length": route_m,
                "search_time_s": self.time_s,
                "unusable_readings": float(self._readings.unusable),
                "robots_left_out": float(len(self._readings.left_out)),
            }
        success, shortest_m = self.verdict == Verdict.NONE, 0.0
        if len(self.truth.sources.strengths):
            target_m = self.truth.sources.positions_m[0]
            has_gathered = all(
                name in self.states
                and math.dist(self.states[name].position_m[:2], target_m) <= self.briefing.stop_radius_m
                for name in set(self.briefing.robots) - self.desk.standing.recalled
            )
            success = self.stopped and has_gathered and self.verdict != Verdict.NONE
            shortest_m = sum(self._shortest_m(tuple(path_m[0]), target_m) for path_m in paths_m) / count
        return {
            "success": success,
            "wrong_stop": self.verdict == Verdict.FOUND and not success,
            "route_length": route_m,
            "shortest_length": shortest_m,
            "spl": success * (shortest_m / route_m if route_m > shortest_m else 1.0),
            "search_time_s": self.time_s,
            "source_found": self.verdict == Verdict.FOUND,
            "model_fits": self.fits,
        }

    def _shortest_m(self, start_m: tuple[float, ...], target_m: Floats) -> float:
        """It is kept, since every frame of the replay asks for it."""
        if start_m not in self._lengths_m:
            length_m = self.briefing.floor.route_length_m if self.briefing.floor else math.dist
            self._lengths_m[start_m] = length_m(start_m, target_m)
        return max(0.0, self._lengths_m[start_m] - self.briefing.stop_radius_m)

    def earned(self) -> float:
        """Success, less the share of the time that is used and the mean distance to the target in sides."""
        assert self.truth
        places_m = np.reshape([state.position_m[:2] for state in self.states.values()], (-1, 1, 2))
        ways_m = np.linalg.norm(places_m - self.truth.sources.positions_m[:1], axis=-1)
        left = ways_m.sum() / len(self.briefing.robots) / self.briefing.side_m
        return (
            float(self.stopped and self.figures()["success"]) - self.time_s / self.scenario.duration_s - left
        )

    def facts(self) -> dict[str, Any]:
        facts = super().facts() | {"verdict": self.verdict}
        if left_out := self._readings.left_out:
            facts |= {"complete": False, "left_out": left_out}
        if self.truth:
            sources = np.column_stack([self.truth.sources.positions_m, self.truth.sources.strengths]).tolist()
            facts["sources"] = [dict(zip(("x", "y", "intensity"), one, strict=True)) for one in sources]
        facts["estimates"] = [
            dict(zip(("x", "y", "intensity", "radius", "probability"), one, strict=True))
            for one in self.estimates
        ]
        return facts

    def write_tables(self, folder: Path) -> None:
        super().write_tables(folder)
        self._readings.write(folder)
        write_sources(folder / SOURCES, self.estimates, self.briefing.field)

    def resume(self, folder: Path) -> None:
        super().resume(folder)
        self._readings.resume(folder)

    def describe_scene(self) -> Scene:
        briefing = self.briefing
        layers = source_layers(briefing, lambda: self.estimates, self._readings.columns, self.truth)
        return Scene(
            self.title,
            briefing.bounds_m,
            layers,
            self.poses,
            status=self._status,
            **source_panels(self.simulated),
        )

    def _status(self) -> str:
        figures = self.figures()
        outcome, route = OUTCOMES[self.verdict], f"route {figures['route_length']:.3g} m a robot"
        if self.simulated and self.verdict != Verdict.UNSURE and not figures["success"]:
            outcome = "stopped wrongly"
        if figures.get("shortest_length"):
            route += f", shortest {figures['shortest_length']:.3g} m"
        misfit = "" if self.fits else "; the model does not fit the readings"
        return f"{outcome} after {self.time_s:.0f} s; {route}{misfit}"
