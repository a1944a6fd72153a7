"""The share of a core that drawing for RViz takes, at real time.

scripts/with-ros python -m benchmarks.drawing

Another process subscribes to what RViz shows at first. The share is all this process's CPU time but the
mission's own, so it includes serialising and sending.
"""

import time
from array import array
from multiprocessing import get_context

import numpy as np

from coop_search.jobs.loading import open_mission
from coop_search.ros.startup import start_node
from coop_search.ros.timebase import Timebase
from coop_search.ros.views.configuration import PANELS

UAVS, WARM_STEPS, STEPS = 16, 10, 20
# Cells along a side, targets, and hours already flown
CASES = ((100, 1900, 0), (100, 1900, 10), (1000, 1900, 0))


def watch(topics):
    ros_node = start_node("watcher", [])
    import rclpy
    from visualization_msgs.msg import MarkerArray

    from coop_search.ros.qos import latched

    for topic in topics:
        ros_node.create_subscription(MarkerArray, f"view/{topic}", lambda _: None, latched(), raw=True)
    rclpy.spin(ros_node)


def started(cells, targets, hours):
    """A mission under way. Its earlier hours are made up, as wandering flights."""
    camps = {"count": 100, "targets": targets // 100, "separation_m": 0}
    settings = {
        "team.count": UAVS,
        "area.size_m": 10_000,
        "grid.cell_m": 10_000 / cells,
        "world.camps": camps,
    }
    host, recorder = open_mission(
        "sparse", settings | {"sensor.radius_m": 1300, "strategy": "lawnmower"}
    ).start()
    times_s, random = np.arange(-3600.0 * hours, 0), np.random.default_rng(0)
    for name in recorder.poses():
        x_m, y_m = 4000 * np.sin(random.uniform(0.002, 0.008, (2, 1)) * times_s)
        recorder._poses[name] += array("d", np.column_stack([times_s, x_m, y_m, 0 * x_m]).tobytes())
    return host, recorder


def measure(case):
    ros_node = start_node("recorder", [])
    import rclpy

    from coop_search.ros.views.publisher import ViewPublisher

    host, recorder = started(*case)
    view, steps = ViewPublisher(ros_node, recorder, Timebase()), host.steps()
    shown = {layer.view_topic for layer in recorder.scene.layers if layer.shown} | {*PANELS}
    watcher = get_context("spawn").Process(target=watch, args=(shown,), daemon=True)
    watcher.start()
    rows = []
    while len(rows) < WARM_STEPS + STEPS:
        next(steps)
        began_s, cpu_s = time.monotonic(), time.process_time()
        while (left_s := began_s + 1 - time.monotonic()) > 0:
            rclpy.spin_once(ros_node, timeout_sec=left_s)
        is_fresh = all(view.topics[name].drawn_s > began_s for name in ("vehicles", "tracks"))
        rows.append((time.process_time() - cpu_s, len(recorder.track_states()), is_fresh))
    watcher.terminate()
    ros_node.destroy_node()
    rclpy.shutdown()
    return *np.mean(rows[WARM_STEPS:], axis=0), sum(topic.cost_s for topic in view.topics.values())


if __name__ == "__main__":
    print("| Cells | Hours flown | Tracks | Share of a core | One whole picture | Steps drawn |")
    print("|---|---|---|---|---|---|")
    for cells, targets, hours in CASES:
        share, tracks, fresh, picture_s = measure((cells, targets, hours))
        print(
            f"| {cells**2:,} | {hours} | {tracks:,.0f} | "
            f"{share:.1%} | {1000 * picture_s:.0f} ms | {fresh:.0%} |",
            flush=True,
        )
