"""The scorer of the source search."""

import math
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import Finished, Inbox, Message, Odometry
from coop_search.core.source_briefing import SourceBriefing
from coop_search.core.source_messages import Illuminance, SourceEstimate, SourceEstimates
from coop_search.core.source_scenario import SourceScenario
from coop_search.formats.film import MAX_MAP_SIDE, Scenery, Snapshot
from coop_search.study.recorder import Recorder
from coop_search.study.source.reading_tally import ReadingTally
from coop_search.world.illumination import Illumination


class SourceRecorder(Recorder):
    def __init__(self, scenario: SourceScenario, briefing: SourceBriefing, field: Illumination) -> None:
        super().__init__(scenario, briefing.robots)
        self.briefing = briefing
        self.field = field
        self.bounds_m = briefing.bounds_m
        self.stop_radius_m = briefing.stop_radius * briefing.side_m
        self.estimates: tuple[SourceEstimate, ...] = ()
        self.stopped = False  # by the team's own decision
        self._readings = ReadingTally(briefing)

    def record(self, now_s: float, inbox: Inbox) -> list[Message]:
        self.note_poses(inbox.of(Odometry))
        self._readings.add(inbox.of(Illuminance))
        for estimates in inbox.of(SourceEstimates):
            self.estimates = estimates.sources
        self.stopped |= bool(inbox.of(Finished))
        self.end_step(now_s, self.stopped or now_s >= (self.briefing.last_step - 0.5) * self.briefing.step_s)
        return []

    def figures(self) -> dict[str, float]:
        paths_m = [poses[:, 1:3] for poses in self.poses().values() if len(poses)]
        count = len(self.briefing.robots)
        route_m = sum(float(np.hypot(*np.diff(path_m, axis=0).T).sum()) for path_m in paths_m) / count
        if not self.simulated:
            return {
                "stopped": self.stopped,
                "route_length": route_m,
                "search_time_s": self.time_s,
                "unusable_readings": float(self._readings.unusable),
                "robots_left_out": float(len(self._readings.left_out)),
            }
        target_m = self.field.positions_m[0]
        arrived = sum(math.dist(path_m[-1], target_m) <= self.stop_radius_m for path_m in paths_m)
        success = self.stopped and arrived == count
        shortest_m = (
            sum(max(0.0, math.dist(path_m[0], target_m) - self.stop_radius_m) for path_m in paths_m) / count
        )
        return {
            "success": success,
            "route_length": route_m,
            "shortest_length": shortest_m,
            "spl": success * (shortest_m / route_m if route_m > shortest_m else 1.0),
            "search_time_s": self.time_s,
        }

    def facts(self) -> dict[str, Any]:
        facts = super().facts()
        if left_out := self._readings.left_out:
            facts |= {"complete": False, "left_out": left_out}
        if self.simulated:
            sources = np.column_stack([self.field.positions_m, self.field.intensities]).tolist()
            facts["sources"] = [dict(zip(("x", "y", "intensity"), one, strict=True)) for one in sources]
        facts["estimates"] = [
            dict(zip(("x", "y", "intensity", "radius"), one, strict=True)) for one in self.estimates
        ]
        return facts

    @property
    def outline_m(self) -> Floats:
        west_m, south_m, east_m, north_m = self.bounds_m
        return np.array(
            [(west_m, south_m), (east_m, south_m), (east_m, north_m), (west_m, north_m), (west_m, south_m)]
        )

    @cached_property
    def light(self) -> Floats:
        """The true field in pixels that tile the area, as [row, column] from the south-west."""
        shares = (np.arange(MAX_MAP_SIDE) + 0.5) / MAX_MAP_SIDE
        return self.field.at(
            self.briefing.to_metres(np.dstack(np.meshgrid(shares, shares)) * self.briefing.extent)
        )

    def scenery(self) -> Scenery:
        radii_m = dict.fromkeys(self.briefing.robots, 0.0)
        return Scenery(self.bounds_m, radii_m, {"area": [self.outline_m]}, self.bounds_m)

    def snapshot(self) -> Snapshot:
        estimates_m = {"estimates": np.reshape([each[:2] for each in self.estimates], (-1, 2))}
        if not self.simulated:
            return Snapshot(estimates_m)
        sources_m = {"target source": self.field.positions_m[:1], "other sources": self.field.positions_m[1:]}
        return Snapshot(sources_m | estimates_m, {"illumination": self.light})

    def draw(self, path: Path) -> None:
        from coop_search.study.source.picture import draw_run

        draw_run(self, path)
