"""coop-search locate"""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coop_search.cli import options
from coop_search.cli.console import print_notes
from coop_search.core.errors import InputError, SettingError

if TYPE_CHECKING:
    from coop_search.models.fields.field import Field

NOISE = 0.02  # of a reading; the estimator learns a larger one
Pair = tuple[float, float] | None
Names = list[str] | None


def locate(
    readings: Annotated[Path, typer.Argument(metavar="READINGS", help="A CSV table, or a rosbag2.")],
    kind: Annotated[str, typer.Option("--kind", metavar="KIND", help="light, radiation, radio or gas.")],
    out: options.Out = None,
    overwrite: options.Overwrite = False,
    area: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The walls, as a Nav2 map.yaml. Give it for readings taken indoors."
        ),
    ] = None,
    height: Annotated[
        Pair,
        typer.Option(
            metavar="LOW HIGH",
            help="The range of the vertical distance between the sources and the sensor, in m.",
        ),
    ] = None,
    wind: Annotated[
        Pair, typer.Option(metavar="EAST NORTH", help="For gas: the air's velocity, in m/s.")
    ] = None,
    column: Annotated[
        Names,
        typer.Option(
            metavar="ROLE=NAME",
            help="The CSV column that holds x, y, reading, live_time or sensor, as in reading=cps. May "
            "be repeated.",
        ),
    ] = None,
    topic: Annotated[
        Names, typer.Option(metavar="NAME", help="A rosbag2 topic that holds readings. May be repeated.")
    ] = None,
    pose_topic: Annotated[
        Names,
        typer.Option(metavar="NAME", help="A rosbag2 topic that holds the sensor's pose. May be repeated."),
    ] = None,
) -> None:
    """Estimate source positions from recorded readings."""
    from coop_search.formats.output import claim, new_default_folder
    from coop_search.formats.readings_file import read_survey
    from coop_search.jobs.source import locate_output as results
    from coop_search.jobs.source.floor import floor_of
    from coop_search.jobs.source.locate import locate as locate_sources
    from coop_search.jobs.source.scenario import SourceScenario
    from coop_search.study.drawing.picture import write_picture

    if height and not 0 < height[0] < height[1] < math.inf:
        raise InputError("--height: is not a range; give the lowest height, above 0, and then the highest")
    field = _field(kind, wind)
    survey = read_survey(readings, field.message, _columns(column or []), topic or (), pose_topic or ())
    print_notes(survey.notes)
    floor = floor_of(SourceScenario.model_validate({"area": {"file": area}, "team": {"radius_m": 0}}))
    folder = out or new_default_folder(f"locate-{readings.stem}")
    with claim(folder, results.FILES, inputs=[readings], overwrite=overwrite) as output:
        located = locate_sources(survey, field, floor, height)
        with output.writing() as drafts:
            results.write_tables(drafts, located, survey, field)
            scene = results.scene_of(f"{readings.name}, {kind}", located, survey, field, floor)
            write_picture(scene, drafts / results.PICTURE)
        output.finish()
    print(results.describe(located, survey, field))
    print(f"Results: {folder}\nPicture: {folder / results.PICTURE}")


def _field(kind: str, wind_mps: Pair) -> "Field":
    from coop_search.models.kinds import field_of

    try:
        field = field_of(kind, NOISE)
    except SettingError as error:
        raise InputError(f"--kind: {error.problem}") from error
    if hasattr(field, "wind_mps") != bool(wind_mps):
        raise InputError(
            f"--wind: {kind} is not carried by wind; leave the option out"
            if wind_mps
            else f"{kind} needs --wind EAST NORTH"
        )
    return replace(field, wind_mps=wind_mps) if wind_mps else field  # type: ignore[call-arg]


def _columns(pairs: list[str]) -> dict[str, str]:
    from coop_search.formats.readings.roles import ROLES

    columns = {role: name for role, _, name in (pair.partition("=") for pair in pairs)}
    if not (columns.keys() <= set(ROLES) and all(columns.values())):
        raise InputError(f"--column: write ROLE=NAME, where ROLE is one of {', '.join(ROLES)}")
    return columns
