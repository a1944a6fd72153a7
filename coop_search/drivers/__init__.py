"""The vehicles' side of the graph, without ROS: the contract, aircraft, cameras and wheeled robots."""
