"""Traffic files of every kind: SUMO's floating car data, GPS tables, GPX and our own."""

import zipfile
from dataclasses import replace
from gzip import GzipFile
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.formats.streams import inflated_bytes, open_bytes, reading, root_tag
from coop_search.formats.sumo_network import read_network
from coop_search.formats.traffic.fcd_xml import read_fcd_xml
from coop_search.formats.traffic.fixes import MAX_FIXES, Fixes, check_count
from coop_search.formats.traffic.networks import drives_on, into_network_metres, network_named
from coop_search.formats.traffic.packed import read_packed
from coop_search.formats.traffic.recorded import MAX_SPEED_MPS, Traffic
from coop_search.formats.traffic.riders import drop_riders
from coop_search.formats.traffic.settings import TrafficSettings
from coop_search.formats.traffic.strays import STRAY_SHARE, drop_no_data, drop_stray_degrees, drop_unset_clock
from coop_search.formats.traffic.units import settle_positions, settle_times
from coop_search.models.site.earth import (
    MAX_METRES,
    MAX_REACH_M,
    MAX_SCALE_ERROR,
    check_true_metres,
    moved,
    origin_amid,
    scale_error,
    to_degrees,
    to_metres,
)
from coop_search.models.site.settings import Origin

MAX_FILE_BYTES = 16_000_000_000
BLOCK = 1_000_000


def read_traffic(
    path: Path, settings: TrafficSettings | None = None, origin: Origin | None = None
) -> Traffic:
    """In metres from `origin`. Without one, a file in metres keeps its own, and lon/lat is centred."""
    settings = settings or TrafficSettings()
    settings.check_agreement()
    network = read_network(settings.network) if settings.network else None
    with reading(path, MAX_FILE_BYTES):
        content = _read(path, settings)
        if isinstance(content, Traffic):
            traffic = content
        else:
            network = network or network_named(content, path)
            into_network_metres(content, network)
            given_origin = network.origin if network and settings.network else None
            traffic = _traffic_of(content, settings, origin or given_origin)
            traffic = replace(traffic, notes=tuple(f"{path}: {each}" for each in content.report()))
        if network and drives_on(traffic, network):
            traffic = replace(traffic, origin=traffic.origin or network.origin)
            roads_m = tuple(moved(road_m, network.origin, traffic.origin) for road_m in network.roads_m)
            traffic = replace(traffic, roads_m=roads_m)
        elif settings.network:
            raise InputError(f"does not lie on the roads of {settings.network}; check traffic.network")
        traffic = _moved(traffic, origin or _true_origin(traffic))
        if not np.abs(traffic.bounds_m).max() < MAX_METRES:
            raise InputError(
                "holds a position that cannot be converted to degrees; delete that fix, or check area.origin"
            )
    check_true_metres(origin, _usual_point_m(traffic))
    return traffic


def _read(path: Path, settings: TrafficSettings) -> Fixes | Traffic:
    """By content, whatever the name."""
    with open_bytes(path) as file:
        head = file.read(4096)
        file.seek(0)
        if head.startswith(b"PK"):
            return _unpack(path)
        if head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
            if root_tag(path) != "gpx":
                return read_fcd_xml(file)
            from coop_search.formats.traffic.gpx import read_gpx

            return read_gpx(path)
        if not head.startswith(b"PAR1"):
            from coop_search.formats.traffic.table import read_csv

            return read_csv(file, settings)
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
    fixes.check_any()
    if not all(np.isfinite(np.frombuffer(values)).all() for values in (fixes.times_s, fixes.points)):
        raise InputError("holds a fix whose time or position is not a finite number; delete or correct it")
    if fixes.has_riders:
        drop_riders(fixes)
    drop_no_data(fixes)
    drop_unset_clock(fixes)
    coordinates = settle_positions(fixes, settings)
    if coordinates == "degrees":
        drop_stray_degrees(fixes)
    settle_times(fixes, coordinates, settings)
    traffic = Traffic(*fixes.take_sorted())
    if coordinates == "degrees":
        traffic = _projected(traffic, origin)
    elif fixes.note:
        traffic = replace(traffic, roads_m=fixes.note.roads, origin=fixes.note.origin)
    distinct = _without_repeats(traffic)
    fixes.left_out["at a time that the vehicle already has"] += len(traffic.times_s) - len(distinct.times_s)
    return distinct


def _projected(traffic: Traffic, origin: Origin | None) -> Traffic:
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
    return replace(traffic, vehicles=vehicles[kept], times_s=times_s[kept], positions_m=positions_m[kept])


def _usual_point_m(traffic: Traffic) -> Floats:
    return np.median(traffic.positions_m[:: len(traffic.times_s) // 1000 + 1], axis=0, keepdims=True)


def _true_origin(traffic: Traffic) -> Origin | None:
    """The traffic's own, unless that is of a map, such as Web Mercator, whose metres are not true there."""
    origin = traffic.origin
    if (
        origin
        and origin.projection
        and MAX_SCALE_ERROR < scale_error(origin, _usual_point_m(traffic)) < np.inf
    ):
        return origin_amid(to_degrees(origin, _usual_point_m(traffic)))
    return origin


def _moved(traffic: Traffic, origin: Origin | None) -> Traffic:
    if origin == traffic.origin:
        return traffic
    positions_m = moved(traffic.positions_m, traffic.origin, origin)
    roads_m = tuple(moved(road_m, traffic.origin, origin) for road_m in traffic.roads_m)
    return replace(traffic, positions_m=positions_m, roads_m=roads_m, origin=origin)
