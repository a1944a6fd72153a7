"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

ScenarioName = Annotated[
    str,
    typer.Argument(
        metavar="SCENARIO", help="chatsworth, sparse, hiker, illumination, building, leak or a YAML file."
    ),
]
Strategy = Annotated[str | None, typer.Option(metavar="NAME", help="How the team searches.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Seed of the world and the sensors.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Where results go. Default: under results/.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace earlier results in --out.")]
Record = Annotated[bool, typer.Option("--record", help="Also write the topics to a rosbag2 MCAP in --out.")]
TrafficFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Recorded traffic to search for.")]
AreaFile = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="The area: GeoJSON, KML, KMZ, .shp, .zip, .gpkg, .plan or .poly; for robots, a Nav2 map.yaml.",
    ),
]
Sets = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. May be repeated.")
]


def overrides_of(
    strategy: str | None, seed: int | None, traffic: Path | None, area: Path | None, sets: list[str] | None
) -> dict[str, Any]:
    from coop_search.formats.scenario_file import parse_override

    named = {"strategy": strategy, "seed": seed, "traffic.file": traffic, "area.file": area}
    return dict(map(parse_override, sets or [])) | {
        key: value for key, value in named.items() if value is not None
    }
