"""Writing traffic in the form that a file's name asks for. Every form keeps the place and the roads."""

import gzip
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from coop_search.core.errors import InputError
from coop_search.formats.atomic import replacing
from coop_search.formats.traffic.note import NOTE_NAME, Note
from coop_search.formats.traffic.packed import write_packed
from coop_search.formats.traffic.recorded import Traffic

if TYPE_CHECKING:
    import polars as pl

Writer = Callable[[Traffic, BinaryIO], None]


def writer_for(path: Path) -> Writer:
    writers: dict[str, Writer] = {".csv": _write_csv, ".xml": _write_xml}
    writers |= {f"{ending}.gz": writer for ending, writer in writers.items()}
    writers |= {".parquet": _write_parquet, ".npz": write_packed}
    for ending, writer in writers.items():
        if path.name.lower().endswith(ending):
            return writer
    raise InputError(f"{path}: the name does not say which form to write; end it in {', '.join(writers)}")


def write_traffic(traffic: Traffic, path: Path) -> None:
    """The file appears whole or not at all."""
    opener = partial(gzip.open, compresslevel=4) if path.suffix.lower() == ".gz" else open
    with replacing(path) as draft, opener(draft, "wb") as file:
        writer_for(path)(traffic, cast(BinaryIO, file))


def _table(traffic: Traffic) -> "pl.DataFrame":
    import polars as pl

    names = pl.Series(traffic.vehicles).cast(pl.String).str.zfill(len(str(traffic.vehicles.max())))
    x_m, y_m = traffic.positions_m.round(2).T
    columns = {"timestep_time": traffic.times_s, "vehicle_id": names, "vehicle_x": x_m, "vehicle_y": y_m}
    return pl.DataFrame(columns).sort("timestep_time", maintain_order=True)


def _write_parquet(traffic: Traffic, file: BinaryIO) -> None:
    _table(traffic).write_parquet(file, metadata={NOTE_NAME: Note.on(traffic)})


def _write_csv(traffic: Traffic, file: BinaryIO) -> None:
    file.write(f"# {NOTE_NAME} {Note.on(traffic)}\n".encode())
    for index, rows in enumerate(_table(traffic).iter_slices(1_000_000)):
        file.write(rows.write_csv(separator=";", include_header=index == 0).encode())


def _write_xml(traffic: Traffic, file: BinaryIO) -> None:
    file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {NOTE_NAME} {Note.on(traffic)} -->\n'.encode())
    file.write(b"<fcd-export>\n")
    for (time_s,), rows in _table(traffic).group_by("timestep_time", maintain_order=True):
        lines = "".join(f'    <vehicle id="{name}" x="{x}" y="{y}"/>\n' for _, name, x, y in rows.iter_rows())
        file.write(f'  <timestep time="{time_s}">\n{lines}  </timestep>\n'.encode())
    file.write(b"</fcd-export>\n")
