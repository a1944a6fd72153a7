"""GPX: each track is a target."""

from pathlib import Path

import polars as pl
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from coop_search.core.errors import InputError
from coop_search.formats.streams import open_bytes
from coop_search.formats.traffic.columns import Columns
from coop_search.formats.traffic.delimited import Batch
from coop_search.formats.traffic.fixes import Fixes, check_count
from coop_search.formats.traffic.settings import ColumnSettings, TrafficSettings
from coop_search.formats.traffic.table import read_table

MAX_GPX_BYTES = 500_000_000
LAYER = "track_points"


def read_gpx(path: Path) -> Fixes:
    rows = _track_points(path)
    points = Batch(rows, pl.int_range(1, len(rows) + 1, eager=True).alias("track point"))
    timed = points.where(rows["time"].is_not_null())
    if not len(timed.rows):
        raise InputError(
            "has no track points with times, as a planned route has none; export a recorded track"
        )
    fixes = read_table(Columns.of(rows.columns, ColumnSettings()), [timed], TrafficSettings())
    fixes.left_out["with no time"] += len(rows) - len(timed.rows)
    return fixes


def _track_points(path: Path) -> pl.DataFrame:
    """GDAL is given the bytes and not the name, which it could take for an address or an archive."""
    with open_bytes(path) as file:
        content = file.read(MAX_GPX_BYTES + 1)
    check_count(len(content), MAX_GPX_BYTES, "bytes of GPX")
    try:
        if pyogrio.read_info(content, layer=LAYER)["driver"] != "GPX":
            raise InputError("is not plain GPX; export it again")
        about, _, shapes, values = pyogrio.raw.read(
            content, layer=LAYER, columns=["track_fid", "time", "fix"], datetime_as_string=True
        )
    except (DataSourceError, DataLayerError) as error:
        raise InputError("is cut short or damaged; export or copy it again") from error
    fields, points = dict(zip(about["fields"], values, strict=True)), shapely.from_wkb(shapes)
    texts = {name: pl.Series(fields[name].tolist(), dtype=pl.String) for name in ("time", "fix")}
    return pl.DataFrame(
        {"id": fields["track_fid"], "lon": shapely.get_x(points), "lat": shapely.get_y(points), **texts}
    )
