"""The program of a robot's driver: `python -m coop_search.ros.drivers.rover`."""

from pkgutil import resolve_name

from coop_search.ros.process import run_process

if __name__ == "__main__":
    run_process(lambda ros_node: resolve_name("coop_search.ros.drivers.rover_node:RoverNode")(ros_node))
