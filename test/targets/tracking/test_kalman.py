import numpy as np
import pytest
from filterpy.common import Q_continuous_white_noise
from filterpy.kalman import KalmanFilter

from coop_search.targets.tracking.kalman import gated_likelihood, predict, process_noise, update


def test_the_filter_matches_filterpy():
    random = np.random.default_rng(0)
    oracle = KalmanFilter(dim_x=4, dim_z=2)
    oracle.x, oracle.P, oracle.H = np.zeros(4), 100 * np.eye(4), np.eye(2, 4)
    state, covariance = oracle.x.copy(), oracle.P.copy()
    for dt_s in random.uniform(0.1, 3, 30):
        root = random.normal(0, 5, (2, 2))
        noise_m2, position_m = root @ root.T + np.eye(2), state[:2] + random.normal(0, 5, 2)
        oracle.predict(
            F=np.eye(4) + dt_s * np.eye(4, k=2), Q=Q_continuous_white_noise(2, dt_s, 6.0, 2, False)
        )
        oracle.update(position_m, R=noise_m2)

        predict(state, covariance, dt_s, process_noise(dt_s, 6.0))
        distance = oracle.mahalanobis**2
        assert gated_likelihood(state, covariance, position_m, noise_m2, 1.01 * distance) == pytest.approx(
            oracle.likelihood
        )
        assert gated_likelihood(state, covariance, position_m, noise_m2, 0.99 * distance) == 0
        update(state, covariance, position_m, noise_m2)
        assert state == pytest.approx(oracle.x)
        assert covariance == pytest.approx(oracle.P)
