"""SUMO's floating car data as XML, streamed."""

import math
import re
from collections.abc import Iterator
from typing import BinaryIO
from xml.parsers import expat

import numpy as np

from coop_search.core.errors import InputError
from coop_search.formats.traffic.fixes import RIDING, SPEEDS_KEPT, Fixes, check_pace
from coop_search.formats.traffic.note import NOTE_NAME, Note

CHUNK_BYTES = 4 << 20
STEP_END = b"</timestep>"
MAPS = ("osm", "net", "configuration", "sumoConfiguration")
OPTION = re.compile(r'<([\w.-]+) value="([^"]*)"')


def read_fcd_xml(file: BinaryIO) -> Fixes:
    """Persons and containers are targets too, except while a vehicle carries them."""
    fixes = Fixes()
    numbers, speeds = fixes.numbers, fixes.speeds
    add_vehicle, add_time, add_coordinate = fixes.vehicles.append, fixes.times_s.append, fixes.points.append
    now_s = math.nan
    carrier: dict[str, str] = {}
    wants_speeds = True

    def root(tag: str, attributes: dict[str, str]) -> None:
        if tag != "fcd-export":
            raise InputError(
                f"is <{tag}> XML, not GPX or SUMO's <fcd-export>; "
                + ("make traffic from it with `coop-search traffic`" if tag in MAPS else "export GPX or CSV")
            )
        parser.StartElementHandler = element

    def element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal now_s, carrier
        if tag == "vehicle":
            name, carrier = attributes["id"], attributes
        elif tag == "person" or tag == "container":
            if _rides(attributes, carrier):
                fixes.left_out[RIDING] += 1
                return
            name = f"{tag} {attributes['id']}"
            fixes.loads.add(name)
        else:
            if tag == "timestep":
                now_s, carrier = sumo_seconds(attributes["time"]), {}
            elif "value" in attributes:
                fixes.sumo_options[tag] = attributes["value"]
            return
        add_coordinate(float(attributes["x"]))
        add_coordinate(float(attributes["y"]))
        add_time(now_s)
        try:
            add_vehicle(numbers[name])
        except KeyError:
            add_vehicle(numbers.setdefault(name, len(numbers)))
        if wants_speeds:
            speeds.append(float(attributes.get("speed", "nan")))

    def comment(text: str) -> None:
        if text.startswith(f" {NOTE_NAME} "):
            fixes.note = Note.parse(text.removeprefix(f" {NOTE_NAME} "))
        else:
            fixes.sumo_options.update(OPTION.findall(text))

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.CommentHandler = root, comment
    feed = _Feed(parser)
    try:
        for chunk in _whole_steps(file):
            if not wants_speeds and feed.is_between_tags and _add_plain_steps(chunk, fixes):
                chunk = b"\n" * chunk.count(b"\n")  # to keep the parser's count of lines
            feed.parse(chunk)
            fixes.check_limits()
            check_pace(len(fixes.vehicles), file)
            wants_speeds = len(speeds) < SPEEDS_KEPT
        parser.Parse(b"", True)
    except KeyError as error:
        raise InputError(
            f"line {parser.CurrentLineNumber}: has no {error}; add it to SUMO's --fcd-output.attributes"
        ) from error
    except (ValueError, LookupError) as error:
        raise InputError(f"line {parser.CurrentLineNumber}: {error}; correct it") from error
    return fixes


class _Feed:
    """Feeds a parser, and knows whether what comes next can be read without it."""

    def __init__(self, parser: expat.XMLParserType) -> None:
        self._parser, self._bytes_fed, self._plain = parser, 0, True
        parser.StartCdataSectionHandler = parser.StartDoctypeDeclHandler = self._end_plain

    def parse(self, chunk: bytes) -> None:
        self._parser.Parse(chunk)
        self._bytes_fed += len(chunk)

    @property
    def is_between_tags(self) -> bool:
        """The parser stops short of a comment, tag or instruction that is not yet whole."""
        return self._plain and (self._bytes_fed - self._parser.CurrentByteIndex) % 2**32 == 0  # a C long

    def _end_plain(self, *_: object) -> None:
        self._plain = False


def _whole_steps(file: BinaryIO) -> Iterator[bytes]:
    """Chunks that end with a time step, wherever one ends in them."""
    rest = b""
    while more := file.read(CHUNK_BYTES):
        steps, end, after = more.rpartition(STEP_END)
        yield rest + (steps + end if end else after)
        rest = after if end else b""
    yield rest


def _add_plain_steps(chunk: bytes, fixes: Fixes) -> bool:
    """Steps of vehicles alone, as SUMO lays them out, are a table with quotation marks for separators.

    Reading them so is several times quicker. Anything else is left to the parser, and the answer is False.
    """
    import polars as pl

    chunk = chunk.lstrip()
    whole = chunk.startswith(b"<timestep ") and chunk.endswith(STEP_END)
    if not (whole and chunk.isascii()) or b"&" in chunk:
        return False
    rows = pl.read_csv(
        b'start"id"to_x"x"to_y"y"rest\n' + chunk,
        separator='"',
        quote_char=None,
        infer_schema=False,
        truncate_ragged_lines=True,
    )
    start = rows["start"].str.strip_chars().fill_null("")
    steps = start == "<timestep time="
    vehicles = ((start == "<vehicle id=") & (rows["to_x"] == " x=") & (rows["to_y"] == " y=")).fill_null(
        False
    )
    vehicles &= rows["rest"].is_not_null()
    if (steps | vehicles | (start == STEP_END.decode())).sum() != chunk.count(b"<"):
        return False
    points = rows.filter(vehicles).select(pl.col("x", "y").cast(pl.Float64, strict=False))
    try:
        times_s = np.array([sumo_seconds(text or "") for text in rows["id"].filter(steps)])
    except ValueError:
        return False
    if any(points.null_count().row(0)):
        return False
    names = rows["id"].filter(vehicles).fill_null("")
    if names.str.contains_any(["\t", "\r"]).any():  # which XML reads as spaces
        return False
    fixes.extend(names, times_s[steps.cum_sum().filter(vehicles).to_numpy() - 1], points.to_numpy())
    return True


def _rides(attributes: dict[str, str], carrier: dict[str, str]) -> bool:
    """SUMO writes a load straight after its vehicle and at the same point, and may name the vehicle."""
    return bool(attributes.get("vehicle")) or all(attributes[axis] == carrier.get(axis) for axis in "xy")


def sumo_seconds(text: str) -> float:
    """Seconds, hours:minutes:seconds or days:hours:minutes:seconds."""
    parts = text.split(":")[::-1]
    return sum(float(part) * unit_s for part, unit_s in zip(parts, (1, 60, 3600, 86_400), strict=False))
