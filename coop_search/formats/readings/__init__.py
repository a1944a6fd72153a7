"""Readings that were taken earlier, from a table or a rosbag2."""
