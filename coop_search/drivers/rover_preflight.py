"""Refuses settings that cannot work on real robots, before any node starts."""

import re

from coop_search.core.errors import SettingError
from coop_search.drivers.contract import topics_of
from coop_search.drivers.rover import own_topic, rover_of, sensor_topic
from coop_search.drivers.vehicle_count import check_vehicle_count
from coop_search.jobs.source.mission import SourceMission

TOPIC_NAME = re.compile(r"(/[A-Za-z_]\w*)+", re.ASCII)
TOPIC_KEYS = ("odometry_topic", "battery_topic", "command_topic", "pose_topic", "goal_topic")


def check_rovers(mission: SourceMission, namespace: str = "") -> None:
    scenario, briefing = mission.scenario, mission.briefing
    robots = briefing.robots
    check_vehicle_count("driver.rovers", len(scenario.driver.rovers), len(robots))
    owners = {
        namespace + topic.name(name): "the search's own topic"
        for name, contract in mission.contracts().items()
        for topic in topics_of(contract)
    }
    for index, name in enumerate(robots):
        rover = rover_of(scenario, index)
        place, is_placed = f"driver.rovers.{index}", rover.localised or rover.pose_topic
        if rover.localised and rover.pose_topic:
            raise SettingError(place, "has both localised and pose_topic; keep the one that gives its pose")
        if rover.goal_topic and not is_placed:
            raise SettingError(
                place, "hands goals to Nav2, so it needs Nav2's pose; add pose_topic: amcl_pose"
            )
        if not is_placed and index >= len(scenario.team.starts_m):
            raise SettingError(
                "team.starts_m",
                f"must say where {name} stands at launch; list a start for each of the {len(robots)} robots, "
                "or set pose_topic or localised in driver.rovers",
            )
        given = {key: getattr(rover, key) for key in TOPIC_KEYS if getattr(rover, key) is not None}
        for key, written in (given | {"sensor_topic": sensor_topic(rover, briefing.field.message)}).items():
            topic = own_topic(rover, name, written, namespace)
            if not TOPIC_NAME.fullmatch(topic):
                raise SettingError(
                    place,
                    f"{topic!r} is not a valid topic name; "
                    "use letters, digits and _, with a letter after each /",
                )
            if topic in owners:
                raise SettingError(place, f"{topic} is also {owners[topic]}; change the namespace or {key}")
            owners[topic] = f"the {key} of {name}"
    least_m = briefing.stride_m
    if len(robots) > 1 and briefing.separation_m < least_m:
        raise SettingError(
            "team.separation_m",
            f"would let real robots collide; "
            f"use a robot's diameter plus {least_m:g} m, the distance driven in one step",
        )
