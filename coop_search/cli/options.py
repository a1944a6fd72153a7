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
Strategy = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The search strategy: a name such as forecast, or FILE.py:NAME for your own. Default: "
        "the scenario's.",
    ),
]
Seed = Annotated[
    int | None,
    typer.Option(metavar="N", help="The random seed of the world, the starts and the sensor noise."),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The output folder. Default: one under results/.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace earlier results in --out.")]
Record = Annotated[bool, typer.Option("--record", help="Also write the topics to a rosbag2 MCAP in --out.")]
TrafficFile = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="Recorded traffic to use as the targets: SUMO output, GPX, or a table of positions.",
    ),
]
AreaFile = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="The area: GeoJSON, KML, KMZ, .shp, .zip, .gpkg, .plan or .poly; for robots, a Nav2 map.yaml.",
    ),
]
Sets = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change a setting, as in team.count=4. `coop-search settings` lists them. May be repeated.",
    ),
]


def overrides_of(
    strategy: str | None, seed: int | None, traffic: Path | None, area: Path | None, sets: list[str] | None
) -> dict[str, Any]:
    from coop_search.formats.scenario_file import parse_override

    named = {"strategy": strategy, "seed": seed, "traffic.file": traffic, "area.file": area}
    return dict(map(parse_override, sets or [])) | {
        key: value for key, value in named.items() if value is not None
    }
