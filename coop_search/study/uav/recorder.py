"""The recorder of a UAV search."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coop_search.core.arrays import Floats
from coop_search.core.briefing import Briefing
from coop_search.core.messages import Inbox, Message, Odometry
from coop_search.core.uav_messages import CopUpdate, Maps, Plan, Plans, TargetTruth, Tracks
from coop_search.core.uav_scenario import UavScenario
from coop_search.formats.film import Scenery, Snapshot
from coop_search.formats.results import write_table
from coop_search.formats.results_geojson import write_results_geojson
from coop_search.study.recorder import Recorder
from coop_search.study.uav.score import CoverageScore, TargetScore
from coop_search.targets.cop import Cop
from coop_search.targets.heat_map import HeatMap


class UavRecorder(Recorder):
    scenario: UavScenario

    def __init__(self, scenario: UavScenario, briefing: Briefing, roads_m: tuple[Floats, ...]) -> None:
        super().__init__(scenario, briefing.team)
        self.briefing = briefing
        self.roads_m = roads_m
        self.heat = HeatMap(briefing.grid)
        self.density = np.zeros(briefing.grid.size)
        self.reward = np.zeros(briefing.grid.size, np.float32)
        self.in_view_s = np.zeros(briefing.grid.size)  # of the looks behind `density`
        self.truth: TargetTruth | None = None
        self.tracks: dict[str, Tracks] = {}
        self.plans: tuple[Plan, ...] = ()
        self.target_score = TargetScore(briefing)
        self._coverage_score = CoverageScore(briefing)
        self._cop = Cop()
        self._replay_maps = self._maps_to_replay()  # frames share them until the next map comes

    def record(self, now_s: float, inbox: Inbox) -> list[Message]:
        self.note_poses(inbox.of(Odometry))
        for state in inbox.of(Odometry):
            radius_m = self.briefing.team[state.header.source].sensor.radius_m
            self._coverage_score.note(state.header.stamp_s, *state.position_m[:2], radius_m)
        self.tracks = {}
        for update in inbox.of(CopUpdate):
            self.heat.replace(self._cop.merge(update))
            self.tracks[update.header.source] = update.tracks
        for maps in inbox.of(Maps):
            self._note_maps(maps)
        for plans in inbox.of(Plans):
            self.plans = plans.plans
        for self.truth in inbox.of(TargetTruth):
            self.target_score.note(self.truth, self._track_states())
        self.end_step(now_s, now_s > self.briefing.duration_s - self.briefing.step_s / 2)
        return []

    def _note_maps(self, maps: Maps) -> None:
        """A map that rests on fewer looks than the last is from a node that is still recovering."""
        self.reward, in_view_s = maps.reward, maps.in_view_s.astype(float).round(3)
        if in_view_s.sum() >= self.in_view_s.sum():
            self.density, self.in_view_s = maps.density, in_view_s
        self._replay_maps = self._maps_to_replay()

    def resume(self, folder: Path) -> None:
        super().resume(folder)
        for name, poses in self.poses().items():
            for time_s, x_m, y_m, _ in poses.tolist():
                self._coverage_score.note(time_s, x_m, y_m, self.briefing.team[name].sensor.radius_m)

    def figures(self) -> dict[str, float]:
        coverage = self._coverage_score.figures(self.time_s)
        if self.truth is None:
            return coverage
        errors = {
            "map_rmse": self.map_error(self.density),
            "raw_map_rmse": self.map_error(self.heat.density()),
        }
        return self.target_score.figures() | errors | coverage

    def map_error(self, density: Floats) -> float:
        """RMS over the area's cells, against the true mean counts so far."""
        errors = (density - self.target_score.true_density())[self.briefing.inside]
        return float(np.sqrt(np.mean(errors**2)))

    def learned_map(self) -> Floats:
        """The density, with NaN on ground never searched, whatever the strategy predicts there."""
        return np.where(self.in_view_s > 0, self.density, np.nan)

    def headline(self) -> str:
        """Two lines: the run, and its score so far."""
        scenario, figures = self.scenario, self.figures()
        shares = {
            "seen": "seen_fraction",
            "tracked": "tracked_fraction",
            "found": "found_fraction",
            "covered": "coverage",
        }
        score = [f"{word} {figures[name]:.1%}" for word, name in shares.items() if name in figures]
        score += [f"map error {figures['map_rmse']:.3f}"] if self.truth else []
        run = f"{scenario.name}, {scenario.strategy}, seed {scenario.seed}, {self.time_s:.0f} s"
        run += ", partial" if self.restarted else ""
        return f"{run}\n{', '.join(score)}"

    def write_tables(self, folder: Path) -> None:
        super().write_tables(folder)
        inside = self.briefing.inside
        x_m, y_m = self.briefing.grid.centres_m()[inside].T
        columns = {"x": x_m, "y": y_m, "density": self.density[inside], "seen_s": self.in_view_s[inside]}
        write_table(folder / "map.csv", columns, decimals=9)
        cells = np.flatnonzero(inside)
        write_results_geojson(
            folder / "results.geojson",
            self.scenario,
            self.poses(),
            self.briefing.grid,
            cells,
            self.density[cells],
            self.in_view_s[cells],
        )

    def scenery(self) -> Scenery:
        briefing, (west_m, east_m, south_m, north_m) = self.briefing, self.briefing.grid.extent_m
        radii_m = {name: uav.sensor.radius_m for name, uav in briefing.team.items()}
        lines_m = {"roads": self.roads_m, "area": briefing.area.rings_m}
        return Scenery(briefing.bounds_m, radii_m, lines_m, (west_m, south_m, east_m, north_m))

    def snapshot(self) -> Snapshot:
        truth = self.truth
        points_m = (
            {"targets": truth.positions_m, "detected": truth.positions_m[truth.detected]} if truth else {}
        )
        return Snapshot(points_m | {"tracks": self._track_states()[:, :2]}, self._replay_maps)

    def _maps_to_replay(self) -> dict[str, NDArray[Any]]:
        searched = self.in_view_s > 0
        layers: dict[str, NDArray[Any]] = {
            "never searched": self.briefing.inside & ~searched,
            "reward map": self.reward,
            "heat map": self.density * searched,
        }
        return {name: cells.reshape(self.briefing.grid.shape) for name, cells in layers.items()}

    def _track_states(self) -> Floats:
        return np.concatenate([np.empty((0, 4)), *(tracks.states for tracks in self.tracks.values())])

    def draw(self, path: Path) -> None:
        from coop_search.study.uav.picture import draw_run

        draw_run(self, path)
