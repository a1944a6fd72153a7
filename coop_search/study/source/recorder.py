"""The scorer of the source search."""

from pathlib import Path
from typing import Any

import numpy as np

from coop_search.core.messages import Finished, Inbox, Message, Odometry
from coop_search.core.source_briefing import SourceBriefing
from coop_search.core.source_messages import SourceEstimate, SourceEstimates
from coop_search.core.source_scenario import SourceScenario
from coop_search.study.recorder import Recorder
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

    def record(self, now_s: float, inbox: Inbox) -> list[Message]:
        self.note_poses(inbox.of(Odometry))
        for estimates in inbox.of(SourceEstimates):
            self.estimates = estimates.sources
        self.time_s = now_s
        self.stopped |= bool(inbox.of(Finished))
        self.complete = self.stopped or now_s >= (self.briefing.last_step - 0.5) * self.briefing.step_s
        return []

    def figures(self) -> dict[str, float]:
        paths_m = [poses[:, 1:3] - self.field.positions_m[0] for poses in self.poses().values() if len(poses)]
        count = len(self.briefing.robots)
        arrived = sum(float(np.hypot(*path_m[-1])) <= self.stop_radius_m for path_m in paths_m)
        success = self.stopped and arrived == count
        route_m = sum(float(np.hypot(*np.diff(path_m, axis=0).T).sum()) for path_m in paths_m) / count
        shortest_m = (
            sum(max(0.0, float(np.hypot(*path_m[0])) - self.stop_radius_m) for path_m in paths_m) / count
        )
        return {
            "success": success,
            "route_length": route_m,
            "shortest_length": shortest_m,
            "spl": success * (shortest_m / route_m if route_m > shortest_m else 1.0),
            "search_time_s": self.time_s,
        }

    def facts(self) -> dict[str, Any]:
        sources = np.column_stack([self.field.positions_m, self.field.intensities]).tolist()
        return super().facts() | {
            "sources": [dict(zip(("x", "y", "intensity"), source, strict=True)) for source in sources],
            "estimates": [
                dict(zip(("x", "y", "intensity", "radius"), one, strict=True)) for one in self.estimates
            ],
        }

    def draw(self, path: Path) -> None:
        from coop_search.study.source.picture import draw_run

        draw_run(self, path)
