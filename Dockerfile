# coop_search on official ROS 2 Jazzy.
#   docker build -t coop_search .
#   docker run --rm -v "$PWD/results:/results" coop_search
FROM ros:jazzy-ros-base
SHELL ["/bin/bash", "-c"]

WORKDIR /workspace
COPY package.xml src/coop_search/
RUN apt-get update && apt-get upgrade -y \
    && apt-get install -y --no-install-recommends python3-venv \
    && rosdep update --rosdistro jazzy \
    && rosdep install --from-paths src --ignore-src -y \
    && rm -rf /var/lib/apt/lists/*

# The venv sees ROS's Python packages, and holds the libraries that are newer than Ubuntu's.
ENV VIRTUAL_ENV=/opt/venv PATH=/opt/venv/bin:$PATH
COPY . src/coop_search/
RUN python3 -m venv --system-site-packages $VIRTUAL_ENV \
    && pip install --no-cache-dir --constraint src/coop_search/requirements/run.txt "./src/coop_search[mavlink]" \
    && source /opt/ros/jazzy/setup.bash \
    && colcon build --merge-install

WORKDIR /
ENTRYPOINT ["/bin/bash", "-c", "source /workspace/install/setup.bash && exec \"$@\"", "--"]
CMD ["ros2", "launch", "coop_search", "chatsworth.launch.py"]
