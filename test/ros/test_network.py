"""Loopback fails closed. No test here lets a socket near a real interface."""

import os
import shutil
import subprocess
import sys
from importlib.resources import files

import pytest

from coop_search.core.errors import InputError
from coop_search.ros.launch_plan import FAILED_AT_START
from coop_search.ros.network import NETWORK_ALLOWED, loopback_environment, node_environment

ISOLATED = ("unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh")
LIST_SOCKETS = """
import psutil
from coop_search.ros.startup import start_node
node = start_node("alone")
print(*{each.laddr.ip for each in psutil.Process().net_connections()})
"""
WITH_ANOTHER_PROFILE = """
import os
from coop_search.ros import process, startup
ours = startup.loopback_environment()
startup.loopback_environment = lambda: ours | {name: "other.xml" for name in ours if "PROFILES" in name}
process.run_process(lambda node: os._exit(0))
"""


@pytest.fixture
def isolated(tmp_path):
    """Runs Python in a network namespace that has only loopback."""
    pytest.importorskip("rclpy")
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("no network namespace can be made here")

    def run(program, **variables):
        command = [*ISOLATED, sys.executable, "-c", program]
        environment = os.environ | {NETWORK_ALLOWED: ""} | variables
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60
        )

    return run


def profile(name):
    return (files("coop_search.config") / name).read_text()


@pytest.fixture
def use_middleware(tmp_path, monkeypatch):
    """Puts the manifest of a middleware first on ROS's path, and selects it."""

    def select(middleware, version):
        folder = tmp_path / "share" / middleware
        folder.mkdir(parents=True)
        (folder / "package.xml").write_text(f"<package><version>{version}</version></package>")
        monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
        monkeypatch.setenv("RMW_IMPLEMENTATION", middleware)

    return select


@pytest.mark.parametrize(
    ("middleware", "version"),
    [("rmw_cyclonedds_cpp", "8.4.0"), ("rmw_zenoh_cpp", "0.2.5"), ("rmw_fastrtps_cpp", "9.4.1")],
)
def test_a_ros_that_we_cannot_confine_needs_the_network_allowed(use_middleware, middleware, version):
    use_middleware(middleware, version)
    with pytest.raises(InputError, match=f"{middleware}.*--network"):
        node_environment(network=False, whole_graph=False)
    allowed = node_environment(network=True, whole_graph=False)
    assert (allowed[NETWORK_ALLOWED], "RMW_IMPLEMENTATION" in allowed) == ("1", False)


def test_a_launch_without_the_switch_overrules_the_shell(use_middleware, monkeypatch):
    use_middleware("rmw_fastrtps_cpp", "8.4.3")
    monkeypatch.setenv(NETWORK_ALLOWED, "1")
    assert node_environment(network=False, whole_graph=False)[NETWORK_ALLOWED] == ""


def test_the_two_profiles_differ_only_in_the_renamed_element():
    newer = profile("loopback.xml").replace("heartbeatPeriod", "heartbeat_period")
    assert profile("loopback_fastdds3.xml") == newer.replace("2 (Jazzy)", "3 (Kilted)")


def test_kilted_gets_only_its_own_profile(use_middleware):
    use_middleware("rmw_fastrtps_cpp", "9.3.3")
    environment = loopback_environment()
    assert environment["FASTDDS_DEFAULT_PROFILES_FILE"].endswith("loopback_fastdds3.xml")
    assert not environment["FASTRTPS_DEFAULT_PROFILES_FILE"]


def test_a_node_started_alone_stays_on_loopback_whatever_lies_around(isolated, tmp_path):
    wide = '<participant profile_name="wide" is_default_profile="true"><rtps/></participant>'
    for name in ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml"):
        (tmp_path / name).write_text(f"<profiles>{wide}</profiles>")
    assert isolated(LIST_SOCKETS, ROS_AUTOMATIC_DISCOVERY_RANGE="SUBNET").stdout == "127.0.0.1\n"
    assert "0.0.0.0" in isolated(LIST_SOCKETS, **{NETWORK_ALLOWED: "1"}).stdout


def test_a_node_whose_profile_is_rejected_refuses_to_run(isolated, tmp_path):
    (tmp_path / "other.xml").write_text(profile("loopback.xml").replace("heartbeatPeriod", "renamed_again"))
    node = isolated(WITH_ANOTHER_PROFILE)
    assert (node.returncode, "ignored our loopback profile" in node.stderr) == (FAILED_AT_START, True)
