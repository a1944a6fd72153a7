"""The pure Python library and command line. CMakeLists.txt builds the ROS 2 package."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["coop_search*"]), "coop_search.config", "coop_search.rviz"],
    package_dir={"coop_search.config": "config", "coop_search.rviz": "rviz"},
    package_data={"": ["*"]},
    include_package_data=False,
)
