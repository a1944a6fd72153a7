"""The settings of a UAV search."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from coop_search.core.errors import SettingError
from coop_search.core.scenario import JOB_CHOICES
from coop_search.core.settings import Settings
from coop_search.formats.traffic.settings import TrafficSettings
from coop_search.jobs.aerial.scenario import AerialScenario, AerialWorldSettings
from coop_search.targets.settings import PlannerSettings, RewardSettings, TrackerSettings
from coop_search.world.settings import CampSettings

PAPER_DURATION_S = 550.0


class WorldSettings(AerialWorldSettings):
    """The truth, which searchers are not told."""

    kind: Literal["chatsworth", "camps", "traffic", "real"] = Field(
        "chatsworth",
        description="chatsworth (bundled), camps, traffic (traffic.file), or real (with drivers)",
    )
    camps: CampSettings = CampSettings()


class RecordingSettings(Settings):
    """An earlier flight, to be tracked and mapped again."""

    file: Path | None = Field(
        None, description="A rosbag2 whose odometry and scans are reprocessed, instead of simulating a flight"
    )


class UavScenario(AerialScenario):
    """Every setting of a UAV search, besides those of its strategies."""

    job: str = Field("uav", description=JOB_CHOICES)
    strategy: str = Field("gp", description="The search strategy: a name, or FILE.py:NAME for your own")
    duration_s: float | None = Field(
        None,
        gt=0,
        le=7 * 86_400,
        description="Length of the mission; by default 550 s, or the traffic's length if that is less",
    )
    world: WorldSettings = WorldSettings()
    traffic: TrafficSettings = TrafficSettings()
    recording: RecordingSettings = RecordingSettings()
    tracker: TrackerSettings = TrackerSettings()
    reward: RewardSettings = RewardSettings()
    planner: PlannerSettings = PlannerSettings()

    @model_validator(mode="after")
    def _check_targets(self) -> Self:
        if min(self.reward.initial_counts) < 0:
            raise SettingError("reward.initial_counts", "holds a negative count; use counts of 0 or more")
        if self.world.kind == "traffic" and self.traffic.file is None:
            raise SettingError("world.kind", "is traffic, but there is no file; give --traffic FILE")
        return self
