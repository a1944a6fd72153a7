"""Traffic from a map, a SUMO network or a SUMO scenario."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import numpy as np

from coop_search.core.errors import InputError
from coop_search.core.seeds import random_stream
from coop_search.formats.osm_file import OsmMap, map_kind, read_osm
from coop_search.formats.streams import open_bytes, reading
from coop_search.formats.sumo_network import MAX_NETWORK_BYTES, Network, read_network
from coop_search.formats.traffic.fcd_xml import read_fcd_xml, sumo_seconds
from coop_search.formats.traffic.fixes import MAX_FIXES
from coop_search.formats.traffic.recorded import Traffic
from coop_search.world.chatsworth import CHATSWORTH
from coop_search.world.sumo.programs import run_program
from coop_search.world.sumo.roads import build_network
from coop_search.world.sumo.schematic import write_schematic
from coop_search.world.sumo.trips import write_trips

PAPER_VEHICLES = 181
ENOUGH = 0.9  # of the vehicles asked for


@dataclass(frozen=True)
class TrafficRequest:
    """What to record. Without `vehicles`, a scenario keeps its own demand and a map gets the paper's 181."""

    vehicles: int | None = None
    duration_s: int = 1800
    warm_up_s: int = 600
    seed: int = 0

    @property
    def total_s(self) -> int:
        return self.warm_up_s + self.duration_s


def make_traffic(roads: Path, request: TrafficRequest) -> Traffic:
    """`roads` is `chatsworth`, or an OpenStreetMap, .net.xml or .sumocfg file."""
    if (request.vehicles or PAPER_VEHICLES) * request.total_s > MAX_FIXES:
        raise InputError(f"that is over the limit of {MAX_FIXES:,} fixes; lower --vehicles or --duration")
    with TemporaryDirectory(prefix="coop_search_") as name:
        folder = Path(name)
        kind = "schematic" if roads == Path("chatsworth") else _kind_of(roads)
        if kind in ("configuration", "sumoConfiguration"):
            return _drive_scenario(roads, request, folder)
        if kind == "net":
            return _drive_network(roads, request, folder, roads)
        return _drive_network(build_network(_map(roads, kind, folder), folder, roads), request, folder, roads)


def mean_vehicles(traffic: Traffic) -> float:
    return len(traffic.times_s) / len(np.unique(traffic.times_s))


def _kind_of(path: Path) -> str:
    with reading(path, MAX_NETWORK_BYTES):
        return map_kind(path)


def _map(path: Path, kind: str, folder: Path) -> OsmMap:
    if kind == "schematic":
        write_schematic(folder / "schematic.osm")
        return replace(read_osm(folder / "schematic.osm"), origin=CHATSWORTH)
    if kind != "osm":
        raise InputError(f"{path}: is not a map; give an .osm, .osm.gz, .osm.pbf, .net.xml or .sumocfg file")
    return read_osm(path)


def _drive_network(path: Path, request: TrafficRequest, folder: Path, source: Path) -> Traffic:
    network, vehicles, trips = read_network(path), request.vehicles or PAPER_VEHICLES, folder / "trips.xml"
    write_trips(network, vehicles, request.total_s, random_stream(request.seed, "trips"), trips)
    options = {
        "net-file": copyfile(path, folder / "roads.net.xml"),  # SUMO splits a file's name at commas
        "route-files": trips,
        "end": request.total_s + 1,
        "max-num-vehicles": vehicles,
        "max-depart-delay": 5,
        "ignore-route-errors": True,
        "time-to-teleport": 120,
    }
    return _record(options, network, request, folder, source)


def _drive_scenario(path: Path, request: TrafficRequest, folder: Path) -> Traffic:
    with reading(path, MAX_NETWORK_BYTES), open_bytes(path) as file:
        own = {each.tag: each.get("value", each.get("v", "")) for each in ElementTree.parse(file).iter()}
        if not (network_name := own.get("net-file") or own.get("net") or own.get("n")):
            raise InputError("names no net-file; add one")
        try:
            begin_s, end_s = sumo_seconds(own.get("begin", "0")), sumo_seconds(own.get("end", "-1"))
        except ValueError as error:
            raise InputError(f"its begin or end is not a time ({error}); correct it") from error
    network = read_network(path.parent / network_name)
    options: dict[str, object] = {
        "configuration-file": path.resolve(),
        "end": min(begin_s + request.total_s + 1, end_s if end_s >= 0 else math.inf),
        # SUMO puts this between an output's folder and its name, so none of the scenario's lands beside it
        "output-prefix": "../" * 64 + f"{folder.relative_to(folder.anchor)}/",
        "remote-port": 0,
        "random": False,
    }
    if request.vehicles is None:
        return _record(options, network, request, folder, path)
    options |= {"max-num-vehicles": request.vehicles, "max-depart-delay": 5}
    traffic = _record(options, network, request, folder, path)
    if (share := mean_vehicles(traffic) / request.vehicles) < ENOUGH:
        traffic = _record(
            options | {"scale": 1.3 * float(own.get("scale", 1)) / share}, network, request, folder, path
        )
    return traffic


def _record(
    options: dict[str, object], network: Network, request: TrafficRequest, folder: Path, source: Path
) -> Traffic:
    """The last `duration_s` of the run, so a scenario that ends early loses its warm-up first."""
    fcd = folder / "coop_search_fcd.xml"
    recording = {
        "fcd-output": fcd,
        "fcd-output.attributes": "x,y",
        "fcd-output.geo": False,
        "device.fcd.period": 1,
        "no-step-log": True,
        "seed": request.seed,
    }
    run_program("sumo", options | recording, source)
    with fcd.open("rb") as file:
        fixes = read_fcd_xml(file)
    if not fixes.vehicles:
        raise InputError(
            f"{source}: no vehicle drove in the first {request.total_s} s; "
            "check its routes, or raise --warm-up"
        )
    vehicles, times_s, positions_m = fixes.take_sorted()
    kept = times_s >= times_s.max() - request.duration_s
    vehicles, times_s = np.unique(vehicles[kept], return_inverse=True)[1].astype(np.int32), times_s[kept]
    return Traffic(vehicles, times_s - times_s.min(), positions_m[kept], network.roads_m, network.origin)
