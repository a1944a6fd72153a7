"""The SUMO network that a traffic file drives on."""

from contextlib import suppress
from pathlib import Path, PureWindowsPath

import numpy as np
import shapely

from coop_search.core.errors import InputError
from coop_search.formats.sumo_network import Network, read_network
from coop_search.formats.traffic.fixes import Fixes
from coop_search.formats.traffic.recorded import Traffic
from coop_search.models.site.earth import moved

ROADSIDE_M = 30.0
OUTSKIRTS_M = 5000.0  # footpaths and railways may reach this far past the roads


def network_named(fixes: Fixes, path: Path) -> Network | None:
    """The network in SUMO's header, if it lies beside the file or where the header says."""
    name = PureWindowsPath(fixes.sumo_options.get("net-file", ""))
    for candidate in (path.parent / name.as_posix(), path.parent / name.name):
        with suppress(InputError, OSError):
            if candidate.is_file():
                return read_network(candidate)
    return None


def into_network_metres(fixes: Fixes, network: Network | None) -> None:
    """SUMO's --fcd-output.utm writes vehicles without the network's offset, but persons with it."""
    if network is None:
        if fixes.loads and fixes.was_run_with("fcd-output.utm"):
            raise InputError(
                "has vehicles in UTM and persons in their network's metres; "
                "name that network with --set traffic.network=FILE"
            )
        return
    junctions_m = np.array(list(network.junctions_m.values()))
    least_m, most_m = junctions_m.min(axis=0) - OUTSKIRTS_M, junctions_m.max(axis=0) + OUTSKIRTS_M
    if (np.abs(network.offset_m) <= most_m - least_m).all():
        return  # the two cannot be told apart
    points = fixes.arrays().points
    in_utm = ((least_m - network.offset_m < points) & (points < most_m - network.offset_m)).all(axis=1)
    if in_utm.any():
        points[in_utm] = (points[in_utm] + network.offset_m).round(6)
        fixes.has_riders |= bool(fixes.loads)


def drives_on(traffic: Traffic, network: Network) -> bool:
    if traffic.origin and not network.origin:
        return False
    sample_m = traffic.positions_m[:: len(traffic.times_s) // 200 + 1]
    sample_m = moved(sample_m, traffic.origin, network.origin)
    roads = shapely.STRtree([shapely.LineString(road_m) for road_m in network.roads_m])
    near, _ = roads.query(shapely.points(sample_m), "dwithin", ROADSIDE_M)
    return len(np.unique(near)) >= 0.8 * len(sample_m)
