"""A ROS node that answers one question about a running graph, as JSON."""

import json
import math
import sys
import time

import rclpy
from coop_search.msg import Maps, Plan, Plans
from coop_search.srv import GiveOrder, SetSpeed
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Point, PointStamped, Pose, PoseStamped
from nav_msgs.msg import Odometry
from rclpy.parameter_client import AsyncParameterClient
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Header
from std_srvs.srv import Trigger
from visualization_msgs.msg import InteractiveMarkerFeedback as Feedback
from visualization_msgs.msg import MarkerArray
from visualization_msgs.srv import GetInteractiveMarkers

from coop_search.ros.qos import latched


def listen(kind, topic, enough=bool, qos=100):
    heard = []
    subscription = node.create_subscription(kind, topic, heard.append, qos)
    while not enough(heard):
        rclpy.spin_once(node, timeout_sec=0.1)
    node.destroy_subscription(subscription)
    return heard


def answer(future):
    rclpy.spin_until_future_complete(node, future)
    return future.result()


def views(*topics):
    found = {}
    for topic in topics:
        while not (publishers := node.get_publishers_info_by_topic(topic)):
            time.sleep(0.1)
        qos = publishers[0].qos_profile
        message = listen(MarkerArray, topic, qos=latched())[-1]
        found[topic] = {
            "type": publishers[0].topic_type,
            "qos": [qos.reliability.name, qos.durability.name],
            "frames": sorted({part.header.frame_id for part in message.markers}),
        }
    return found


def parameter(owner, name):
    client = AsyncParameterClient(node, owner)
    client.wait_for_services()
    value, description = answer(client.get_parameters([name])), answer(client.describe_parameters([name]))
    return value.values[0].double_value, description.descriptors[0].description


def call(service):
    client = node.create_client(Trigger, service)
    client.wait_for_service()
    return answer(client.call_async(Trigger.Request())).success


def set_speed(speed):
    client = node.create_client(SetSpeed, "set_speed")
    client.wait_for_service()
    return answer(client.call_async(SetSpeed.Request(speed=float(speed)))).message


def names_outside(namespace):
    """The topics and services of the nodes in the namespace that are not in it themselves."""
    listen(DiagnosticArray, "diagnostics", lambda heard: len(heard) > 10)  # meanwhile, all are discovered
    finders = [
        getattr(node, f"get_{kind}_names_and_types_by_node")
        for kind in ("publisher", "subscriber", "service")
    ]
    owners = [each for each in node.get_node_names_and_namespaces() if each[1].startswith(namespace)]
    names = {name for owner in owners for find in finders for name, _ in find(*owner)}
    return sorted(name for name in names if not name.startswith(namespace))


def silent_for(topic, seconds):
    """Of a clock that has a publisher."""
    while not node.count_publishers(topic):
        time.sleep(0.1)
    until_s = time.monotonic() + seconds
    return not listen(Clock, topic, lambda heard: heard or time.monotonic() > until_s, latched())


def await_state(name, *states):
    def reported(heard):
        return any(
            status.name == name and status.message in states for each in heard for status in each.status
        )

    return bool(listen(DiagnosticArray, "diagnostics", reported))


def next_stamp_s(vehicle):
    """The newest of the odometry that is kept for late readers, or that comes within a second of it."""
    until_s = []

    def settled(heard):
        until_s.extend([time.monotonic() + 1] * bool(heard))
        return until_s and time.monotonic() > until_s[0]

    stamp = listen(Odometry, f"{vehicle}/odom", settled, latched(100))[-1].header.stamp
    return stamp.sec + stamp.nanosec / 1e9


def next_density():
    return list(listen(Maps, "maps")[-1].density)


def send_nonsense():
    """Plans that a faulty planner might send: one not finite, and one stamped an hour ahead."""
    publisher = node.create_publisher(Plans, "plans", 10)
    for _ in range(10):
        for bank_rad, ahead_s in ((math.nan, 0), (0.5, 3600)):
            plans = Plans(plans=[Plan(vehicle="uav_0", step_s=1e4, commands=[bank_rad], blind=True)])
            plans.header.stamp.sec = int(time.time()) + ahead_s
            publisher.publish(plans)
        time.sleep(0.2)


def in_turn(*questions):
    """Several, from one process."""
    return [globals()[name](*arguments) for name, *arguments in questions]


def order(fields):
    client = node.create_client(GiveOrder, "order")
    client.wait_for_service()
    reply = answer(client.call_async(GiveOrder.Request(**fields)))
    return reply.success, reply.message


def order_until_accepted(fields):
    while not (reply := order(fields))[0]:
        time.sleep(0.5)
    return reply


def send(topic, message):
    publisher = node.create_publisher(type(message), topic, 10)
    while not publisher.get_subscription_count():
        time.sleep(0.05)
    publisher.publish(message)
    publisher.wait_for_all_acked()


def widget(start):
    """The first whose name starts so, as RViz would get it."""
    client = node.create_client(GetInteractiveMarkers, "operator/get_interactive_markers")
    client.wait_for_service()
    while True:
        for marker in answer(client.call_async(GetInteractiveMarkers.Request())).markers:
            if marker.name.startswith(start):
                return marker
        time.sleep(0.05)


def click(start, *titles):
    """On a button, or along a path through a menu."""
    marker, entry = widget(start), 0
    for title in titles:
        (entry,) = (each.id for each in marker.menu_entries if (each.parent_id, each.title) == (entry, title))
    event = Feedback.MENU_SELECT if titles else Feedback.BUTTON_CLICK
    send("operator/feedback", Feedback(marker_name=marker.name, event_type=event, menu_entry_id=entry))


def publish_point(x_m, y_m, frame="map"):
    message = PointStamped(header=Header(frame_id=frame), point=Point(x=float(x_m), y=float(y_m)))
    send("operator/point", message)


def goal_pose(x_m, y_m):
    pose = Pose(position=Point(x=float(x_m), y=float(y_m)))
    send("operator/look_at", PoseStamped(header=Header(frame_id="map"), pose=pose))


def await_text(topic, text):
    def is_shown(heard):
        return heard and text in " ".join(" ".join(each.text.split()) for each in heard[-1].markers)

    return bool(listen(MarkerArray, topic, is_shown, latched()))


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("probe", namespace=sys.argv[3])
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
    rclpy.shutdown()
