"""The pure Python library and command line. CMakeLists.txt builds the ROS 2 package."""

from setuptools import find_packages, setup

# Folders where ROS expects them, which the library reads too.
SHARED = {"coop_search.config": "config", "coop_search.definitions": "msg", "coop_search.rviz": "rviz"}

setup(
    packages=[*find_packages(include=["coop_search*"]), *SHARED],
    package_dir=SHARED,
    package_data={"": ["*", "maps/*"]},
    include_package_data=False,
)
