"""What the recorder's node does besides recording: show the mission, take orders, and save the results."""

import time
from importlib import import_module
from pathlib import Path
from typing import Any

from rclpy.node import Node as RosNode

from coop_search.formats.output import Output, lock_for_writer
from coop_search.jobs.recorder import Recorder
from coop_search.ros.launch_plan import find_backend
from coop_search.ros.operator.console import Console
from coop_search.ros.operator.controls import RvizControls
from coop_search.ros.operator.drivers import follow_drivers
from coop_search.ros.operator.orders import LiveOrders, offer_orders
from coop_search.ros.pace import Pace
from coop_search.ros.parameters import LaunchParameters
from coop_search.ros.timebase import Timebase, steady_timer
from coop_search.ros.views.publisher import ViewPublisher
from coop_search.study.run_output import describe_output, is_complete, save_checkpoint, save_run

CHECKPOINT_S = 5.0


class RecorderServices:
    """It writes to the folder that its launcher has claimed."""

    def __init__(
        self, ros_node: RosNode, recorder: Any, launch: LaunchParameters, timebase: Timebase, pace: Pace
    ) -> None:
        folder, backend = Path(launch.out), find_backend(launch.backend)
        self._recorder: Recorder = recorder
        self._lock, self._output = lock_for_writer(folder), Output.read(folder)
        self._timebase, self._pace, self._built_ns = timebase, pace, time.time_ns()
        self._handback_s = 0.0 if backend.simulated else self._recorder.scenario.failsafe.handback_s
        self._completed_s: float | None = None
        self._output.ledger.discard_drafts()
        self._saved = is_complete(self._output)  # by a recorder that has died since
        for module in ("polars", "coop_search.study.drawing.picture"):
            import_module(module)  # now, so that a stop has time to write the results
        self._view = ViewPublisher(ros_node, self._recorder, timebase)
        self._console = Console(self._recorder)
        orders = LiveOrders(self._recorder.desk, (lambda: None) if backend.lockstep else self._checkpoint)
        offer_orders(ros_node, orders)
        RvizControls(ros_node, self._recorder, pace, orders)
        if launch.record and not self._saved:
            from coop_search.formats.bag import Bag

            self._recorder.bag = Bag(self._output.ledger, timebase.ros_time_ns)
        if not backend.lockstep:
            self._recorder.resume(self._output.folder)
            follow_drivers(ros_node, self._recorder.watch)
            steady_timer(ros_node, CHECKPOINT_S, self._checkpoint)

    @property
    def has_results(self) -> bool:
        return self._recorder.has_poses and self._recorder.first_step_s is not None

    def keep_up(self) -> None:
        """Call this between ROS callbacks, and before each task on the wall clock."""
        self._recorder.restarted = 0 < self._timebase.start_ns < self._built_ns
        self._console.print_news()
        if self._recorder.bag:
            self._recorder.bag.checkpoint_if_due()

    def is_over(self) -> bool:
        """The results are written at once, but real vehicles are held a little longer for their pilots."""
        if self._completed_s is None and self._recorder.complete:
            self.save()
            self._completed_s = time.monotonic()
        self._pace.is_over = (
            self._completed_s is not None and time.monotonic() >= self._completed_s + self._handback_s
        )
        return self._pace.is_over

    def save(self) -> None:
        if self.has_results and not self._saved:
            self._saved = True
            save_run(self._recorder, self._output)
            print(describe_output(self._output), flush=True)
            self._view.show_all()

    def _checkpoint(self) -> None:
        if self.has_results and not self._saved:
            save_checkpoint(self._recorder, self._output)
