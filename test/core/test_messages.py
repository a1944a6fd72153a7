import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from coop_search.core.messages import Battery, Header, Odometry
from coop_search.flying.messages import Plan
from coop_search.models.messages import Scan
from coop_search.targets.messages import Plans

HEADER = Header(0.0, "uav_0", 0)


def test_odometry_follows_rep_103():
    for yaw, pitch, roll in np.random.default_rng(0).uniform((-3, -0.5, -1), (3, 0.5, 1), (20, 3)):
        turn = Rotation.from_euler("ZYX", (yaw, pitch, roll))
        state = Odometry(HEADER, (0, 0, 0), tuple(turn.as_quat()), (30.0, 2.0, -1.0))
        assert (state.heading_rad, state.bank_rad) == pytest.approx((yaw, roll))
        assert state.ground_velocity_mps == pytest.approx(turn.apply((30, 2, -1))[:2])
        level = Odometry.level(HEADER, (0, 0, 0), yaw, roll, (3.0, 4.0))
        assert (level.heading_rad, level.bank_rad, *level.ground_velocity_mps) == pytest.approx(
            (yaw, roll, 3, 4)
        )


@pytest.mark.parametrize(
    "message",
    [
        Odometry(HEADER, (np.nan, 0, 0), (0, 0, 0, 1), (0, 0, 0)),
        Odometry(HEADER, (0, 0, 0), (0, 0, 0, 0), (0, 0, 0)),
        Odometry(HEADER, (0, 0, 0), (0, 0, 0, 1), (np.inf, 0, 0)),
        Battery(HEADER, np.nan),
        Scan(HEADER, np.ones(2), np.ones(3)),
        Plans(HEADER, (Plan("uav_0", 3.0, np.array([np.nan]), np.zeros((1, 2))),)),
        Plans(HEADER, (Plan("uav_0", 0.0, np.zeros(1), np.zeros((1, 2))),)),
    ],
)
def test_unusable_messages_are_unsound(message):
    assert not message.is_sound()
