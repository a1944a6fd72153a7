"""The building mission. `ros2 launch coop_search building.launch.py -s` lists the arguments."""

from coop_search.ros.launch_file import launch_description


def generate_launch_description():
    return launch_description("building")
