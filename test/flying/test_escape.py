"""A zone appears around or ahead of a UAV. The oracle tries every manoeuvre of a large family."""

import math
from functools import cache
from itertools import product

import numpy as np
import pytest
import shapely

from coop_search.core.messages import Header, Inbox, Odometry
from coop_search.core.orders import Order, OrderBook
from coop_search.jobs.loading import open_mission
from coop_search.models.motion.flight import Flight
from coop_search.targets.vehicle import Vehicle

SETTINGS = {
    "fixed-wing": {"area.size_m": 3000},
    "multirotor": {
        "area.size_m": 400,
        "team.kind": "multirotor",
        "team.speed_mps": 15,
        "sensor.radius_m": 50,
    },
}
CASES = 8
SECONDS = {"fixed-wing": 70, "multirotor": 25}


@cache
def mission_of(kind):
    return open_mission("sparse", SETTINGS[kind] | {"strategy": "uniform", "team.count": 1})


def random_case(kind, seed, is_inside):
    """A safe state anywhere in the area, and a slanted box that holds it or lies just ahead."""
    random, uav = np.random.default_rng(seed), mission_of(kind).briefing.team["uav_0"]
    side_m, speed_mps = SETTINGS[kind]["area.size_m"], uav.motion.speed_mps
    while True:
        (x_m, y_m), heading_rad = random.uniform(-0.4, 0.4, 2) * side_m, random.uniform(-math.pi, math.pi)
        ahead = np.array([math.cos(heading_rad), math.sin(heading_rad)])
        velocity_mps = speed_mps * ahead * uav.motion.hovers
        flight = Flight(
            x_m, y_m, heading_rad, z_m=uav.altitude_m, east_mps=velocity_mps[0], north_mps=velocity_mps[1]
        )
        box = shapely.affinity.rotate(
            shapely.box(*(side_m * random.uniform(0.02, 0.15, 4) * (-1, -1, 1, 1))), random.uniform(0, 90)
        )
        centre_m = (x_m, y_m) + ahead * side_m * random.uniform(0, 0.05 if is_inside else 0.2)
        zone = shapely.affinity.translate(box, *centre_m)
        away_m = zone.distance(shapely.Point(x_m, y_m))
        if uav.motion.room_m(flight, uav.fence) >= 0 and (
            away_m == 0 if is_inside else 0 < away_m < uav.motion.lead_m() / (1 + uav.motion.hovers)
        ):
            return flight, zone


def flown(kind, flight, zone):
    mission = mission_of(kind)
    vehicle, motion = (
        Vehicle(mission.briefing, mission.strategy(), "uav_0"),
        mission.briefing.team["uav_0"].motion,
    )
    order = Order(0.0, 1, "no-fly", corners_m=shapely.get_coordinates(zone)[:-1])
    vehicle.detect(0.0, Inbox({OrderBook: [OrderBook(Header(0.0, "operator", 0), (order,))]}))

    def command(second, flight):
        state = motion.odometry(Header(float(second), "uav_0", second), flight, flight.z_m)
        return motion.command_in(*vehicle.steer(float(second), Inbox({Odometry: [state]})))

    return path_of(motion, flight, command, SECONDS[kind])


def path_of(motion, flight, command, seconds, parts=4):
    path_m = [flight[:2]]
    for second in range(seconds):
        held = command(second, flight)
        for _ in range(parts):
            flight = motion.advance(flight, held, 1 / parts)
            path_m.append(flight[:2])
    return np.array(path_m)


def manoeuvres(kind, flight):
    """Those that end in a full circle or a hover, and keep the area's margin."""
    uav = mission_of(kind).briefing.team["uav_0"]
    motion, room = uav.motion, uav.airspace.shrunk(uav.fence.margin_m)
    if motion.hovers:
        angles = np.linspace(0, math.tau, 24, endpoint=False)
        velocities = motion.speed_mps * np.column_stack([np.cos(angles), np.sin(angles)])
        plans = [
            [tuple(each)] * held + [(0.0, 0.0)] * 8 for each, held in product(velocities, (0, 2, 4, 7, 11))
        ]
    else:
        banks = (motion.max_bank_rad,), (-motion.max_bank_rad,)
        choices = product(banks, range(0, 20, 2), (0, 12, 24), banks)
        plans = [[first] * turn + [(0.0,)] * run + [last] * 36 for first, turn, run, last in choices]
    paths_m = (
        path_of(motion, flight, lambda second, _, plan=plan: plan[second], len(plan), 2) for plan in plans
    )
    return [path_m for path_m in paths_m if room.contains(path_m).all()]


def seconds_inside(zone, path_m, parts):
    return shapely.contains_xy(zone, path_m).sum() / parts


@pytest.mark.parametrize("kind", SETTINGS)
def test_a_uav_that_can_avoid_a_new_zone_never_enters_it(kind):
    clearances_m = []
    for seed in range(CASES):
        flight, zone = random_case(kind, seed, is_inside=False)
        best_m = max(
            (zone.distance(shapely.LineString(each)) for each in manoeuvres(kind, flight)), default=0
        )
        path_m = flown(kind, flight, zone)
        assert mission_of(kind).briefing.area.contains(path_m).all(), seed
        assert not zone.intersects(shapely.LineString(path_m[-20:])), seed
        if best_m > 1:
            assert not zone.intersects(shapely.LineString(path_m)), seed
            clearances_m.append(best_m)
    assert min(clearances_m) < 25, "some case must be too close for the usual margin"


@pytest.mark.parametrize("kind", SETTINGS)
def test_a_uav_caught_inside_leaves_by_the_shortest_safe_way(kind):
    for seed in range(CASES):
        flight, zone = random_case(kind, seed, is_inside=True)
        clear = [
            each
            for each in manoeuvres(kind, flight)
            if zone.distance(shapely.LineString(each[-72 if kind == "fixed-wing" else -2 :])) > 25
        ]
        path_m = flown(kind, flight, zone)
        assert mission_of(kind).briefing.area.contains(path_m).all(), seed
        assert not zone.intersects(shapely.LineString(path_m[-20:])), seed
        assert (
            seconds_inside(zone, path_m, 4)
            <= min((seconds_inside(zone, each, 2) for each in clear), default=math.inf) + 1
        ), seed
