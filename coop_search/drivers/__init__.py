"""The vehicles' side of the graph, without ROS: the contract, MAVLink aircraft and wheeled robots."""
