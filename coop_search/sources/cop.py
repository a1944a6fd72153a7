"""The common operating picture of the ground robots."""

import math
from collections.abc import Container

import numpy as np

from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.messages import Reading, RobotUpdate
from coop_search.sources.strategy import Picture

SILENT_STEPS = 20  # after which the team goes on without a robot that has sent no new reading


class RobotCop:
    """A set of readings and each robot's newest place, so that order and repeats do not matter."""

    def __init__(self, briefing: SourceBriefing) -> None:
        self._briefing = briefing
        self._updates: dict[str, RobotUpdate] = {}
        self._newest: dict[str, Reading] = {}
        self._known: set[tuple[str, float]] = set()
        self._rows = np.empty((64, 5))

    def merge(self, update: RobotUpdate) -> None:
        robot, (west_m, south_m), side_m = (
            update.header.source,
            self._briefing.corner_m,
            self._briefing.side_m,
        )
        if not math.isfinite(update.x_m + update.y_m) or robot not in self._briefing.robots:
            return
        sensor = self._briefing.robots.index(robot)
        if robot not in self._updates or update.header > self._updates[robot].header:
            self._updates[robot] = update
        for reading in update.readings:
            if (robot, reading.stamp_s) in self._known or not self._is_usable(reading):
                continue
            if len(self._known) == len(self._rows):
                self._rows = np.vstack([self._rows, self._rows])
            x, y = (reading.x_m - west_m) / side_m, (reading.y_m - south_m) / side_m
            self._rows[len(self._known)] = x, y, reading.illuminance, reading.exposure_s, sensor
            self._known.add((robot, reading.stamp_s))
            self._newest[robot] = max(reading, self._newest.get(robot, reading))

    def picture(self, now_s: float, without: Container[str] = ()) -> Picture:
        since_s = now_s - SILENT_STEPS * self._briefing.step_s
        robots = tuple(
            robot
            for robot in self._briefing.robots
            if robot in self._newest and self._newest[robot].stamp_s >= since_s and robot not in without
        )
        positions_m = [(self._updates[robot].x_m, self._updates[robot].y_m) for robot in robots]
        levels = np.array([self._newest[robot].illuminance for robot in robots])
        rows = self._rows[: len(self._known)]
        rows.flags.writeable = False
        positions = self._briefing.to_sides(np.reshape(positions_m, (-1, 2)))
        steps_left = self._briefing.last_step - round(now_s / self._briefing.step_s)
        readings, exposures_s, sensors = rows[:, 2:].T
        return Picture(
            robots, positions, levels, rows[:, :2], readings, steps_left, sensors.astype(int), exposures_s
        )

    def _is_usable(self, reading: Reading) -> bool:
        accepted = self._briefing.field.message.accepts(reading.illuminance, reading.exposure_s)
        return accepted and math.isfinite(sum(reading))
