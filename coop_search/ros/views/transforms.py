"""The vehicles in TF."""

from geometry_msgs.msg import TransformStamped
from rclpy.node import Node as RosNode

from coop_search.formats.ros_encoding import MAP_FRAME, body_frame
from coop_search.jobs.recorder import Recorder
from coop_search.ros.qos import latched
from coop_search.ros.timebase import Timebase, steady_timer
from coop_search.ros.views.page import Page

PERIOD_S = 0.2
AREA_FRAME = "search_area"


def publish_transforms(ros_node: RosNode, recorder: Recorder, timebase: Timebase) -> None:
    """The area's frame tells RViz of `map` before any vehicle has reported."""
    from tf2_msgs.msg import TFMessage

    area = TransformStamped(child_frame_id=AREA_FRAME)
    area.header.frame_id = MAP_FRAME
    area.transform.translation.x, area.transform.translation.y = Page.of(recorder.scene).centre_m.tolist()
    ros_node.create_publisher(TFMessage, "tf_static", latched()).publish(TFMessage(transforms=[area]))
    publisher = ros_node.create_publisher(TFMessage, "tf", 100)

    def publish() -> None:
        if publisher.get_subscription_count():
            publisher.publish(TFMessage(transforms=vehicle_transforms(recorder, timebase)))

    steady_timer(ros_node, PERIOD_S, publish)


def vehicle_transforms(recorder: Recorder, timebase: Timebase) -> list[TransformStamped]:
    """A real robot's base_link already has a parent, its `odom`. So its report gets a frame of its own."""
    transforms = []
    for name, state in recorder.states.items():
        each = TransformStamped(child_frame_id=body_frame(name) if recorder.simulated else f"{name}/reported")
        each.header.frame_id, each.header.stamp = MAP_FRAME, timebase.stamp(state.header.stamp_s)
        shift, turn = each.transform.translation, each.transform.rotation
        shift.x, shift.y, shift.z = state.position_m
        turn.x, turn.y, turn.z, turn.w = state.orientation
        transforms.append(each)
    return transforms
