"""Traffic files of every kind: SUMO's floating car data, GPS tables and our own."""

import zipfile
from contextlib import suppress
from dataclasses import replace
from gzip import GzipFile
from pathlib import Path, PureWindowsPath
from shutil import copyfileobj
from tempfile import TemporaryDirectory

import numpy as np
import shapely

from coop_search.core.arrays import Bools
from coop_search.core.earth import (
    MAX_METRES,
    MAX_REACH_M,
    METRES_PER_DEGREE,
    moved,
    origin_amid,
    to_metres,
)
from coop_search.core.errors import InputError
from coop_search.core.place_settings import Origin
from coop_search.core.traffic import MAX_SPEED_MPS, Traffic
from coop_search.core.traffic_settings import TrafficSettings
from coop_search.formats.streams import inflated_bytes, open_bytes, reading
from coop_search.formats.sumo_network import Network, read_network
from coop_search.formats.traffic.fcd_xml import read_fcd_xml
from coop_search.formats.traffic.fixes import MAX_FIXES, Fixes, check_count
from coop_search.formats.traffic.packed import read_packed
from coop_search.formats.traffic.units import settle_units

MAX_FILE_BYTES = 16_000_000_000
STRAY_SHARE = 0.02  # of the fixes may be repeats that disagree, or lie far from the rest
ROADSIDE_M = 30.0
BLOCK = 1_000_000


def read_traffic(
    path: Path, settings: TrafficSettings | None = None, origin: Origin | None = None
) -> Traffic:
    """In metres from `origin`. Without one, a file in metres keeps its own, and lon/lat is centred."""
    settings = settings or TrafficSettings()
    network = read_network(settings.network) if settings.network else None
    with reading(path, MAX_FILE_BYTES):
        content = _read(path, settings)
        if isinstance(content, Traffic):
            traffic = content
        else:
            traffic = _traffic_of(content, settings, origin or (network.origin if network else None))
            network = network or _network_named(content, path)
        if network and not _drives_on(traffic, network):
            if settings.network:
                raise InputError(f"does not lie on the roads of {settings.network}; check traffic.network")
        elif network:
            traffic = replace(traffic, origin=traffic.origin or network.origin)
            roads_m = tuple(moved(road_m, network.origin, traffic.origin) for road_m in network.roads_m)
            traffic = replace(traffic, roads_m=roads_m)
        if origin and origin != traffic.origin:
            positions_m = moved(traffic.positions_m, traffic.origin, origin)
            roads_m = tuple(moved(road_m, traffic.origin, origin) for road_m in traffic.roads_m)
            traffic = replace(traffic, positions_m=positions_m, roads_m=roads_m, origin=origin)
        if not np.abs(traffic.bounds_m).max() < MAX_METRES:
            raise InputError(
                "holds a position that is nowhere on Earth; delete that fix, or check area.origin"
            )
        return traffic


def _read(path: Path, settings: TrafficSettings) -> Fixes | Traffic:
    """By content, whatever the name."""
    with open_bytes(path) as file:
        head = file.read(4096)
        file.seek(0)
        if head.startswith(b"PK"):
            return _unpack(path)
        if head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
            return read_fcd_xml(file)
        if not head.startswith(b"PAR1"):
            from coop_search.formats.traffic.delimited import read_delimited

            return read_delimited(file, settings)
        from coop_search.formats.traffic.parquet import read_parquet

        if not isinstance(file, GzipFile):
            return read_parquet(path, settings)
        with TemporaryDirectory() as folder:
            inflated = Path(folder, "fixes.parquet")
            with inflated.open("wb") as copy:
                copyfileobj(file, copy)
            return read_parquet(inflated, settings)


