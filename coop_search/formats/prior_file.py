"""Priors of the `forecast` strategy: an earlier mission's map.csv, or a road map."""

import csv
import math
from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree.ElementTree import iterparse

import numpy as np
import shapely
import yaml
from scipy.spatial import KDTree

from coop_search.core.arrays import Bools, Floats
from coop_search.core.earth import moved, to_metres
from coop_search.core.errors import InputError
from coop_search.core.forecast_settings import Prior
from coop_search.core.grid import Grid, cells_at
from coop_search.core.place_settings import Origin
from coop_search.formats.osm_file import is_pbf, read_osm_pbf
from coop_search.formats.streams import open_bytes, reading
from coop_search.formats.sumo_network import read_network

MAX_BYTES = 500_000_000
MAP_TRUST_S, ROADS_TRUST_S = 40.0, 15.0
EVEN_SHARE = 0.05  # of the targets are expected anywhere, whatever the prior says
MAP_COLUMNS = ("x", "y", "density")
# Traffic on a metre of road, against a side street's. Links count as the least of the main roads.
TRAFFIC = {
    "motorway": 15,
    "trunk": 15,
    "primary": 12,
    "secondary": 7,
    "tertiary": 3,
    "unclassified": 1,
    "residential": 1,
}
LINK_TRAFFIC = 3
SIDE_STREET_MPS = 11.0

Road = tuple[Floats, float]  # a line in metres, and its traffic


def read_prior(path: Path, grid: Grid, inside: Bools, origin: Origin | None) -> Prior:
    """By content, whatever the name. `origin` is the place on Earth of the grid's (0, 0)."""
    with reading(path, MAX_BYTES), open_bytes(path) as file:
        head = file.read(1 << 16)
    if is_pbf(head):
        with TemporaryDirectory() as folder:
            weights = _road_weights(
                list(_osm_roads(read_osm_pbf(path, Path(folder)).xml, origin, path)), grid
            )
    elif b"<osm" in head:
        weights = _road_weights(list(_osm_roads(path, origin, path)), grid)
    elif b"<net" in head:
        weights = _road_weights(list(_network_roads(path, origin)), grid)
    else:
        return _prior_of(_map_weights(path, grid, origin), MAP_TRUST_S, inside, path)
    return _prior_of(weights, ROADS_TRUST_S, inside, path)


def _prior_of(weights: Floats, trust_s: float, inside: Bools, path: Path) -> Prior:
    """`weights` is NaN where the file says nothing."""
    known = inside & ~np.isnan(weights)
    if not weights[known].any():
        raise InputError(
            f"{path}: shows no targets or roads in the search area; use a file of the same place"
        )
    pattern = np.ones(len(weights))
    pattern[known] = EVEN_SHARE + (1 - EVEN_SHARE) * weights[known] / weights[known].mean()
    return Prior(pattern, np.where(known, trust_s, 0.0))


def _map_weights(path: Path, grid: Grid, origin: Origin | None) -> Floats:
    """Each cell takes the mean of the map's cells in it, or else the one that it lies in."""
    with reading(path, MAX_BYTES):
        rows = np.reshape(list(_map_rows(path)), (-1, 3))
        if len(rows) < 2:
            raise InputError("has no cells; give the map.csv of a finished mission")
    points_m, densities = moved(rows[:, :2], _origin_beside(path), origin), rows[:, 2]
    tree = KDTree(points_m)
    side_m = float(np.median(tree.query(points_m[:1000], [2])[0]))
    away_m, nearest = tree.query(grid.centres_m(), p=np.inf, distance_upper_bound=0.51 * side_m)
    weights = np.where(np.isfinite(away_m), np.append(densities, np.nan)[nearest], np.nan)
    cells = cells_at(grid, points_m) + 1
    counts, sums = (np.bincount(cells, values, grid.size + 1)[1:] for values in (None, densities))
    return np.divide(sums, counts, out=weights, where=counts > 0)


def _map_rows(path: Path) -> Iterator[list[float]]:
    with TextIOWrapper(open_bytes(path), encoding="utf-8-sig") as text:
        for number, line in enumerate(text, 1):
            separator = max(",;\t|", key=line.count)
            names = [name.strip(' "\n').lower() for name in line.split(separator)]
            if set(MAP_COLUMNS) <= set(names):
                yield from _numbers(csv.reader(text, delimiter=separator), names, number)
                return
    raise InputError(
        "is neither a map.csv with the columns x, y and density, nor an .osm, .osm.pbf or .net.xml file"
    )


