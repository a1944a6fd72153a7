import numpy as np
import pytest
import shapely

from coop_search.core.messages import Header, Inbox, Odometry
from coop_search.jobs.loading import open_mission
from coop_search.models.motion.fixed_wing.turning import fly, ground_velocity_mps
from coop_search.models.motion.flight import Flight
from coop_search.targets.vehicle import Vehicle

ZONES = {
    "wall outside": [shapely.box(-2000, -2200, 1500, -2100)],
    "notch": [shapely.box(-900, -1800, 900, -900)],
    "hole by the edge": [shapely.box(-900, -1450, 900, -1000)],
    "cup": [shapely.box(-1500, -3900, 1500, -2000) - shapely.box(-1300, -4000, 1300, -2200)],
    "narrow gap": [shapely.box(-2000, -2200, -220, -2000), shapely.box(220, -2200, 2000, -2000)],
}


def fly_back(zones, flight, seconds):
    rings_m = [zone.exterior.coords[:-1] for zone in zones]
    mission = open_mission("sparse", {"area.size_m": 3000, "area.no_fly_m": rings_m})
    vehicle, uav = Vehicle(mission.briefing, mission.strategy(), "uav_0"), mission.briefing.team["uav_0"]
    path_m = [flight[:2]]
    while len(path_m) < seconds and uav.motion.room_m(flight, uav.fence) < 0:
        header, velocity_mps = (
            Header(len(path_m), "uav_0", 0),
            ground_velocity_mps(flight, uav.motion.airframe),
        )
        state = Odometry.level(header, (*flight[:2], 100), flight.heading_rad, flight.bank_rad, velocity_mps)
        (command,) = vehicle.steer(header.stamp_s, Inbox({Odometry: [state]}))
        flight = fly(flight, uav.motion.airframe, command.bank_rad, 1.0)
        path_m.append(flight[:2])
    return path_m, command.reason


@pytest.mark.parametrize("name", ZONES)
@pytest.mark.parametrize("seed", range(3))
def test_a_uav_outside_the_area_comes_back_around_every_kind_of_zone(name, seed):
    random = np.random.default_rng(seed)
    flight = Flight(random.uniform(-500, 500), -3000.0, random.uniform(-3, 3), 0.0, *random.uniform(-5, 5, 2))
    path_m, _ = fly_back(ZONES[name], flight, 400)
    assert len(path_m) < 400
    assert shapely.distance(shapely.LineString(path_m), ZONES[name]).min() > 20


def test_with_no_way_back_it_circles_and_says_so():
    ring = shapely.box(-2200, -2200, 2200, 2200) - shapely.box(-2000, -2000, 2000, 2000)
    zones = [ring - shapely.box(-50, 0, 50, 3000)]
    path_m, reason = fly_back(zones, Flight(0.0, -3000.0, 1.5), 100)
    assert reason.startswith("no way back")
    assert shapely.LineString(path_m).distance(ring) > 20