def _unpack(path: Path) -> Traffic:
    try:
        check_count(inflated_bytes(path) // 4, MAX_FIXES, "fixes")  # three bytes a fix, and a little more
        return read_packed(path)
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise InputError(
            "is a workbook, an archive or a damaged .npz; save the table as CSV, or make the file again"
        ) from error


def _traffic_of(fixes: Fixes, settings: TrafficSettings, origin: Origin | None) -> Traffic:
    if not fixes.vehicles:
        raise InputError("holds no positions of vehicles; export a time when some are on the road")
    if not all(np.isfinite(np.frombuffer(values)).all() for values in (fixes.times_s, fixes.points)):
        raise InputError("holds a fix whose time or position is not a finite number; delete or correct it")
    coordinates = settle_units(fixes, settings)
    traffic = Traffic(*fixes.take_sorted())
    if coordinates == "degrees":
        traffic = _projected(traffic, origin)
    elif fixes.note:
        traffic = replace(traffic, roads_m=fixes.note.roads, origin=fixes.note.origin)
    return _without_repeats(traffic)


def _projected(traffic: Traffic, origin: Origin | None) -> Traffic:
    """Receivers report (0, 0) or nonsense before they have a fix; such points are dropped."""
    longitudes, latitudes = traffic.positions_m.T
    traffic = _only(traffic, (longitudes != 0) | (latitudes != 0))
    longitudes, latitudes = traffic.positions_m.T
    sample = traffic.positions_m[:: len(longitudes) // BLOCK + 1]
    usual_longitude, usual_latitude = np.quantile(sample, 0.5, axis=0, method="lower")
    if abs(usual_latitude) > 90 or abs(usual_longitude) > 360:
        raise InputError(
            f"longitude {usual_longitude:.9g} and latitude {usual_latitude:.9g} are not degrees; if they "
            "are swapped or in metres, --set traffic.columns.x and .y, or traffic.coordinates=metres"
        )
    reach_deg = MAX_REACH_M / METRES_PER_DEGREE
    near = np.abs(latitudes - usual_latitude) < reach_deg
    near &= np.abs((longitudes - usual_longitude + 180) % 360 - 180) < reach_deg / np.cos(
        np.radians(usual_latitude)
    )
    if near.mean() < 1 - STRAY_SHARE:
        raise InputError(
            f"reaches over {MAX_REACH_M / 1000:g} km from its middle; export one region at a time"
        )
    traffic = _only(traffic, near)
    origin = origin or origin_amid(traffic.positions_m)
    for first in range(0, len(traffic.times_s), BLOCK):
        block = traffic.positions_m[first : first + BLOCK]
        block[:] = to_metres(origin, block)
    if origin.projection is None and not np.abs(traffic.positions_m[0]).max() < 2 * MAX_REACH_M:
        raise InputError("lies far from area.origin; drop that setting or correct it")
    return replace(traffic, origin=origin)


def _without_repeats(traffic: Traffic) -> Traffic:
    """Of a vehicle's fixes at one time, keep the same one whatever their order."""
    vehicles, times_s, positions_m = traffic.vehicles, traffic.times_s, traffic.positions_m
    repeats = np.flatnonzero((times_s[1:] == times_s[:-1]) & (vehicles[1:] == vehicles[:-1])) + 1
    if not len(repeats):
        return traffic
    alike = np.union1d(repeats - 1, repeats)
    positions_m[alike] = positions_m[
        alike[np.lexsort((*positions_m[alike].T, times_s[alike], vehicles[alike]))]
    ]
    apart = np.linalg.norm(positions_m[repeats] - positions_m[repeats - 1], axis=1) > MAX_SPEED_MPS / 5
    if apart.sum() > STRAY_SHARE * len(times_s):
        raise InputError(
            "has vehicles in two places at one time; name the column that tells them apart with "
            "--set traffic.columns.id=NAME, or export times with their seconds"
        )
    kept = np.ones(len(times_s), bool)
    kept[repeats] = False
    return _only(traffic, kept)


def _only(traffic: Traffic, kept: Bools) -> Traffic:
    if kept.all():
        return traffic
    if not kept.any():
        raise InputError("holds no position but (0, 0); export a time when the receiver had a fix")
    times_s = traffic.times_s[kept]
    times_s -= times_s.min()
    return replace(
        traffic, vehicles=traffic.vehicles[kept], times_s=times_s, positions_m=traffic.positions_m[kept]
    )


def _network_named(fixes: Fixes, path: Path) -> Network | None:
    """The network in SUMO's header, if it lies beside the file or where the header says."""
    name = PureWindowsPath(fixes.sumo_options.get("net-file", ""))
    for candidate in (path.parent / name.as_posix(), path.parent / name.name):
        with suppress(InputError, OSError):
            if candidate.is_file():
                return read_network(candidate)
    return None


def _drives_on(traffic: Traffic, network: Network) -> bool:
    if traffic.origin and not network.origin:
        return False
    sample_m = traffic.positions_m[:: len(traffic.times_s) // 200 + 1]
    sample_m = moved(sample_m, traffic.origin, network.origin)
    roads = shapely.STRtree([shapely.LineString(road_m) for road_m in network.roads_m])
    near, _ = roads.query(shapely.points(sample_m), "dwithin", ROADSIDE_M)
    return len(np.unique(near)) >= 0.8 * len(sample_m)
