"""Which robots' readings the search could not use."""

from collections.abc import Iterable

from coop_search.models.messages import Illuminance, is_usable
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.cop import SILENT_STEPS


class ReadingTally:
    """Counts readings of 0 or less, and knows which robots the search had to do without."""

    def __init__(self, briefing: SourceBriefing) -> None:
        self.unusable = 0
        self._robots = briefing.robots
        self._patience_s = SILENT_STEPS * briefing.step_s
        self._last_s: dict[str, float] = {}
        self._last_usable_s: dict[str, float] = {}

    def add(self, readings: Iterable[Illuminance]) -> None:
        for reading in readings:
            stamp_s, robot, _ = reading.header
            self._last_s[robot] = stamp_s
            if is_usable(reading.illuminance):
                self._last_usable_s[robot] = stamp_s
            else:
                self.unusable += 1

    @property
    def left_out(self) -> list[str]:
        """Robots that never gave a usable reading, or none for so long that the team went on alone."""
        return [
            robot
            for robot in self._robots
            if robot not in self._last_usable_s
            or self._last_s[robot] - self._last_usable_s[robot] > self._patience_s
        ]
