import numpy as np
import pytest

from coop_search.drivers.freshness import RemoteClock


def test_stamps_come_out_in_order_and_free_of_jitter_and_drift():
    random, clock = np.random.default_rng(0), RemoteClock()
    sent_s = np.repeat(np.arange(0, 200, 0.1), 2)  # everything comes twice
    arrivals_s = sent_s + random.exponential(0.15, len(sent_s))
    pairs = [
        (sent_s[i], clock.local_s(7 + 0.9999 * sent_s[i], arrivals_s[i])) for i in np.argsort(arrivals_s)
    ]
    true_s, stamps_s = np.array([pair for pair in pairs if pair[1] is not None]).T
    assert len(true_s) > 1500
    assert (np.diff(true_s) > 0).all()
    assert (np.diff(stamps_s) > 0).all()
    assert np.abs(stamps_s - true_s)[100:].max() < 0.02


def test_a_backlog_and_a_frozen_clock_are_stale_but_a_reboot_is_followed():
    clock = RemoteClock()
    assert clock.local_s(500.0, 10.0) == 10.0
    assert clock.local_s(500.1, 13.0) is None
    assert clock.local_s(500.1, 30.0) is None
    assert clock.local_s(3.0, 31.0) == pytest.approx(31.0)
