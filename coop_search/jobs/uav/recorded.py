"""A UAV search whose odometry and scans come from a recording."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import dist, hypot
from statistics import median
from typing import Any, ClassVar, Never, Self

from coop_search.core.errors import InputError, SettingError
from coop_search.core.messages import Inbox, Message, Odometry
from coop_search.engine.graph import SIMULATOR, Channel, Graph
from coop_search.formats.bag_reader import read_messages
from coop_search.jobs.aerial.planning.unsteered import unsteered
from coop_search.jobs.recorder import with_recording
from coop_search.jobs.uav.mission import UavMission
from coop_search.jobs.uav.scenario import RecordingSettings, UavScenario
from coop_search.targets.messages import TargetTruth

KEY = "recording.file"
CLOCK_TOLERANCE = 1.3  # of the speed by the stamps, against the speed that the odometry states


class Player:
    """Replaces the simulator. It sends each recorded message at the first step at or after its stamp."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self._messages, self._sent = messages, 0

    def step(self, now_s: float, inbox: Inbox) -> Sequence[Message]:
        first = self._sent
        self._sent = bisect_right(self._messages, now_s + 1e-6, first, key=lambda each: each.header.stamp_s)
        return self._messages[first : self._sent]


@dataclass(frozen=True)
class RecordedMission(UavMission):
    """The UAVs track and map as they did, but nothing steers. It is scored if the truth was recorded too."""

    only_in_process: ClassVar[str] = "a recording can only be reprocessed; use `coop-search run`"

    messages: tuple[Message, ...] = ()

    @classmethod
    def read(cls, scenario: UavScenario) -> Self:
        assert scenario.recording.file
        mission = cls.prepare_for_field(
            scenario.model_copy(update={"recording": RecordingSettings(), "orders": ()})
        )
        topics = {f"/{each.topic}": each for each in mission.graph().node(SIMULATOR).tasks[0].writes}
        try:
            messages = read_messages(scenario.recording.file, topics)
        except InputError as error:
            raise SettingError(KEY, str(error)) from error
        heard = defaultdict[Channel, list[Message]](list)
        for message in messages:
            heard[Channel.of(message)].append(message)
        for name, uav in mission.briefing.team.items():
            for channel in (Channel(Odometry, name), Channel(uav.sensor.scan_type, name)):
                if channel not in heard:
                    raise SettingError(
                        KEY, f"has nothing on /{channel.topic}; give the scenario that was flown"
                    )
            _check_clock(heard[Channel(Odometry, name)])
        recorded_s, step_s = messages[-1].header.stamp_s, mission.briefing.step_s
        duration_s, notes = min(mission.briefing.duration_s, max(recorded_s, step_s)), mission.notes
        if recorded_s > duration_s + step_s:
            notes += (f"the recording lasts {recorded_s:.0f} s, of which duration_s takes {duration_s:g}",)
        kept = {
            "recording": scenario.recording,
            "world": scenario.world,
            "duration_s": duration_s,
            "orders": (),
        }
        return replace(
            mission,
            scenario=mission.scenario.model_copy(update=kept),
            messages=tuple(messages),
            simulated=Channel(TargetTruth) in heard,
            notes=notes,
        )

    def hosted_graph(self, recorded: bool = False) -> Graph:
        """Every message arrives, whatever the link was."""
        graph = unsteered(self.graph(), self.briefing)
        player = replace(graph.node(SIMULATOR), build=lambda: Player(self.messages))
        graph = replace(graph, nodes=(player, *graph.without(SIMULATOR).nodes))
        return with_recording(graph) if recorded else graph

    def without_detections(self) -> Self:
        raise SettingError(KEY, self.only_in_process)

    def yardstick(self, name: str, seed: int) -> UavMission:
        raise SettingError(KEY, f"fixes the flight paths, so {name} would change nothing; leave it out")

    def policy_sizes(self) -> Never:
        raise SettingError(KEY, "fixes the flight paths, so no action would change anything; leave it out")


def _check_clock(states: Sequence[Any]) -> None:
    """A rehearsal that was sped up has stamps that would make every target too fast."""
    factors = [
        dist(one.position_m, other.position_m) / (other.header.stamp_s - one.header.stamp_s) / speed_mps
        for one, other in pairwise(states)
        if (speed_mps := hypot(*one.velocity_mps)) > 2 and other.header.stamp_s > one.header.stamp_s
    ]
    if factors and median(factors) > CLOCK_TOLERANCE:
        raise SettingError(
            KEY,
            f"has UAVs that move {median(factors):.1f} times as fast as odometry says; record at speed 1",
        )
