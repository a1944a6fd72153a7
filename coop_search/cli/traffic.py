"""coop-search traffic"""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from coop_search.core.errors import InputError

Roads = Annotated[
    Path,
    typer.Argument(metavar="ROADS", help="An .osm, .osm.gz, .osm.pbf, .net.xml or .sumocfg, or chatsworth."),
]
Out = Annotated[
    Path, typer.Option(metavar="FILE", help="A .csv or .xml (with or without .gz), .parquet or .npz.")
]
Vehicles = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        max=50_000,
        help="Vehicles on the road at a time. Default: 181, or a .sumocfg's own.",
    ),
]
Duration = Annotated[int, typer.Option(metavar="S", min=1, max=7 * 86_400, help="Seconds to record.")]
WarmUp = Annotated[
    int, typer.Option(metavar="S", min=0, max=86_400, help="Seconds to simulate before recording starts.")
]
Seed = Annotated[
    int, typer.Option(metavar="N", min=0, max=2**31 - 1, help="Seed of the trips and the drivers.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace --out if it exists.")]


def traffic(
    roads: Roads,
    out: Out,
    vehicles: Vehicles = None,
    duration: Duration = 1800,
    warm_up: WarmUp = 600,
    seed: Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Generate road traffic with SUMO. The file is for the option --traffic of other commands."""
    from rich.console import Console

    from coop_search.formats.traffic.writer import write_traffic, writer_for
    from coop_search.world.sumo.drive import ENOUGH, TrafficRequest, make_traffic, mean_vehicles

    writer_for(out)
    if out.exists() and not overwrite:
        raise InputError(f"{out}: exists; choose another --out, or add --overwrite")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}; choose another --out") from error
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that SUMO and its files go too
    with Console(stderr=True).status("SUMO is driving"):
        made = make_traffic(roads, TrafficRequest(vehicles, duration, warm_up, seed))
        write_traffic(made, out)
    count = mean_vehicles(made)
    print(f"{out}: {made.span_s:g} s of traffic, {count:.0f} vehicles at a time")
    if made.origin is None:
        print("note: the network has no projection, so the file is not georeferenced", file=sys.stderr)
    if vehicles and count < ENOUGH * vehicles:
        print(f"note: these roads and routes have no room for all {vehicles} vehicles", file=sys.stderr)
