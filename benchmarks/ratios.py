"""What a crowd of targets and a narrow sensor cost, as ratios of processor time on one core.

python -m benchmarks.ratios   exits with status 1 if a ratio is over its limit.
"""

import sys
import tempfile
from functools import partial

import numpy as np

from benchmarks.earlier_commit import cost_of
from benchmarks.timing import cpu_seconds
from coop_search.engine.graph import Channel
from coop_search.jobs.loading import open_mission
from coop_search.targets.messages import Detections
from coop_search.targets.strategies import STRATEGIES
from coop_search.targets.tracking.tracker import Tracker

CROWDS = ((1000, 4000), (2500, 10_000))
CROWD_LIMIT = 6
NARROW = {"sensor.radius_m": 15}
NARROW_LIMIT = 3
REPEATS = 3


def camp_mission(targets):
    """One camp of the default radius, so four times the targets are four times as dense. Both UAVs see it."""
    camp = {"world.camps.count": 1, "world.camps.targets": targets}
    return open_mission("sparse", camp | {"area.size_m": 1200, "duration_s": 10})


def tracker_seconds(mission):
    (host, _), scans = mission.start(), []
    host.tap(Channel(Detections), scans)
    list(host.steps())

    def track():
        tracker = Tracker(mission.briefing.tracker)
        for scan in scans:
            if scan.header.source == "uav_0":
                tracker.absorb(scan)
                tracker.report(np.array([scan.footprint]), 0)

    return cpu_seconds(track, REPEATS)


def mission_seconds(strategy, settings):
    return cpu_seconds(lambda: open_mission("chatsworth", {"strategy": strategy} | settings).run(), REPEATS)


def command_seconds(settings):
    options = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    command = [sys.executable, "-m", "coop_search", "run", "chatsworth", *options]
    with tempfile.TemporaryDirectory() as folder:
        return cost_of(command, folder, None).processor_s


def ratios():
    """What is compared, its two times, and the limit of their ratio if it has one."""
    for few, many in CROWDS:
        missions, crowds = [camp_mission(few), camp_mission(many)], f"{few:,} and {many:,} targets"
        yield f"tracker, {crowds}", *map(tracker_seconds, missions), CROWD_LIMIT
        yield f"mission, {crowds}", *(cpu_seconds(each.run, REPEATS) for each in missions), CROWD_LIMIT
    for strategy in STRATEGIES:
        times_s = map(partial(mission_seconds, strategy), ({}, NARROW))
        yield f"{strategy}, 650 m and 15 m", *times_s, NARROW_LIMIT
    yield "the command, 650 m and 15 m", *map(command_seconds, ({}, NARROW)), None


if __name__ == "__main__":
    failed = False
    for name, first_s, second_s, limit in ratios():
        over = limit is not None and second_s > limit * first_s
        verdict = f", over the limit of {limit}" if over else ""
        print(
            f"{name}: {first_s:.2f} s and {second_s:.2f} s, {second_s / first_s:.1f} times{verdict}",
            flush=True,
        )
        failed |= over
    sys.exit(failed)
