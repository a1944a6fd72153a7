"""Which network a launch's nodes talk on. Uses the standard library alone, like launch_plan."""

import os
import socket
from importlib.resources import files

from coop_search.core.errors import InputError
from coop_search.ros.launch_plan import LAUNCHER_PID

SPARE_DOMAINS = range(1, 100)
_claims: list[socket.socket] = []


def node_environment(network: bool, whole_graph: bool) -> dict[str, str]:
    """The variables to add for each node. Unless `network`, DDS stays on loopback."""
    environment = {LAUNCHER_PID: str(os.getpid()), "OPENBLAS_NUM_THREADS": "1"}
    if whole_graph:
        environment["ROS_DOMAIN_ID"] = str(_claim_domain(may_move=not network))
    if network:
        return environment
    if "fastrtps" not in os.environ.get("RMW_IMPLEMENTATION", "fastrtps"):
        return environment | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": ""}
    return environment | {
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(files("coop_search.config") / "loopback.xml"),
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",  # LOCALHOST would add a transport on 0.0.0.0
        "ROS_LOCALHOST_ONLY": "",
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": "",
    }


def _claim_domain(may_move: bool) -> int:
    """Two missions in one domain would take each other's messages. A claim ends with this process."""
    chosen = os.environ.get("ROS_DOMAIN_ID", "")
    if chosen and not chosen.isdigit():
        raise InputError(f"ROS_DOMAIN_ID cannot be {chosen!r}; use a number from 0 to 101")
    for domain in [int(chosen or 0), *(SPARE_DOMAINS if may_move and not chosen else ())]:
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0coop_search domain {domain}")
        except OSError:
            claim.close()
            continue
        _claims.append(claim)
        if domain != int(chosen or 0):
            print(
                f"Another mission runs in ROS domain 0, so this one has ROS_DOMAIN_ID={domain}.", flush=True
            )
        return domain
    raise InputError(f"another mission runs in ROS domain {chosen or 0}; set ROS_DOMAIN_ID to another number")
