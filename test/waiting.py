"""Waits for what another process does."""

import time


def wait_until(condition, seconds=120):
    deadline_s = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline_s, "waited in vain"
        time.sleep(0.05)
