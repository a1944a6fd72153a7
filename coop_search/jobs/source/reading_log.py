"""The readings of a run as the recorder heard them, and which robots' readings the search could not use."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import Odometry
from coop_search.formats.results import read_rows
from coop_search.formats.source_results import READINGS, write_readings
from coop_search.models.messages import Counts, Measurement
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.cop import SILENT_STEPS


class ReadingLog:
    """Keeps each usable reading with its robot's place, and counts the others."""

    def __init__(self, briefing: SourceBriefing) -> None:
        self.unusable = 0
        self._briefing = briefing
        self._rows: list[tuple[Any, ...]] = []  # as in readings.csv
        self._last_s: dict[str, float] = {}
        self._last_usable_s: dict[str, float] = {}

    def add(self, readings: Iterable[Measurement], states: Mapping[str, Odometry]) -> None:
        for reading in readings:
            stamp_s, robot, _ = reading.header
            self._last_s[robot] = stamp_s
            if not reading.is_usable():
                self.unusable += 1
                continue
            self._last_usable_s[robot] = stamp_s
            if robot in states and stamp_s - states[robot].header.stamp_s <= self._briefing.step_s:
                self._rows.append(
                    (stamp_s, robot, *states[robot].position_m[:2], reading.value, reading.exposure_s)
                )

    @property
    def left_out(self) -> list[str]:
        """Robots that never gave a usable reading, or none for so long that the team went on alone."""
        return [
            robot
            for robot in self._briefing.robots
            if robot not in self._last_usable_s
            or self._last_s[robot] - self._last_usable_s[robot] > SILENT_STEPS * self._briefing.step_s
        ]

    def columns(self) -> tuple[Floats, Floats, Floats]:
        """Places, values and exposures."""
        numbers = np.reshape([row[2:] for row in self._rows], (-1, 4))
        return numbers[:, :2], numbers[:, 2], numbers[:, 3]

    def write(self, folder: Path) -> None:
        write_readings(folder / READINGS, self._rows, timed=self._briefing.field.message is Counts)

    def resume(self, folder: Path) -> None:
        if (folder / READINGS).exists():
            self._rows += [row if len(row) == 6 else (*row, 1.0) for row in read_rows(folder / READINGS)]
