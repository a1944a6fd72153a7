"""Priors of the `forecast` strategy: an earlier mission's map.csv, or a road map."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
import shapely
import yaml
from scipy.spatial import KDTree

from coop_search.core.arrays import Bools, Floats
from coop_search.core.errors import InputError
from coop_search.formats.osm_file import map_kind, read_osm
from coop_search.formats.results import SCENARIO
from coop_search.formats.streams import open_bytes, reading
from coop_search.formats.sumo_network import read_network
from coop_search.formats.traffic.delimited import Batch, open_delimited
from coop_search.formats.traffic.headings import Heading
from coop_search.formats.traffic.numbers import decimal_mark, read_numbers, refuse_cells
from coop_search.models.site.density_prior import DensityPrior
from coop_search.models.site.earth import moved, to_metres
from coop_search.models.site.grid import Grid, cells_at
from coop_search.models.site.settings import Origin

MAX_BYTES = 500_000_000
MAP_TRUST_S, ROADS_TRUST_S = 40.0, 15.0
EVEN_SHARE = 0.05  # of the targets are expected anywhere, whatever the prior says
MAP_COLUMNS = ("x", "y", "density")
SEEN_COLUMN = "seen"  # seen_s, which older maps lack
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


def read_prior(path: Path, grid: Grid, inside: Bools, origin: Origin | None) -> DensityPrior:
    """By content, whatever the name. `origin` is the place on Earth of the grid's (0, 0)."""
    with reading(path, MAX_BYTES):
        kind = map_kind(path)
    if kind == "osm":
        weights = _road_weights(list(_osm_roads(path, origin)), grid)
    elif kind == "net":
        weights = _road_weights(list(_network_roads(path, origin)), grid)
    else:
        return _prior_of(_map_weights(path, grid, origin), MAP_TRUST_S, inside, path)
    return _prior_of(weights, ROADS_TRUST_S, inside, path)


def _prior_of(weights: Floats, trust_s: float, inside: Bools, path: Path) -> DensityPrior:
    """`weights` is NaN where the file says nothing."""
    known = inside & ~np.isnan(weights)
    if not weights[known].any():
        raise InputError(
            f"{path}: shows no targets or roads in the search area; use a file of the same place"
        )
    pattern = np.ones(len(weights))
    pattern[known] = EVEN_SHARE + (1 - EVEN_SHARE) * weights[known] / weights[known].mean()
    return DensityPrior(pattern, np.where(known, trust_s, 0.0))


def _map_weights(path: Path, grid: Grid, origin: Origin | None) -> Floats:
    """Each cell takes the mean of the map's searched cells in it, or else the one that it lies in."""
    with reading(path, MAX_BYTES):
        rows = np.vstack([np.empty((0, 3)), *_map_rows(path)])
        if len(rows) < 2:
            raise InputError("has no cells; give the map.csv of a finished mission")
    points_m, densities = moved(rows[:, :2], _origin_beside(path), origin), rows[:, 2]
    tree = KDTree(points_m)
    side_m = float(np.median(tree.query(points_m[:1000], [2])[0]))
    away_m, nearest = tree.query(grid.centres_m(), p=np.inf, distance_upper_bound=0.51 * side_m)
    weights = np.where(np.isfinite(away_m), np.append(densities, np.nan)[nearest], np.nan)
    searched = ~np.isnan(densities)
    cells = cells_at(grid, points_m[searched]) + 1
    counts, sums = (np.bincount(cells, each, grid.size + 1)[1:] for each in (None, densities[searched]))
    return np.divide(sums, counts, out=weights, where=counts > 0)


def _map_rows(path: Path) -> Iterator[Floats]:
    """Rows of x, y and density, a batch at a time. The density is NaN where the cell was never searched."""

    def found(names: list[str]) -> int:
        return len({Heading.of(name).stem for name in names} & set(MAP_COLUMNS))

    with open_bytes(path) as file, open_delimited(file, found, len(MAP_COLUMNS)) as table:
        if found(table.names) < len(MAP_COLUMNS):
            raise InputError(
                "is neither a map.csv with the columns x, y and density, "
                "nor an .osm, .osm.pbf or .net.xml file"
            )
        by_stem = {Heading.of(name).stem: name for name in reversed(table.names)}
        names = [by_stem[stem] for stem in (*MAP_COLUMNS, SEEN_COLUMN) if stem in by_stem]
        mark = None
        for batch in table.batches(names[0], "cell"):
            mark = mark or decimal_mark(batch.rows.select(names), table.separator, None)
            yield _cells(batch, names, mark)


def _cells(batch: Batch, names: list[str], mark: str) -> Floats:
    numbers = np.column_stack([read_numbers(batch.rows[name], mark, batch.lines) for name in names])
    blank, unseen = np.isnan(numbers).all(axis=1), (numbers[:, 3:] == 0).any(axis=1)
    for index, name in enumerate(names):
        bad = np.isnan(numbers[:, index]) if index < 2 else ~(numbers[:, index] >= 0) & ~unseen
        problem = "but a cell needs x, y and a density of 0 or more; correct it"
        refuse_cells(pl.Series(bad & ~blank), batch.rows[name], batch.lines, problem)
    numbers[unseen, 2] = np.nan
    return numbers[~blank, :3]


def _origin_beside(path: Path) -> Origin | None:
    """A mission saves its scenario.yaml beside its map, and that says where the map's metres start."""
    scenario = path.with_name(SCENARIO)
    try:
        return Origin.model_validate(yaml.safe_load(scenario.read_bytes())["area"]["origin"])
    except (OSError, yaml.YAMLError, LookupError, TypeError, ValueError):
        return None


def _osm_roads(path: Path, origin: Origin | None) -> Iterator[Road]:
    if origin is None:
        raise InputError(
            f"{path}: is in degrees, but the search area is not georeferenced; "
            "set area.origin.latitude_deg and area.origin.longitude_deg"
        )
    for kind, line_deg in read_osm(path).roads_deg():
        if traffic := LINK_TRAFFIC if kind.endswith("_link") else TRAFFIC.get(kind):
            yield to_metres(origin, line_deg), traffic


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
