"""Refuses settings that cannot work on real robots, before any node starts."""

import re

from coop_search.core.errors import SettingError
from coop_search.drivers.contract import topics_of
from coop_search.drivers.rover import own_topic, rover_of
from coop_search.drivers.vehicle_count import check_vehicle_count
from coop_search.jobs.source.mission import SourceMission

TOPIC_NAME = re.compile(r"(/[A-Za-z_]\w*)+", re.ASCII)
TOPIC_KEYS = ("odometry_topic", "illuminance_topic", "battery_topic", "command_topic")


def check_rovers(mission: SourceMission) -> None:
    scenario, briefing = mission.scenario, mission.briefing
    robots = briefing.robots
    check_vehicle_count("driver.rovers", len(scenario.driver.rovers), len(robots))
    owners = {
        topic.name(name): "the search's own topic"
        for name, contract in mission.contracts().items()
        for topic in topics_of(contract)
    }
    for index, name in enumerate(robots):
        rover = rover_of(scenario, index)
        if not rover.localised and index >= len(scenario.team.starts_m):
            raise SettingError(
                "team.starts_m",
                f"must say where {name} stands at launch; list a start for each of the {len(robots)} robots, "
                "or set localised in driver.rovers",
            )
        for key in TOPIC_KEYS:
            topic, place = own_topic(rover, name, getattr(rover, key)), f"driver.rovers.{index}"
            if not TOPIC_NAME.fullmatch(topic):
                raise SettingError(
                    place,
                    f"{topic!r} is no topic name; use letters, digits and _, with a letter after each /",
                )
            if topic in owners:
                raise SettingError(place, f"{topic} is also {owners[topic]}; change the namespace or {key}")
            owners[topic] = f"the {key} of {name}"
    least_m = briefing.stride_m
    if len(robots) > 1 and briefing.separation_m < least_m:
        raise SettingError(
            "team.separation_m",
            f"would let real robots collide; use a robot's diameter plus a step's drive of {least_m:g} m",
        )
