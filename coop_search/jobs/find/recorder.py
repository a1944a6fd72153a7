"""The recorder of a search for a lost person."""

import math
from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.figures import StrategyFigures
from coop_search.core.messages import Finished, Inbox, Message, Odometry
from coop_search.core.orders import OPERATOR
from coop_search.core.scene import NO_POINTS, Scene
from coop_search.formats.probability_file import POD, REMAINING, write_probabilities
from coop_search.formats.results import write_table
from coop_search.formats.results_geojson import write_points_geojson
from coop_search.jobs.aerial.recorder import AerialRecorder
from coop_search.jobs.find.scenario import FindScenario
from coop_search.jobs.find.scene import find_scene
from coop_search.jobs.recorder import GridMaps
from coop_search.models.site.earth import place_in_words, to_degrees
from coop_search.models.subject.features import Features
from coop_search.rescue.belief import Belief
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.messages import SearchCop, SearchRoutes, SearchUpdate, Sighting, SubjectTruth
from coop_search.rescue.sightings import SAME_PERSON_M
from coop_search.rescue.verdicts import is_dismissed, standing_finds


class FindRecorder(AerialRecorder):
    """It hears every UAV, so its belief rests on all that the team has seen."""

    scenario: FindScenario
    briefing: FindBriefing

    def __init__(
        self,
        scenario: FindScenario,
        briefing: FindBriefing,
        features: Features,
        simulated: bool,
        detects: bool,
    ) -> None:
        super().__init__(scenario, briefing, simulated)
        self.features, self.cop = features, SearchCop()
        self.belief = Belief(briefing, self.cop, self.desk.standing)
        self.subject_m, self.detects = NO_POINTS, detects
        self.routes_m: dict[str, Floats] = {}
        self.finds: list[tuple[float, Sighting]] = []  # each with the time at which it was confirmed
        self._reported: set[str] = set()  # the names of all sightings that were worth a second look
        self._confirmed: dict[str, Sighting] = {}  # every find so far, even if dismissed since
        self._false: set[str] = set()
        self._curve = array("d")

    def record(self, now_s: float, inbox: Inbox) -> list[Message]:
        self.note_poses(inbox.of(Odometry))
        self.note_figures(inbox.of(StrategyFigures))
        for truth in inbox.of(SubjectTruth):
            self.subject_m = truth.positions_m
        for update in inbox.of(SearchUpdate):
            self.cop.merge(update)
            self._reported.update(
                each.name for each in update.sightings if not each.name.startswith(OPERATOR)
            )
            self._note_finds(each for each in update.sightings if each.confirmed)
        if self._confirmed or self.desk.standing.orders:
            self._judge_finds(now_s)
        for routes in inbox.of(SearchRoutes):
            self.routes_m |= {route.vehicle: route.corners_m for route in routes.routes}
        self.belief.catch_up(now_s)
        self._curve.extend((now_s, self.belief.success))
        self.end_step(now_s, self.complete or bool(inbox.of(Finished)) or self.is_last(now_s))
        return []

    def _note_finds(self, finds: Iterable[Sighting]) -> None:
        for find in finds:
            if find.name not in self._confirmed:
                self._confirmed[find.name] = find
                is_near = np.hypot(*(self.subject_m - find.place_m).T) < self._reach_m(find)
                if self.simulated and not is_near.any():
                    self._false.add(find.name)

    def _judge_finds(self, now_s: float) -> None:
        """Keep one find for each person, and none that the operator has dismissed."""
        standing = standing_finds(self.desk.standing, self._confirmed.values()).values()
        self.finds = []
        for find in (each for each in standing if each.stamp_s <= now_s):
            self._note_finds([find])
            if all(
                math.dist(find.place_m, earlier.place_m) >= self._reach_m(earlier, find.stamp_s - time_s)
                for time_s, earlier in self.finds
            ):
                self.finds.append((find.stamp_s, find))

    @property
    def _true_finds(self) -> list[Sighting]:
        """Those that are not known to be false."""
        return [find for _, find in self.finds if find.name not in self._false]

    def _reach_m(self, find: Sighting, since_s: float = 0.0) -> float:
        return max(SAME_PERSON_M, 2 * find.radius_m) + self.briefing.subject.speed_mps * abs(since_s)

    def open_sightings(self) -> list[Sighting]:
        """Those that no look has confirmed or dismissed, and that are not of a find."""
        newest = {each.name: each for update in self.cop.latest.values() for each in update.sightings}
        return [
            each
            for each in newest.values()
            if not any(math.dist(each.place_m, find.place_m) < self._reach_m(find) for _, find in self.finds)
            and not is_dismissed(self.desk.standing, each.place_m)
        ]

    def success_curve(self) -> Floats:
        """Rows of the time, and the chance of success by then."""
        return np.array(self._curve).reshape(-1, 2)

    def figures(self) -> dict[str, float]:
        briefing, found = self.briefing, self._true_finds
        return {
            "found": bool(found),
            "time_to_find_s": found[0].stamp_s if found else briefing.duration_s,
            "success_probability": min(self.belief.success, 1.0),
            "area_probability": briefing.area_probability,
            "coverage": float(np.mean(self.belief.pod.ravel()[briefing.inside] > 0)),
            "sightings": float(len(self._reported)),
            **({"false_finds": float(len(self.finds) - len(found))} if self.simulated else {}),
        }

    def earned(self) -> float:
        """The chance of success, which a find makes 1."""
        return 1.0 if self._true_finds else min(self.belief.success, 1.0)

    def facts(self) -> dict[str, Any]:
        truth = (
            {"subject_m": self.subject_m[0].tolist() if len(self.subject_m) else None}
            if self.simulated
            else {}
        )
        return (
            super().facts() | ({"found_at": self._in_words(self.finds[0][1])} if self.finds else {}) | truth
        )

    def _in_words(self, find: Sighting) -> str:
        return place_in_words(self.briefing.origin, np.array(find.place_m))

    def maps(self) -> GridMaps:
        return GridMaps(
            self.briefing.grid.extent_m, {"pod": self.belief.pod, "remaining": self.belief.remaining()}
        )

    def describe_scene(self) -> Scene:
        return find_scene(self, self.title, self.poses, self.heights_m, self._status)

    def _status(self) -> str:
        outcome = "not found" if self.detects else "as planned"
        if found := self._true_finds:
            outcome = f"found after {found[0].stamp_s / 60:.1f} min at {self._in_words(found[0])}"
        chance = f"chance of success {self.belief.success:.1%}"
        return f"{self.time_s / 60:.0f} min{', partial' * self.restarted}: {outcome}, {chance}"

    def write_tables(self, folder: Path) -> None:
        super().write_tables(folder)
        origin, grid = self.briefing.origin, self.briefing.grid
        rows = [(time_s, *find.place_m, find.radius_m, find.probability) for time_s, find in self.finds]
        table = np.reshape(rows, (-1, 5))
        columns = dict(zip(("t", "x", "y", "radius_m", "probability"), table.T, strict=True))
        if origin:
            columns |= zip(("longitude", "latitude"), to_degrees(origin, table[:, 1:3]).T, strict=True)
            write_points_geojson(
                folder / "results.geojson",
                self.scenario.name,
                origin,
                self.briefing.area,
                self.poses(),
                self._marks(),
            )
        write_table(folder / "finds.csv", columns, decimals=7)
        write_table(
            folder / "success.csv",
            dict(zip(("t", "success_probability"), self.success_curve().T, strict=True)),
        )
        write_probabilities(folder / "pod.tif", self.belief.pod, POD, grid, origin)
        write_probabilities(folder / "remaining.tif", self.belief.remaining(), REMAINING, grid, origin)

    def _marks(self) -> list[Any]:
        sightings = [find for _, find in self.finds] + self.open_sightings()
        marks = [
            (
                each.place_m,
                {
                    "kind": "find" if each.confirmed else "sighting",
                    "t": each.stamp_s,
                    "radius_m": each.radius_m,
                    "probability": each.probability,
                },
            )
            for each in sightings
        ]
        last_seen_m = self.scenario.subject.last_seen_m
        return [*marks, (last_seen_m, {"kind": "last_seen"})] if last_seen_m else marks
