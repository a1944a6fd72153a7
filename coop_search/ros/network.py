"""Which network a launch's nodes talk on. Uses the standard library alone, like launch_plan."""

import os
import socket
import sys
from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

from coop_search.core.errors import InputError
from coop_search.ros.launch_plan import LAUNCHER_PID

SPARE_DOMAINS = range(1, 100)
NETWORK_ALLOWED = "COOP_SEARCH_NETWORK"  # 1 in the environment of a node that may leave loopback
FAST_DDS = ("rmw_fastrtps_cpp", "rmw_fastrtps_dynamic_cpp")
PROFILES = {  # by the middleware's release; each rejects the other's profile
    "8.4": ("FASTRTPS_DEFAULT_PROFILES_FILE", "loopback.xml"),  # Jazzy
    "9.3": ("FASTDDS_DEFAULT_PROFILES_FILE", "loopback_fastdds3.xml"),  # Kilted
}
OPEN_NETWORK_ADVICE = (
    f"or, on a network that you trust, add --network ({NETWORK_ALLOWED}=1 for a node started alone)"
)
_claims: list[socket.socket] = []


def node_environment(network: bool, whole_graph: bool, namespace: str = "") -> dict[str, str]:
    """The variables to add for each node. Unless `network`, DDS stays on loopback."""
    environment = {LAUNCHER_PID: str(os.getpid()), "OPENBLAS_NUM_THREADS": "1"}
    environment |= {NETWORK_ALLOWED: "1"} if network else loopback_environment()
    if whole_graph:
        environment["ROS_DOMAIN_ID"] = str(_claim_domain(namespace, may_move=not network))
    return environment


def loopback_environment() -> dict[str, str]:
    """The variables that keep DDS on 127.0.0.1. Refuses a ROS for which we know of none."""
    middleware = os.environ.get("RMW_IMPLEMENTATION") or FAST_DDS[0]
    if middleware not in FAST_DDS:
        raise InputError(
            f"{middleware} cannot be kept on loopback; set RMW_IMPLEMENTATION={FAST_DDS[0]} "
            + OPEN_NETWORK_ADVICE
        )
    release = _release_of(middleware)
    if release not in PROFILES:
        raise InputError(
            f"{middleware} ({release}) is not known to stay on loopback; use that of Jazzy or Kilted "
            + OPEN_NETWORK_ADVICE
        )
    variable, profile = PROFILES[release]
    return {
        NETWORK_ALLOWED: "",
        "RMW_IMPLEMENTATION": middleware,
        "FASTRTPS_DEFAULT_PROFILES_FILE": "",  # Kilted reads this one too
        variable: str(files("coop_search.config") / profile),
        "SKIP_DEFAULT_XML_FILE": "1",  # a profile in the working folder would replace ours
        "FASTDDS_ENVIRONMENT_FILE": "",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",  # LOCALHOST would add a transport on 0.0.0.0
        "ROS_LOCALHOST_ONLY": "",
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": "",
        "ROS2_EASY_MODE": "",
    }


def _release_of(package: str) -> str:
    """Major and minor version of a ROS package. The ROS wheels are in the venv, and set no ROS_DISTRO."""
    for prefix in [*os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep), sys.prefix]:
        manifest = Path(prefix, "share", package, "package.xml")
        if manifest.is_file():
            return ElementTree.parse(manifest).findtext("version", "").rpartition(".")[0]
    return "not installed"


def _claim_domain(namespace: str, may_move: bool) -> int:
    """Missions that share domain and namespace would mix their messages. A claim ends with this process."""
    chosen = os.environ.get("ROS_DOMAIN_ID", "")
    if chosen and not chosen.isdigit():
        raise InputError(f"ROS_DOMAIN_ID cannot be {chosen!r}; use a number from 0 to 101")
    place = f"the namespace {namespace} of ROS domain" if namespace else "ROS domain"
    for domain in [int(chosen or 0), *(SPARE_DOMAINS if may_move and not chosen else ())]:
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0coop_search domain {domain}{namespace}")
        except OSError:
            claim.close()
            continue
        _claims.append(claim)
        if domain != int(chosen or 0):
            print(f"Another mission runs in {place} 0, so this one has ROS_DOMAIN_ID={domain}.", flush=True)
        return domain
    raise InputError(
        f"another mission runs in {place} {chosen or 0}; "
        "give this one another --namespace, or set ROS_DOMAIN_ID to another number"
    )