def _numbers(rows: Iterator[list[str]], names: list[str], header_line: int) -> Iterator[list[float]]:
    columns = [names.index(name) for name in MAP_COLUMNS]
    for number, row in enumerate(rows, header_line + 1):
        if not any(field.strip() for field in row):
            continue
        try:
            values = [float(row[column]) for column in columns]
        except (IndexError, ValueError):
            values = [math.nan]
        if not math.isfinite(sum(values)) or values[-1] < 0 or any(row[len(names) :]):
            raise InputError(
                f"line {number}: needs x, y and a density of 0 or more, written like 1250.5; correct it"
            )
        yield values


def _origin_beside(path: Path) -> Origin | None:
    """A mission saves its scenario.yaml beside its map, and that says where the map's metres start."""
    scenario = path.with_name("scenario.yaml")
    try:
        return Origin.model_validate(yaml.safe_load(scenario.read_bytes())["area"]["origin"])
    except (OSError, yaml.YAMLError, LookupError, TypeError, ValueError):
        return None


def _osm_roads(xml: Path, origin: Origin | None, path: Path) -> Iterator[Road]:
    if origin is None:
        raise InputError(
            f"{path}: is in degrees, but the search area has no place on Earth; "
            "set area.origin.latitude_deg and area.origin.longitude_deg"
        )
    nodes_deg, ways = {}, []
    with reading(xml, MAX_BYTES), open_bytes(xml) as file:
        try:
            for _, element in iterparse(file):
                if element.tag == "node" and "lon" in element.attrib:
                    nodes_deg[element.get("id")] = float(element.attrib["lon"]), float(element.attrib["lat"])
                elif element.tag == "way":
                    kind = {tag.get("k"): tag.get("v") for tag in element.iter("tag")}.get("highway") or ""
                    traffic = LINK_TRAFFIC if kind.endswith("_link") else TRAFFIC.get(kind)
                    ways += [([node.get("ref") for node in element.iter("nd")], traffic)] if traffic else []
                if element.tag in ("node", "way", "relation"):
                    element.clear()
        except (KeyError, ValueError) as error:
            raise InputError("has a node whose coordinates are wrong; export it again") from error
    for references, traffic in ways:
        if len(line_deg := [nodes_deg[node] for node in references if node in nodes_deg]) > 1:
            yield to_metres(origin, np.array(line_deg)), traffic


def _network_roads(path: Path, origin: Origin | None) -> Iterator[Road]:
    network = read_network(path)
    for edge in network.edges:
        traffic = edge.lanes * (edge.speed_mps / SIDE_STREET_MPS) ** 2
        yield moved(network.line_m(edge), network.origin, origin), traffic


def _road_weights(roads: list[Road], grid: Grid) -> Floats:
    """The traffic on the roads in each cell, and NaN beyond the map's bounds."""
    weights = np.full(grid.size, np.nan)
    if not (roads := [road for road in roads if np.isfinite(road[0]).all()]):
        return weights
    lines = np.array([shapely.LineString(line_m) for line_m, _ in roads])
    west_m, east_m, south_m, north_m = grid.extent_m
    pieces, road_of = shapely.get_parts(
        shapely.clip_by_rect(lines, west_m, south_m, east_m, north_m), return_index=True
    )
    points_m, piece_of = shapely.get_coordinates(
        shapely.segmentize(pieces, grid.cell_m / 4), return_index=True
    )
    lengths_m = np.hypot(*np.diff(points_m, axis=0).T) * (np.diff(piece_of) == 0)
    traffic = lengths_m * np.array([traffic for _, traffic in roads])[road_of[piece_of[1:]]]
    sums = np.bincount(cells_at(grid, (points_m[1:] + points_m[:-1]) / 2) + 1, traffic, grid.size + 1)[1:]
    mapped = shapely.intersects_xy(shapely.box(*shapely.total_bounds(lines)), *grid.centres_m().T)
    return np.where(mapped | (sums > 0), sums, weights)
