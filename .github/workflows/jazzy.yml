name: ROS 2 Jazzy

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container: ros:jazzy-ros-base
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install the ROS dependencies
        run: |
          apt-get update
          apt-get upgrade -y
          apt-get install -y python3-venv python3-coverage python3-pandas  # as on a desktop
          rosdep update --rosdistro jazzy
          rosdep install --from-paths . --ignore-src -y
      - name: Lint, build and test
        # Without CI set, the tests that need a browser or the real data skip.
        run: |
          source /opt/ros/jazzy/setup.bash
          env -u CI make test

  lowest:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: env -u CI make lowest

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: docker build -t coop_search .
      - run: docker run --rm coop_search ros2 launch coop_search chatsworth.launch.py speed:=max
