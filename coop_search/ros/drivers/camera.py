"""The program of a camera's driver: `python -m coop_search.ros.drivers.camera`."""

from pkgutil import resolve_name

from coop_search.ros.process import run_process

if __name__ == "__main__":
    run_process(lambda ros_node: resolve_name("coop_search.ros.drivers.camera_node:CameraNode")(ros_node))
