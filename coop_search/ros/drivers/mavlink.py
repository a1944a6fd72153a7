"""The program of a UAV's driver: `python -m coop_search.ros.drivers.mavlink`."""

from pkgutil import resolve_name

from coop_search.ros.process import run_process

if __name__ == "__main__":
    run_process(lambda ros_node: resolve_name("coop_search.ros.drivers.mavlink_node:MavlinkNode")(ros_node))
