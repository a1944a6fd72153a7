"""The scorer of the source search."""

import math
from typing import Any

import numpy as np

from coop_search.core.messages import Finished, Inbox, Message, Odometry
from coop_search.core.scene import Scene
from coop_search.jobs.recorder import Recorder
from coop_search.jobs.source.reading_tally import ReadingTally
from coop_search.jobs.source.scenario import SourceScenario
from coop_search.jobs.source.scene import source_layers, source_panels
from coop_search.models.fields.field import Field, Sources
from coop_search.models.messages import Illuminance
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.messages import SourceEstimate, SourceEstimates


class SourceRecorder(Recorder):
    """Scores where the robots stop and how far they drive, against the true target."""

    def __init__(
        self,
        scenario: SourceScenario,
        briefing: SourceBriefing,
        field: Field,
        sources: Sources,
        simulated: bool,
    ) -> None:
        super().__init__(scenario, briefing.robots, simulated)
        self.briefing, self.field, self.sources = briefing, field, sources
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
        target_m = self.sources.positions_m[0]
        arrived = sum(math.dist(path_m[-1], target_m) <= self.stop_radius_m for path_m in paths_m)
        success = self.stopped and arrived == count
        length_m = self.briefing.floor.route_length_m if self.briefing.floor else math.dist
        shortest_m = (
            sum(max(0.0, length_m(path_m[0], target_m) - self.stop_radius_m) for path_m in paths_m) / count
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
            sources = np.column_stack([self.sources.positions_m, self.sources.strengths]).tolist()
            facts["sources"] = [dict(zip(("x", "y", "intensity"), one, strict=True)) for one in sources]
        facts["estimates"] = [
            dict(zip(("x", "y", "intensity", "radius"), one, strict=True)) for one in self.estimates
        ]
        return facts

    def describe_scene(self) -> Scene:
        briefing = self.briefing
        layers = source_layers(
            briefing, lambda: self.estimates, (self.field, self.sources) if self.simulated else None
        )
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
        outcome, route = "stopped", f"route {figures['route_length']:.3g} m a robot"
        if self.simulated:
            outcome = "found the target" if figures["success"] else "stopped wrongly"
            route += f", shortest {figures['shortest_length']:.3g} m"
        return f"{outcome if self.stopped else 'no decision'} after {self.time_s:.0f} s; {route}"
