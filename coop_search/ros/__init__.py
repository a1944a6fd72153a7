"""The ROS 2 host: nodes, message conversion and RViz views."""
