"""The recorder of a UAV search."""

import math
from collections.abc import Iterable, Mapping
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.duty import GRACE_S
from coop_search.core.figures import StrategyFigures
from coop_search.core.messages import Inbox, Message, Odometry
from coop_search.core.scene import Scene
from coop_search.flying.briefing import Uav
from coop_search.flying.messages import Plan
from coop_search.formats.results import write_table
from coop_search.formats.results_geojson import write_results_geojson
from coop_search.jobs.aerial.recorder import AerialRecorder
from coop_search.jobs.recorder import GridMaps
from coop_search.jobs.uav.review import Review, Step
from coop_search.jobs.uav.scenario import UavScenario
from coop_search.jobs.uav.scene import uav_layers, uav_panels
from coop_search.jobs.uav.score import CoverageScore, TargetScore
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.view import View
from coop_search.targets.briefing import Briefing
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.messages import (
    CopUpdate,
    Maps,
    Plans,
    TargetTruth,
    Tracks,
    newest_of_each,
    track_states,
)

if TYPE_CHECKING:
    import polars as pl

SCORED_CELLS = 10_000  # a larger map's running score is worked out less often, so that a step costs the same


class UavRecorder(AerialRecorder):
    """Scores what the team saw, tracked and mapped, against the true targets."""

    scenario: UavScenario
    briefing: Briefing

    def __init__(
        self,
        scenario: UavScenario,
        briefing: Briefing,
        team: Mapping[str, Uav],
        roads_m: tuple[Floats, ...],
        simulated: bool,
    ) -> None:
        """`team` holds the true sensors, where they are known."""
        super().__init__(scenario, briefing, simulated)
        self.team, self.roads_m = team, roads_m
        self.density = np.zeros(briefing.grid.size)
        self.reward = np.zeros(briefing.grid.size, np.float32)
        self.in_view_s = np.zeros(briefing.grid.size)  # of the looks behind `density`
        self.searched_density, self.never_searched = self.density, briefing.inside
        self.views: dict[str, View] = {}
        self._scanning_until_s: dict[str, float] = {}
        self.truth: TargetTruth | None = None
        self.plans: tuple[Plan, ...] = ()
        self.target_score = TargetScore(briefing)
        self._coverage_score = CoverageScore(briefing)
        self._review = Review(briefing, simulated)
        self._map_score: list[str] = []
        self._map_score_is_due = cycle([True] + [False] * (briefing.grid.size // SCORED_CELLS))
        self._updates: list[CopUpdate] = []  # of the last step

    @property
    def heat(self) -> HeatMap:
        """It is brought up to date only when it is read."""
        return self._review.heat()

    @property
    def tracks(self) -> dict[str, Tracks]:
        """Each UAV's, in the last step."""
        return {update.header.source: update.tracks for update in self._updates}

    def record(self, now_s: float, inbox: Inbox) -> list[Message]:
        self.note_poses(inbox.of(Odometry))
        self.note_figures(inbox.of(StrategyFigures))
        if not self.simulated:
            self._note_scans(inbox.of(CopUpdate))
        for state in inbox.of(Odometry):
            stamp_s, name = state.header.stamp_s, state.header.source
            if self.simulated or stamp_s <= self._scanning_until_s.get(name, -math.inf):
                self._note_look(name, stamp_s, Flight.posed(state))
            else:
                self.views.pop(name, None)
        self._updates = newest_of_each(inbox.of(CopUpdate))
        for maps in inbox.of(Maps):
            self._note_maps(maps)
        for plans in inbox.of(Plans):
            self.plans = plans.plans
        for self.truth in inbox.of(TargetTruth):
            self.target_score.note(self.truth, self.track_states())
        truth, is_last = self.truth if inbox.of(TargetTruth) else None, self.is_last(now_s)
        looks = [(self.team[name].sensor, view) for name, view in self.views.items()]
        self._review.add(Step(now_s, inbox.of(CopUpdate), truth, looks, is_last, self.keeps_frames))
        if self.keeps_frames and (next(self._map_score_is_due) or is_last):
            self._map_score = self._whole_map_score(now_s)
        self.end_step(now_s, is_last)
        return []

    def _note_maps(self, maps: Maps) -> None:
        """A map that rests on fewer looks than the last is from a node that is still recovering."""
        self.reward, in_view_s = maps.reward, maps.in_view_s.astype(float).round(3)
        if in_view_s.sum() >= self.in_view_s.sum():
            self.density, self.in_view_s = maps.density, in_view_s
            searched = in_view_s > 0  # a strategy may predict into other cells, but pictures leave them grey
            self.searched_density = self.density * (searched & self.briefing.inside)
            self.never_searched = self.briefing.inside & ~searched

    def _note_scans(self, updates: Iterable[CopUpdate]) -> None:
        """A real UAV covers ground only while its scans arrive. Each renews one of its own patches."""
        for update in updates:
            name = update.header.source
            for patch in (each for each in update.patches if each.vehicle == name):
                until_s = patch.stamp_s + self.briefing.step_s + GRACE_S
                self._scanning_until_s[name] = max(until_s, self._scanning_until_s.get(name, until_s))

    def _note_look(self, name: str, time_s: float, flight: Flight) -> None:
        sensor = self.team[name].sensor
        if self.team[name].is_grounded(flight):
            self.views.pop(name, None)
        else:
            self.views[name] = view = sensor.view(flight)
            self._coverage_score.note(time_s, sensor, view)

    def resume(self, folder: Path) -> None:
        super().resume(folder)
        self._review.resume(folder)
        for name, poses in self.poses().items():
            for (time_s, *pose), z_m in zip(poses.tolist(), self.z_m[name], strict=True):
                self._note_look(name, time_s, Flight(*pose)._replace(z_m=z_m))

    def figures(self) -> dict[str, float]:
        coverage = self._coverage_score.figures(self.time_s)
        if self.truth is None:
            return coverage
        errors = {
            "map_rmse": self.error_of(self.density),
            "raw_map_rmse": self.error_of(self.heat.density()),
            "common_map_rmse": self.error_of(self._review.common_map()),
        }
        return self.target_score.figures() | errors | coverage | self._review.track_figures()

    def earned(self) -> float:
        """At the end, this is `seen_fraction` if there were always targets in the area."""
        return self.target_score.seen_sum / (self.briefing.last_step + 1)

    def tracks_table(self) -> "pl.DataFrame":
        return self._review.tracks_table()

    def estimate(self) -> Floats:
        return self.density

    def error_of(self, estimate: Floats) -> float:
        """RMS over the area's cells, against the true mean counts so far."""
        errors = (estimate - self.target_score.true_density())[self.briefing.inside]
        return float(np.sqrt(np.mean(errors**2)))

    def maps(self) -> GridMaps:
        grid, inside = self.briefing.grid, self.briefing.inside
        by_cell = {
            "density": self.density,
            "seen_s": self.in_view_s,
            "true_density": self.target_score.true_density(),
        }
        return GridMaps(
            grid.extent_m,
            {name: np.where(inside, cells, np.nan).reshape(grid.shape) for name, cells in by_cell.items()},
        )

    def describe_scene(self) -> Scene:
        return Scene(
            self.title,
            self.briefing.airspace.bounds,
            uav_layers(self),
            self.poses,
            status=self._status,
            heights_m=self.heights_m,
            **uav_panels(self.briefing, self.simulated),
        )

    def _whole_map_score(self, now_s: float) -> list[str]:
        score = [f"covered {self._coverage_score.figures(now_s)['coverage']:.1%}"]
        return score + ([f"map error {self.error_of(self.density):.3f}"] if self.truth else [])

    def _status(self) -> str:
        figures = self.target_score.figures() if self.truth else {}
        score = [f"{name.removesuffix('_fraction')} {share:.1%}" for name, share in figures.items()]
        score += self._map_score if self.keeps_frames else self._whole_map_score(self.time_s)
        return f"{self.time_s:.0f} s{', partial' * self.restarted}: {', '.join(score)}"

    def write_tables(self, folder: Path) -> None:
        super().write_tables(folder)
        self._review.write_tables(folder)
        cells = np.flatnonzero(self.briefing.inside)
        x_m, y_m = self.briefing.grid.centres_m(cells).T
        columns = {"x": x_m, "y": y_m, "density": self.density[cells], "seen_s": self.in_view_s[cells]}
        write_table(folder / "map.csv", columns, decimals=9)
        if origin := self.scenario.area.origin:
            write_results_geojson(
                folder / "results.geojson",
                self.scenario.name,
                origin,
                self.briefing.area,
                self.poses(),
                self.briefing.grid,
                cells,
                self.density[cells],
                self.in_view_s[cells],
            )

    def track_states(self) -> Floats:
        return track_states(self._updates)
