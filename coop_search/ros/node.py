"""The program of every node of the graph: `python -m coop_search.ros.node`."""

from coop_search.ros.process import run_process

if __name__ == "__main__":
    from pkgutil import resolve_name

    run_process(lambda ros_node: resolve_name("coop_search.ros.shared_process:host_components")(ros_node))
