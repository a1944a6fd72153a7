"""Settings of the driver for wheeled robots."""

from pydantic import Field

from coop_search.core.settings import Settings


class RoverSettings(Settings):
    """Where one robot's own topics are, and how to read them."""

    namespace: str | None = Field(
        None, description="Where the robot's own topics are; by default /robot_0/base, and so on"
    )
    odometry_topic: str = Field("odom", description="The robot's nav_msgs/Odometry")
    illuminance_topic: str = Field("illuminance", description="Its sensor_msgs/Illuminance")
    sensor_topic: str | None = Field(
        None,
        description="Topic of its readings; by default illuminance_topic, counts or rssi, depending on "
        "the field",
    )
    pose_topic: str | None = Field(
        None,
        min_length=1,
        description="Topic of AMCL's pose, usually amcl_pose; it corrects the odometry, so the robot "
        "needs no start",
    )
    goal_topic: str | None = Field(
        None, min_length=1, description="Topic of Nav2's goals, usually goal_pose; Nav2 then drives the robot"
    )
    goal_tolerance_m: float = Field(0.25, ge=0, le=2, description="The xy_goal_tolerance of its Nav2")
    battery_topic: str = Field("battery_state", description="Its sensor_msgs/BatteryState, if it has one")
    command_topic: str = Field("cmd_vel", description="Where it takes a Twist or a TwistStamped")
    heading_deg: float = Field(0.0, description="Heading at its start, anticlockwise from east")
    localised: bool = Field(False, description="Its odometry is in the area's frame, so it needs no start")
    area_frame: str = Field(
        "map",
        min_length=1,
        description="The frame_id of its pose and goals, and of its odometry if it is localised",
    )
    battery_in_percent: bool = Field(
        False,
        description="It reports its charge from 0 to 100; this is also assumed after any value over 1.1",
    )
