import math

import numpy as np
import pytest
import shapely
from pyproj import Geod, Proj
from scipy.spatial.transform import Rotation

mavlink = pytest.importorskip("pymavlink.dialects.v20.ardupilotmega")

from coop_search.drivers.mavlink.datum import Datum  # noqa: E402
from coop_search.drivers.mavlink.telemetry import Telemetry  # noqa: E402
from coop_search.models.site.area import Area  # noqa: E402
from coop_search.models.site.settings import Origin  # noqa: E402
from coop_search.models.site.site import Site  # noqa: E402

ORIGIN = Origin(latitude_deg=60.0, longitude_deg=11.9)
NED_TO_ENU = np.array([[0, 1, 0], [1, 0, 0], [0, 0, -1]])


def telemetry_at(origin):
    site = Site(Area(shapely.box(-500, -500, 500, 500)))
    return Telemetry("uav_0", origin, Datum(site, site.area, origin))


def locate(origin, degrees, angles=(0.0, 0.0, 0.0), velocity_cmps=(0, 0, 0)):
    telemetry = telemetry_at(origin)
    telemetry.hear(mavlink.MAVLink_attitude_message(5000, *angles, 0, 0, 0), 100.0)
    longitude, latitude = (round(each * 1e7) for each in degrees)
    position = mavlink.MAVLink_global_position_int_message(
        5000, latitude, longitude, 0, 80_000, *velocity_cmps, 0
    )
    return telemetry.hear(position, 100.0)


def test_north_east_down_becomes_east_north_up():
    random = np.random.default_rng(0)
    for _ in range(50):
        angles, velocity_cmps = random.uniform(-1, 1, 3) * (1, 1, 3), random.integers(-3000, 3000, 3)
        bearing, range_m = random.uniform(0, math.tau), random.uniform(0, 300)
        degrees = Geod(ellps="WGS84").fwd(11.9, 60.0, math.degrees(bearing), range_m)[:2]
        (state,) = locate(ORIGIN, degrees, angles, velocity_cmps)
        body_to_map = NED_TO_ENU @ Rotation.from_euler("ZYX", angles[::-1]).as_matrix() @ np.diag([1, -1, -1])
        assert state.position_m == pytest.approx(
            (range_m * math.sin(bearing), range_m * math.cos(bearing), 80), abs=0.02
        )
        np.testing.assert_allclose(Rotation.from_quat(state.orientation).as_matrix(), body_to_map, atol=1e-3)
        np.testing.assert_allclose(
            body_to_map @ state.velocity_mps, NED_TO_ENU @ velocity_cmps / 100, atol=1e-6
        )


def test_headings_follow_the_maps_north_where_it_is_not_true_north():
    (state,) = locate(ORIGIN.model_copy(update={"projection": "EPSG:32632"}), (11.9, 60.0))
    convergence_deg = Proj("EPSG:32632").get_factors(11.9, 60.0).meridian_convergence
    assert convergence_deg > 2
    assert math.degrees(state.heading_rad) == pytest.approx(90 + convergence_deg, abs=0.01)


@pytest.mark.parametrize(
    ("degrees", "roll"), [((0, 0), 0.0), ((60.0, 11.9), 0.0), ((11.9, 200), 0.0), ((11.9, 60.0), math.nan)]
)
def test_no_fix_a_far_place_or_a_bad_attitude_gives_no_odometry(degrees, roll):
    assert locate(ORIGIN, degrees, (roll, 0.0, 0.0)) == []


@pytest.mark.parametrize(("percent", "charges"), [(-1, []), (15, [0.15])])
def test_an_unknown_charge_is_not_an_empty_battery(percent, charges):
    status = mavlink.MAVLink_sys_status_message(0, 0, 0, 0, 0, 0, percent, 0, 0, 0, 0, 0, 0)
    assert [battery.charge for battery in telemetry_at(ORIGIN).hear(status, 0.0)] == charges
