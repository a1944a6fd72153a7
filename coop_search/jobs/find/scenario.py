"""The settings of a search for a lost person."""

from typing import Literal

from pydantic import Field

from coop_search.core.degrees import LatitudeLongitude
from coop_search.core.scenario import JOB_CHOICES
from coop_search.core.settings import Point, Settings
from coop_search.jobs.aerial.scenario import AerialScenario, AerialWorldSettings, TeamSettings
from coop_search.models.settings import SensorSettings
from coop_search.models.subject.settings import Distances, SubjectSettings


class TrueSubjectSettings(Settings):
    """Where the simulated subject differs from what the searchers assume."""

    at_m: Point | None = Field(None, description="Where the subject starts; by default the seed draws it")
    last_seen_m: Point | None = Field(
        None, description="Where the simulated subject really started; by default subject.last_seen"
    )
    distances_km: Distances | None = Field(
        None, description="True distances of the simulated subject; by default as assumed"
    )
    feature_share: float | None = Field(
        None, ge=0, le=0.95, description="True value of subject.feature_share; by default as assumed"
    )
    speed_mps: float | None = Field(None, ge=0, le=5, description="True walking speed; by default as assumed")


class FindWorldSettings(AerialWorldSettings):
    """The truth, which searchers are not told."""

    kind: Literal["plain", "hills"] = Field(
        "plain",
        description="plain, or hills for synthetic terrain and trails, which are dropped if you give a "
        "real position",
    )
    subject: TrueSubjectSettings = TrueSubjectSettings()


class FindTeamSettings(TeamSettings):
    """The UAVs: what they share, and where single ones differ."""

    home: LatitudeLongitude | None = Field(
        None, description="Instead of home_m, as [latitude, longitude]; by default the last known position"
    )


class FindSensorSettings(SensorSettings):
    """An aircraft's sensor, as the searchers assume it."""

    target_size_m: float = Field(0.75, ge=0.05, le=1000, description="Width of the person, for a camera")


class FindScenario(AerialScenario):
    """Every setting of a search for a lost person, besides those of its strategies."""

    job: str = Field("find", description=JOB_CHOICES)
    strategy: str = Field("rescue", description="The search strategy: a name, or FILE.py:NAME for your own")
    duration_s: float = Field(
        3600.0, gt=0, le=7 * 86_400, description="Length of the mission, unless a find ends it"
    )
    world: FindWorldSettings = FindWorldSettings()
    team: FindTeamSettings = FindTeamSettings()
    sensor: FindSensorSettings = FindSensorSettings()
    subject: SubjectSettings = SubjectSettings()
