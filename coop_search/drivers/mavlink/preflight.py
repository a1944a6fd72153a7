"""Refuses settings that cannot work on real aircraft, before any node starts."""

import math
from importlib.util import find_spec
from typing import Any

from coop_search.core.errors import CoopSearchError, SettingError
from coop_search.drivers.mavlink.endpoint import Endpoint, autopilot_of
from coop_search.drivers.mavlink.fixed_wing.guard import loiter_room_m
from coop_search.drivers.vehicle_count import check_vehicle_count
from coop_search.flying.briefing import FlightBriefing
from coop_search.jobs.aerial.mission import AerialMission


def check_aircraft(mission: AerialMission[Any], namespace: str = "") -> None:
    scenario, briefing = mission.scenario, mission.briefing
    _require("pymavlink", "pymavlink")
    if scenario.area.origin is None:
        raise SettingError(
            "area.origin",
            "is needed to fly real aircraft; set its latitude_deg and longitude_deg, or give --area",
        )
    _check_room(briefing, math.hypot(*scenario.world.wind_mps))
    count = len(briefing.team)
    check_vehicle_count("driver.autopilots", len(scenario.driver.autopilots), count)
    taken: dict[Endpoint, list[int | None]] = {}
    for index in range(count):
        endpoint, system_id = autopilot_of(scenario.driver, index)
        if endpoint.kind == "serial":
            _require("serial", "pyserial")
            endpoint = endpoint._replace(number=0)
        ids = taken.setdefault(endpoint, [])
        ids.append(system_id)
        can_be_shared = endpoint.kind in ("udpout", "tcp") and None not in ids and len(set(ids)) == len(ids)
        if len(ids) > 1 and not can_be_shared:
            raise SettingError(
                "driver.autopilots",
                f"two aircraft have the endpoint {endpoint}; give each its own, "
                "or reach a router by udpout or tcp and give each its system_id",
            )


def _check_room(briefing: FlightBriefing, wind_mps: float) -> None:
    for uav in briefing.team.values():
        if uav.motion.hovers:
            continue
        room_m = loiter_room_m(uav, wind_mps)
        if uav.airspace.shrunk(room_m).shape.is_empty:
            raise SettingError(
                "area",
                f"has no room for the circle of {2 * room_m:.0f} m that {uav.name} needs to loiter "
                "in a wind; widen it, lower team.speed_mps or raise team.max_bank_deg",
            )


def _require(module: str, package: str) -> None:
    if not find_spec(module):
        raise CoopSearchError(f"backend mavlink needs {package}; run pip install 'coop_search[mavlink]'")
